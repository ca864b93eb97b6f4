// Everything that the VM names in the class library. A class comes before its members. Names that start with vm_ are
// injected fields.
//
// FROM and UNTIL give the JDKs that have a member; on the others its entry stays zero. ALSO_OFFSET and ALSO_METHOD fill
// an entry that is listed elsewhere, for a member that has moved or changed.
#pragma once

// clang-format off
#define EACH_KNOWN \
    CLASS(Object, "java/lang/Object") \
    CLASS(Cloneable, "java/lang/Cloneable") \
    CLASS(Serializable, "java/io/Serializable") \
    CLASS(Class, "java/lang/Class") \
        OFFSET(Class, name) OFFSET(Class, module) OFFSET(Class, classLoader) OFFSET(Class, componentType) \
        OFFSET(Class, classData) OFFSET(Class, vm_class) OFFSET(Class, vm_protection_domain) OFFSET(Class, vm_signers) \
        OFFSET(Class, classRedefinedCount) \
        FROM(25, ALSO_OFFSET(Class, vm_protection_domain, "protectionDomain")) \
        FROM(25, OFFSET(Class, modifiers)) FROM(25, OFFSET(Class, primitive)) \
    CLASS(String, "java/lang/String") \
        OFFSET(String, value) OFFSET(String, coder) OFFSET(String, COMPACT_STRINGS) \
    CLASS(System, "java/lang/System") \
        UNTIL(21, OFFSET(System, security)) \
        METHOD(System, runFinalization, "runFinalization", "()V") \
        METHOD(System, initPhase1, "initPhase1", "()V") \
        METHOD(System, initPhase2, "initPhase2", "(ZZ)I") \
        METHOD(System, initPhase3, "initPhase3", "()V") \
    CLASS(Shutdown, "java/lang/Shutdown") \
        METHOD(Shutdown, shutdown, "shutdown", "()V") \
    CLASS(ClassLoader, "java/lang/ClassLoader") \
        OFFSET(ClassLoader, parent) OFFSET(ClassLoader, name) OFFSET(ClassLoader, nameAndId) \
        OFFSET(ClassLoader, unnamedModule) OFFSET(ClassLoader, parallelLockMap) OFFSET(ClassLoader, scl) \
        OFFSET(ClassLoader, vm_origin) OFFSET(ClassLoader, vm_made_ns) \
        METHOD(ClassLoader, loadClass, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;") \
        UNTIL(21, METHOD(ClassLoader, checkPackageAccess, "checkPackageAccess", NULL)) \
        METHOD(ClassLoader, findNative, "findNative", NULL) \
    CLASS(Directives, "java/lang/AssertionStatusDirectives") \
        OFFSET(Directives, classes) OFFSET(Directives, classEnabled) OFFSET(Directives, packages) \
        OFFSET(Directives, packageEnabled) OFFSET(Directives, deflt) \
    CLASS(PlatformClassLoader, "jdk/internal/loader/ClassLoaders$PlatformClassLoader") \
    CLASS(URLClassPath, "jdk/internal/loader/URLClassPath") \
        OFFSET(URLClassPath, vm_closed_ns) \
    CLASS(BuiltinClassLoader, "jdk/internal/loader/BuiltinClassLoader") \
    CLASS(DelegatingClassLoader, "jdk/internal/reflect/DelegatingClassLoader") \
    CLASS(NativeLibraries, "jdk/internal/loader/NativeLibraries") \
        METHOD(NativeLibraries, getFromClass, "getFromClass", "()Ljava/lang/Class;") \
    CLASS(Module, "java/lang/Module") \
        OFFSET(Module, name) OFFSET(Module, loader) OFFSET(Module, vm_module) \
    CLASS(Signal, "jdk/internal/misc/Signal") \
        METHOD(Signal, dispatch, "dispatch", "(I)V") \
    CLASS(UnsafeConstants, "jdk/internal/misc/UnsafeConstants") \
        OFFSET(UnsafeConstants, ADDRESS_SIZE0) OFFSET(UnsafeConstants, PAGE_SIZE) \
        OFFSET(UnsafeConstants, UNALIGNED_ACCESS) \
    CLASS(Throwable, "java/lang/Throwable") \
        OFFSET(Throwable, backtrace) OFFSET(Throwable, depth) OFFSET(Throwable, detailMessage) \
        OFFSET(Throwable, cause) OFFSET(Throwable, stackTrace) OFFSET(Throwable, suppressedExceptions) \
        OFFSET(Throwable, UNASSIGNED_STACK) OFFSET(Throwable, SUPPRESSED_SENTINEL) \
        METHOD(Throwable, fillInStackTrace, "fillInStackTrace", "()Ljava/lang/Throwable;") \
        METHOD(Throwable, getStackTrace, "getOurStackTrace", "()[Ljava/lang/StackTraceElement;") \
        METHOD(Throwable, printStackTrace, "printStackTrace", "()V") \
    CLASS(OutOfMemoryError, "java/lang/OutOfMemoryError") \
    CLASS(StackOverflowError, "java/lang/StackOverflowError") \
    CLASS(StackTraceElement, "java/lang/StackTraceElement") \
        OFFSET(StackTraceElement, declaringClassObject) OFFSET(StackTraceElement, declaringClass) \
        OFFSET(StackTraceElement, methodName) OFFSET(StackTraceElement, fileName) \
        OFFSET(StackTraceElement, lineNumber) OFFSET(StackTraceElement, classLoaderName) \
        OFFSET(StackTraceElement, moduleName) OFFSET(StackTraceElement, moduleVersion) \
        FROM(25, METHOD(StackTraceElement, format, "of", \
                        "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;")) \
    CLASS(SoftReference, "java/lang/ref/SoftReference") \
        OFFSET(SoftReference, clock) \
    CLASS(Finalizer, "java/lang/ref/Finalizer") \
        METHOD(Finalizer, register, "register", "(Ljava/lang/Object;)V") \
    CLASS(Buffer, "java/nio/Buffer") \
        OFFSET(Buffer, address) OFFSET(Buffer, capacity) \
    CLASS(DirectBuffer, "sun/nio/ch/DirectBuffer") \
    CLASS(DirectByteBuffer, "java/nio/DirectByteBuffer") \
        UNTIL(17, METHOD(DirectByteBuffer, new_wrapping, "<init>", "(JI)V")) \
        FROM(21, ALSO_METHOD(DirectByteBuffer, new_wrapping, "<init>", "(JJ)V")) \
    CLASS(Boolean, "java/lang/Boolean") CLASS(Character, "java/lang/Character") \
    CLASS(Float, "java/lang/Float") CLASS(Double, "java/lang/Double") \
    CLASS(Byte, "java/lang/Byte") CLASS(Short, "java/lang/Short") \
    CLASS(Integer, "java/lang/Integer") CLASS(Long, "java/lang/Long") \
    EACH_KNOWN_OF_THREADS \
    EACH_KNOWN_OF_STACKS \
    EACH_KNOWN_OF_FOREIGN_CALLS \
    EACH_KNOWN_OF_MANAGEMENT \
    EACH_KNOWN_OF_TOOLS \
    EACH_KNOWN_OF_REFLECTION \
    EACH_KNOWN_OF_METHOD_HANDLES

#define EACH_KNOWN_OF_THREADS \
    CLASS(ThreadGroup, "java/lang/ThreadGroup") \
        OFFSET(ThreadGroup, parent) \
        METHOD(ThreadGroup, new_system, "<init>", "()V") \
        UNTIL(17, METHOD(ThreadGroup, new_child, "<init>", \
                         "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V")) \
        FROM(21, ALSO_METHOD(ThreadGroup, new_child, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V")) \
        UNTIL(17, METHOD(ThreadGroup, add, "add", "(Ljava/lang/Thread;)V")) \
    CLASS(Thread, "java/lang/Thread") \
        OFFSET(Thread, eetop) OFFSET(Thread, interrupted) OFFSET(Thread, name) OFFSET(Thread, tid) \
        OFFSET(Thread, parkBlocker) OFFSET(Thread, contextClassLoader) OFFSET(Thread, inheritableThreadLocals) \
        UNTIL(17, OFFSET(Thread, threadStatus)) UNTIL(17, OFFSET(Thread, daemon)) UNTIL(17, OFFSET(Thread, priority)) \
        UNTIL(17, OFFSET(Thread, stackSize)) UNTIL(17, OFFSET(Thread, stillborn)) \
        UNTIL(21, OFFSET(Thread, inheritedAccessControlContext)) \
        FROM(21, OFFSET(Thread, holder)) FROM(21, OFFSET(Thread, scopedValueBindings)) \
        METHOD(Thread, new_named, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V") \
        METHOD(Thread, new_unnamed, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V") \
        METHOD(Thread, run, "run", "()V") \
        METHOD(Thread, exit, "exit", "()V") \
        METHOD(Thread, dispatchUncaughtException, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V") \
    CLASS(ThreadFields, "java/lang/Thread$FieldHolder") \
        ALSO_OFFSET(Thread, threadStatus, "threadStatus") ALSO_OFFSET(Thread, daemon, "daemon") \
        ALSO_OFFSET(Thread, priority, "priority") ALSO_OFFSET(Thread, stackSize, "stackSize") \
    CLASS(VirtualThread, "java/lang/VirtualThread") \
        OFFSET(VirtualThread, state) OFFSET(VirtualThread, cont) OFFSET(VirtualThread, carrierThread) \
        FROM(25, OFFSET(VirtualThread, onWaitingList)) FROM(25, OFFSET(VirtualThread, next)) \
        FROM(25, OFFSET(VirtualThread, notified)) FROM(25, OFFSET(VirtualThread, timeout)) \
    CLASS(Continuation, "jdk/internal/vm/Continuation") \
        OFFSET(Continuation, scope) OFFSET(Continuation, tail) OFFSET(Continuation, vm_frames) \
        METHOD(Continuation, enter, "enter", NULL) \
    CLASS(StackChunk, "jdk/internal/vm/StackChunk") \
        OFFSET(StackChunk, bottom) \
    CLASS(Snapshot, "jdk/internal/vm/ThreadSnapshot") \
        OFFSET(Snapshot, name) OFFSET(Snapshot, threadStatus) OFFSET(Snapshot, carrierThread) \
        OFFSET(Snapshot, stackTrace) OFFSET(Snapshot, locks) OFFSET(Snapshot, blockerTypeOrdinal) \
        OFFSET(Snapshot, blockerObject) \
    CLASS(SnapshotLock, "jdk/internal/vm/ThreadSnapshot$ThreadLock") \
        OFFSET(SnapshotLock, depth) OFFSET(SnapshotLock, obj)

#define EACH_KNOWN_OF_FOREIGN_CALLS \
    CLASS(Storage, "jdk/internal/foreign/abi/VMStorage") \
        OFFSET(Storage, type) OFFSET(Storage, indexOrOffset) \
    CLASS(EntryPoint, "jdk/internal/foreign/abi/NativeEntryPoint") \
        FROM(21, OFFSET(EntryPoint, downcallStubAddress)) \
    CLASS(UpcallStorages, "jdk/internal/foreign/abi/UpcallLinker$CallRegs") \
        OFFSET(UpcallStorages, argRegs) OFFSET(UpcallStorages, retRegs)

#define EACH_KNOWN_OF_STACKS \
    CLASS(StackWalker, "java/lang/StackWalker") \
    CLASS(AbstractStackWalker, "java/lang/StackStreamFactory$AbstractStackWalker") \
        METHOD(AbstractStackWalker, doStackWalk, "doStackWalk", "(JIIII)Ljava/lang/Object;") \
    CLASS(StackFrameInfo, "java/lang/StackFrameInfo") \
        OFFSET(StackFrameInfo, bci) UNTIL(21, OFFSET(StackFrameInfo, memberName)) \
        FROM(25, OFFSET(StackFrameInfo, name)) FROM(25, OFFSET(StackFrameInfo, type)) \
    CLASS(ClassFrameInfo, "java/lang/ClassFrameInfo") \
        OFFSET(ClassFrameInfo, classOrMemberName) OFFSET(ClassFrameInfo, flags) \
    CLASS(LiveStackFrameInfo, "java/lang/LiveStackFrameInfo") \
        OFFSET(LiveStackFrameInfo, monitors) OFFSET(LiveStackFrameInfo, locals) \
        OFFSET(LiveStackFrameInfo, operands) OFFSET(LiveStackFrameInfo, mode) \
        METHOD(LiveStackFrameInfo, asPrimitive, "asPrimitive", "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;") \
    CLASS(ProtectionDomain, "java/security/ProtectionDomain") \
    CLASS(AccessControlContext, "java/security/AccessControlContext") \
        OFFSET(AccessControlContext, context) UNTIL(21, OFFSET(AccessControlContext, privilegedContext)) \
        UNTIL(21, OFFSET(AccessControlContext, isPrivileged)) UNTIL(21, OFFSET(AccessControlContext, isAuthorized)) \
    CLASS(Synchronizer, "java/util/concurrent/locks/AbstractOwnableSynchronizer") \
        OFFSET(Synchronizer, exclusiveOwnerThread)

#define EACH_KNOWN_OF_MANAGEMENT \
    CLASS(MemoryUsage, "java/lang/management/MemoryUsage") \
        METHOD(MemoryUsage, new, "<init>", "(JJJJ)V") \
    CLASS(MemoryPoolMXBean, "java/lang/management/MemoryPoolMXBean") \
    CLASS(MemoryManagerMXBean, "java/lang/management/MemoryManagerMXBean") \
    CLASS(ThreadInfo, "java/lang/management/ThreadInfo") \
        METHOD(ThreadInfo, new, "<init>", "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ" \
               "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V") \
    CLASS(Sensor, "sun/management/Sensor") \
        METHOD(Sensor, trigger, "trigger", "(ILjava/lang/management/MemoryUsage;)V") \
        METHOD(Sensor, clear, "clear", "()V") \
    CLASS(BeanFactory, "sun/management/ManagementFactoryHelper") \
        METHOD(BeanFactory, pool, "createMemoryPool", NULL) \
        METHOD(BeanFactory, manager, "createMemoryManager", NULL) \
        METHOD(BeanFactory, collector, "createGarbageCollector", NULL) \
    CLASS(ExtendedCollector, "com/sun/management/internal/GarbageCollectorExtImpl") \
        METHOD(ExtendedCollector, create, "createGarbageCollector", NULL) \
        METHOD(ExtendedCollector, last_cycle, "getLastGcInfo", NULL) \
        METHOD(ExtendedCollector, notify, "createGCNotification", NULL)

#define EACH_KNOWN_OF_TOOLS \
    CLASS(Modules, "jdk/internal/module/Modules") \
        METHOD(Modules, transformedByAgent, "transformedByAgent", NULL) METHOD(Modules, loadModule, "loadModule", NULL) \
    CLASS(ToolSupport, "jdk/internal/vm/VMSupport") \
        METHOD(ToolSupport, system_properties, "serializePropertiesToByteArray", "()[B") \
        METHOD(ToolSupport, agent_properties, "serializeAgentPropertiesToByteArray", "()[B") \
    CLASS(JmxAgent, "jdk/internal/agent/Agent") \
        METHOD(JmxAgent, start, "startAgent", "()V") \
        METHOD(JmxAgent, start_local, "startLocalManagementAgent", "()V") \
        METHOD(JmxAgent, start_remote, "startRemoteManagementAgent", NULL) \
        METHOD(JmxAgent, stop_remote, "stopRemoteManagementAgent", NULL) \
        METHOD(JmxAgent, status, "getManagementAgentStatus", NULL)

#define EACH_KNOWN_OF_REFLECTION \
    CLASS(Field, "java/lang/reflect/Field") \
        OFFSET(Field, clazz) OFFSET(Field, slot) OFFSET(Field, name) OFFSET(Field, type) OFFSET(Field, modifiers) \
        OFFSET(Field, trustedFinal) OFFSET(Field, signature) OFFSET(Field, annotations) OFFSET(Field, root) \
    CLASS(Method, "java/lang/reflect/Method") \
        OFFSET(Method, clazz) OFFSET(Method, slot) OFFSET(Method, name) OFFSET(Method, returnType) \
        OFFSET(Method, parameterTypes) OFFSET(Method, exceptionTypes) OFFSET(Method, modifiers) \
        OFFSET(Method, signature) OFFSET(Method, annotations) OFFSET(Method, parameterAnnotations) \
        OFFSET(Method, annotationDefault) \
        METHOD(Method, invoke, "invoke", NULL) \
    CLASS(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl") \
    CLASS(InvocationTargetException, "java/lang/reflect/InvocationTargetException") \
        METHOD(InvocationTargetException, new, "<init>", "(Ljava/lang/Throwable;)V") \
    CLASS(Parameter, "java/lang/reflect/Parameter") \
        OFFSET(Parameter, name) OFFSET(Parameter, modifiers) OFFSET(Parameter, executable) OFFSET(Parameter, index) \
    CLASS(RecordComponent, "java/lang/reflect/RecordComponent") \
        OFFSET(RecordComponent, clazz) OFFSET(RecordComponent, name) OFFSET(RecordComponent, type) \
        OFFSET(RecordComponent, accessor) OFFSET(RecordComponent, signature) OFFSET(RecordComponent, annotations) \
        OFFSET(RecordComponent, typeAnnotations) \
    CLASS(ConstantPool, "jdk/internal/reflect/ConstantPool") \
        OFFSET(ConstantPool, constantPoolOop) \
    CLASS(Constructor, "java/lang/reflect/Constructor") \
        OFFSET(Constructor, clazz) OFFSET(Constructor, slot) OFFSET(Constructor, parameterTypes) \
        OFFSET(Constructor, exceptionTypes) OFFSET(Constructor, modifiers) OFFSET(Constructor, signature) \
        OFFSET(Constructor, annotations) OFFSET(Constructor, parameterAnnotations)

#define EACH_KNOWN_OF_METHOD_HANDLES \
    CLASS(MethodHandle, "java/lang/invoke/MethodHandle") \
        OFFSET(MethodHandle, form) OFFSET(MethodHandle, type) \
    CLASS(DirectMethodHandle, "java/lang/invoke/DirectMethodHandle") \
        OFFSET(DirectMethodHandle, member) \
    CLASS(LambdaForm, "java/lang/invoke/LambdaForm") \
        OFFSET(LambdaForm, vmentry) \
    CLASS(MethodType, "java/lang/invoke/MethodType") \
        OFFSET(MethodType, rtype) OFFSET(MethodType, ptypes) \
    CLASS(CallSite, "java/lang/invoke/CallSite") \
        OFFSET(CallSite, target) \
    CLASS(MemberName, "java/lang/invoke/MemberName") \
        OFFSET(MemberName, clazz) OFFSET(MemberName, name) OFFSET(MemberName, type) OFFSET(MemberName, flags) \
        OFFSET(MemberName, method) OFFSET(MemberName, vm_index) \
    CLASS(ResolvedMethodName, "java/lang/invoke/ResolvedMethodName") \
        OFFSET(ResolvedMethodName, vm_method) OFFSET(ResolvedMethodName, vm_holder) \
        OFFSET(ResolvedMethodName, vm_source) \
        FROM(25, ALSO_OFFSET(ResolvedMethodName, vm_holder, "vmholder")) \
    CLASS(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives") \
        METHOD(MethodHandleNatives, findMethodHandleType, "findMethodHandleType", \
               "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;") \
        METHOD(MethodHandleNatives, linkMethodHandleConstant, "linkMethodHandleConstant", NULL) \
        METHOD(MethodHandleNatives, linkDynamicConstant, "linkDynamicConstant", NULL) \
        METHOD(MethodHandleNatives, linkCallSite, "linkCallSite", NULL) \
        METHOD(MethodHandleNatives, linkMethod, "linkMethod", NULL)
// clang-format on
