// The native half of Natives.java.
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NATIVE(Result, name, ...) \
    JNIEXPORT Result Java_Natives_##name(JNIEnv *env, jclass self __VA_OPT__(, ) __VA_ARGS__)
#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define EVERY_TYPE "ZBCSIJFDLjava/lang/Object;"
#define STRING "Ljava/lang/String;"

static JavaVM *vm;
static jobject strong, weak;

static jstring format(JNIEnv *env, const char *pattern, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    return JNI(NewStringUTF, text);
}

static jstring concatenate(JNIEnv *env, jstring one, jstring other) {
    return JNI(CallObjectMethod, one, JNI(GetMethodID, JNI(GetObjectClass, one), "concat", "(" STRING ")" STRING),
               other);
}

static jboolean holds_lock(JNIEnv *env, jobject lock) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"),
               lock);
}

static void run(JNIEnv *env, jobject action) {
    JNI(CallVoidMethod, action, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loading_vm, void *reserved) {
    vm = loading_vm;
    return JNI_VERSION_10;
}

// Binding and passing arguments.

NATIVE(jdouble, inRegisters, jbyte a, jfloat b, jlong c, jdouble d, jobject e, jchar f) {
    return (double)(a + c + f + (e != NULL)) + b + d;
}

NATIVE(jstring, onStack, jint a, jlong b, jobject c, jshort d, jboolean e, jbyte f, jchar g, jobject h, jfloat f1,
       jdouble f2, jfloat f3, jdouble f4, jfloat f5, jdouble f6, jfloat f7, jdouble f8, jfloat f9, jdouble f10) {
    return format(env, "%d %ld %d %d %d %d %d %d %g %g %g %g %g %g %g %g %g %g", a, b, JNI(GetStringLength, c), d, e, f,
                  g, h == NULL, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10);
}

NATIVE(jint, sloppyBoolean, jint bits) { return bits; }
NATIVE(jint, sloppyByte, jint bits) { return bits; }
NATIVE(jfloat, half, jfloat value) { return value / 2; }
NATIVE(jint, overloaded___3I, jintArray value) { return 1; }
NATIVE(jint, overloaded__Ljava_lang_String_2, jstring value) { return 2; }
NATIVE(jint, gr_000f6_000dfe_1_00024) { return 3; }
NATIVE(jint, 00024Posing_1st) { return 4; } // Of a method `Posing_st`, as it reads.
NATIVE(jobject, 00024Answering_get__) { return NULL; }
NATIVE(jboolean, holdsOwnLock) { return holds_lock(env, self); }

static jint answer(JNIEnv *env, jclass self) { return 42; }

NATIVE(jint, register, jstring name) {
    const char *text = JNI(GetStringUTFChars, name, NULL);
    jint status = JNI(RegisterNatives, self, &(JNINativeMethod){(char *)text, "()I", (void *)answer}, 1);
    JNI(ReleaseStringUTFChars, name, text);
    return status;
}

NATIVE(void, unregister) { JNI(UnregisterNatives, self); }

// Classes and members.

// Each value goes through the static field, which is found through a subclass.
#define COPY(Type, name, descriptor)                                                  \
    field = JNI(GetFieldID, derived, name, descriptor);                               \
    shared = JNI(GetStaticFieldID, derived, "s" name, descriptor);                    \
    JNI(SetStatic##Type##Field, derived, shared, JNI(Get##Type##Field, from, field)); \
    JNI(Set##Type##Field, to, field, JNI(GetStatic##Type##Field, derived, shared))

NATIVE(jstring, copyFields, jobject from, jobject to) {
    jclass derived = JNI(FindClass, "Natives$Derived");
    jfieldID field = NULL;
    jfieldID shared = NULL;
    COPY(Boolean, "z", "Z");
    COPY(Byte, "b", "B");
    COPY(Char, "c", "C");
    COPY(Short, "s", "S");
    COPY(Int, "i", "I");
    COPY(Long, "j", "J");
    COPY(Float, "f", "F");
    COPY(Double, "d", "D");
    COPY(Object, "l", "Ljava/lang/Object;");
    return format(env, "version %#x ", JNI(GetVersion));
}

static jobject call_static_with_list(JNIEnv *env, jclass type, jmethodID method, ...) {
    va_list arguments;
    va_start(arguments, method);
    jobject result = JNI(CallStaticObjectMethodV, type, method, arguments);
    va_end(arguments);
    return result;
}

#define ECHO(Type, letter, value) \
    JNI(Call##Type##Method, target, JNI(GetMethodID, base, "echo", "(" letter ")" letter), value)

NATIVE(jstring, calls, jobject target) {
    jclass base = JNI(FindClass, "Natives$Base");
    jstring text = format(env, "%d %d %d %d %d %ld %g %g ", ECHO(Boolean, "Z", 1), ECHO(Byte, "B", -2),
                          ECHO(Char, "C", 0xfffd), ECHO(Short, "S", -4), ECHO(Int, "I", -5), ECHO(Long, "J", 6L << 40),
                          ECHO(Float, "F", 7.5), ECHO(Double, "D", 8.25));
    jmethodID who = JNI(GetMethodID, base, "who", "()" STRING);
    text = concatenate(env, text, JNI(CallObjectMethod, target, who));
    text = concatenate(env, text, JNI(CallNonvirtualObjectMethod, target, base, who));
    jmethodID describe = JNI(GetStaticMethodID, base, "describe", "(" EVERY_TYPE ")" STRING);
    const jvalue array[] = {{.z = 1},  {.b = -2},   {.c = 0xfffd}, {.s = -4},  {.i = -5},
                            {.j = -6}, {.f = 7.5F}, {.d = 8.25},   {.l = NULL}};
    text = concatenate(env, text, JNI(CallStaticObjectMethodA, base, describe, array));
    return concatenate(env, text, call_static_with_list(env, base, describe, 0, 2, 3, 4, 5, 6L, 7.5, 8.25, base));
}

NATIVE(jobject, construct, jclass type, jboolean runs_constructor) {
    if (!runs_constructor) return JNI(AllocObject, type);
    return JNI(NewObject, type, JNI(GetMethodID, type, "<init>", "(" EVERY_TYPE ")V"), 1, -2, 3, -4, 5, -6L, 7.5, 8.25,
               self);
}

NATIVE(void, lookUp, jstring class_name, jstring member, jstring descriptor, jboolean is_static) {
    char texts[3][128];
    jstring strings[] = {class_name, member, descriptor};
    for (int i = 0; i < 3; i++) JNI(GetStringUTFRegion, strings[i], 0, JNI(GetStringLength, strings[i]), texts[i]);
    jclass type = JNI(FindClass, texts[0]);
    if (!type) return;
    if (texts[2][0] == '(')
        (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, type, texts[1], texts[2]);
    else
        (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, type, texts[1], texts[2]);
}

// Calls a method with no parameters that returns an Object, or a constructor, on an object that exists.
NATIVE(jobject, callByName, jobject target, jclass type, jstring name, jchar way) {
    char text[128];
    JNI(GetStringUTFRegion, name, 0, JNI(GetStringLength, name), text);
    const char *descriptor = text[0] == '<' ? "()V" : "()Ljava/lang/Object;";
    jmethodID method = (way == 's' ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, type, text, descriptor);
    if (!method) return NULL;
    if (text[0] == '<') return JNI(CallVoidMethod, target, method), target;
    if (way == 's') return JNI(CallStaticObjectMethod, type, method);
    return way == 'v' ? JNI(CallObjectMethod, target, method) : JNI(CallNonvirtualObjectMethod, target, type, method);
}

NATIVE(jobject, reflectBack, jobject member) {
    jclass base = JNI(FindClass, "Natives$Base");
    if (JNI(IsInstanceOf, member, JNI(FindClass, "java/lang/reflect/Field")))
        return JNI(ToReflectedField, base, JNI(FromReflectedField, member), JNI_FALSE);
    return JNI(ToReflectedMethod, base, JNI(FromReflectedMethod, member), JNI_FALSE);
}

NATIVE(jstring, relate, jclass one, jclass other, jobject instance) {
    return format(env, "(%d%d %d%d %d %d)", JNI(IsAssignableFrom, one, other), JNI(IsAssignableFrom, other, one),
                  JNI(IsInstanceOf, instance, one), JNI(IsInstanceOf, instance, other), JNI(GetSuperclass, one) != NULL,
                  JNI(IsSameObject, JNI(GetModule, one), JNI(GetModule, self)));
}

NATIVE(jclass, define, jobject loader, jbyteArray array) {
    jbyte *bytes = JNI(GetByteArrayElements, array, NULL);
    jclass defined = JNI(DefineClass, "Natives$Base", loader, bytes, JNI(GetArrayLength, array));
    JNI(ReleaseByteArrayElements, array, bytes, JNI_ABORT);
    return defined;
}

NATIVE(jclass, defineNothing, jint length) { return JNI(DefineClass, NULL, NULL, NULL, length); }

NATIVE(jint, readInt, jclass type, jobject instance) {
    jfieldID field = (instance ? (*env)->GetFieldID : (*env)->GetStaticFieldID)(env, type, "number", "I");
    if (!field) return 0;
    return instance ? JNI(GetIntField, instance, field) : JNI(GetStaticIntField, type, field);
}

// Strings, arrays and buffers.

NATIVE(jstring, strings, jstring text, jint start, jint count) {
    jchar wide[16];
    char narrow[64];
    JNI(GetStringRegion, text, start, count, wide);
    if (JNI(ExceptionCheck)) return NULL;
    JNI(GetStringUTFRegion, text, start, count, narrow);
    const jchar *chars = JNI(GetStringCritical, text, NULL);
    int first = chars[0];
    JNI(ReleaseStringCritical, text, chars);
    jstring facts = format(env, "%d %d %zu %s ", first, JNI(GetStringUTFLength, text), strlen(narrow), narrow);
    return concatenate(env, facts, JNI(NewString, wide, count));
}

NATIVE(void, editCopy, jintArray array, jint mode) {
    jint *elements = JNI(GetIntArrayElements, array, NULL);
    elements[0] = 10;
    JNI(ReleaseIntArrayElements, array, elements, mode);
    if (mode != JNI_COMMIT) return;
    elements[1] = 20;
    JNI(ReleaseIntArrayElements, array, elements, JNI_ABORT);
}

NATIVE(jdoubleArray, slice, jdoubleArray array, jint start, jint count) {
    jdouble buffer[8];
    JNI(GetDoubleArrayRegion, array, start, count, buffer);
    if (JNI(ExceptionCheck)) return NULL;
    jdoubleArray result = JNI(NewDoubleArray, count + 1);
    JNI(SetDoubleArrayRegion, result, 1, count, buffer);
    return result;
}

NATIVE(jobjectArray, fill, jint length, jobject first, jint index, jobject second) {
    jobjectArray array = JNI(NewObjectArray, length, JNI(GetObjectClass, first), first);
    JNI(SetObjectArrayElement, array, index, second);
    return array;
}

// The specification forbids calling Java here. Both VMs allow it, and it is the surest way to a cycle in between.
NATIVE(jboolean, staysPutWhileCritical, jbyteArray array, jobject meanwhile) {
    jbyte *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
    run(env, meanwhile);
    elements[7] = 99;
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
    jbyte seen = 0;
    JNI(GetByteArrayRegion, array, 7, 1, &seen);
    return seen == 99;
}

NATIVE(jobject, wrap) {
    static char bytes[] = {5, 6, 7};
    jobject buffer = JNI(NewDirectByteBuffer, bytes, sizeof bytes);
    return JNI(GetDirectBufferAddress, buffer) == bytes ? buffer : NULL;
}

NATIVE(jlong, capacityOf, jobject buffer) { return JNI(GetDirectBufferCapacity, buffer); }

// Exceptions, references and threads.

NATIVE(void, throwNew, jclass type, jstring message) {
    const char *text = message ? JNI(GetStringUTFChars, message, NULL) : NULL;
    JNI(ThrowNew, type, text);
    if (text) JNI(ReleaseStringUTFChars, message, text);
}

NATIVE(jobject, catchFrom, jobject action, jboolean rethrows) {
    run(env, action);
    jthrowable exception = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    if (rethrows) JNI(Throw, exception);
    return exception;
}

// What the specification forbids, and libraries do: carrying on with an exception pending.
NATIVE(void, carryOn, jobject failing, jobject next, jobjectArray results) {
    run(env, failing);
    jclass late = JNI(FindClass, "Natives$Late");
    jmethodID constructor = late ? JNI(GetMethodID, late, "<init>", "()V") : NULL;
    JNI(SetObjectArrayElement, results, 0, constructor ? JNI(NewObject, late, constructor) : NULL);
    JNI(SetObjectArrayElement, results, 1, JNI(NewDirectByteBuffer, &vm, 1));
    run(env, next);
}

// Gives up after ten seconds. Calls nothing but the one function once it has said that it has begun.
NATIVE(void, awaitException, jobject begun, jboolean wants_object) {
    JNI(SetBooleanArrayRegion, begun, 0, 1, &(jboolean){JNI_TRUE});
    for (int i = 0; i < 10000; i++, usleep(1000))
        if (wants_object ? JNI(ExceptionOccurred) != NULL : JNI(ExceptionCheck)) return JNI(ExceptionClear);
}

NATIVE(jint, recurse, jint depth) {
    return JNI(CallStaticIntMethod, self, JNI(GetStaticMethodID, self, "recurseFromJava", "(I)I"), depth);
}

// Deletes the older reference each time, so that reclaiming only the newest would not do.
NATIVE(jint, walkWithTwoReferences, jobjectArray ring, jint steps) {
    jobject current = JNI(NewLocalRef, ring);
    for (jint step = 0; step < steps; step++) {
        jobject next = JNI(GetObjectArrayElement, current, 0);
        JNI(DeleteLocalRef, current);
        current = next;
    }
    return JNI(IsSameObject, current, ring);
}

NATIVE(jobject, throughLocalFrames, jobject value) {
    jobject doomed = JNI(NewLocalRef, self);
    JNI(PushLocalFrame, 4);
    JNI(DeleteLocalRef, doomed);
    JNI(PushLocalFrame, 4);
    jobject inner = JNI(PopLocalFrame, JNI(NewLocalRef, value));
    jobject outer = JNI(PopLocalFrame, inner);
    JNI(EnsureLocalCapacity, 100);
    for (int i = 0; i < 100; i++) JNI(NewStringUTF, "filler");
    JNI(PushLocalFrame, 4); // Left for the VM to pop.
    return outer;
}

NATIVE(void, remember, jobject kept, jobject watched) {
    strong = JNI(NewGlobalRef, kept);
    weak = JNI(NewWeakGlobalRef, watched);
}

NATIVE(jboolean, isWeakCleared) { return JNI(IsSameObject, weak, NULL); }

NATIVE(jobject, forget) {
    jobject kept = JNI(NewLocalRef, strong);
    int are_kinds_right = JNI(GetObjectRefType, kept) == JNILocalRefType &&
                          JNI(GetObjectRefType, strong) == JNIGlobalRefType &&
                          JNI(GetObjectRefType, weak) == JNIWeakGlobalRefType && !JNI(NewLocalRef, weak);
    JNI(DeleteGlobalRef, strong);
    JNI(DeleteWeakGlobalRef, weak);
    return are_kinds_right ? kept : NULL;
}

NATIVE(jstring, kindsOfReference, jobject argument) {
    void *nothing = NULL;
    return format(env, "%d %d %d %d %d", JNI(GetObjectRefType, argument), JNI(GetObjectRefType, self),
                  JNI(GetObjectRefType, NULL), JNI(GetObjectRefType, (jobject)&nothing),
                  JNI(GetObjectRefType, (jobject)&vm));
}

NATIVE(jstring, lockAndUnlock, jobject lock) {
    JNI(MonitorEnter, lock);
    JNI(MonitorEnter, self);
    JNI(MonitorExit, lock);
    jboolean holds_first = holds_lock(env, lock);
    jboolean holds_second = holds_lock(env, self);
    JNI(MonitorExit, self);
    jint status = JNI(MonitorExit, self);
    jboolean threw = JNI(ExceptionCheck);
    JNI(ExceptionClear);
    return format(env, "%d %d %d %d", holds_first, holds_second, status < 0, threw);
}

NATIVE(void, lock, jobject lock) { JNI(MonitorEnter, lock); }
NATIVE(void, unlock, jobject lock) { JNI(MonitorExit, lock); }

typedef struct {
    jboolean is_daemon;
    jint status_before, status_after;
    jobject description;
} Visit;

static void *visit_java(void *argument) {
    Visit *visit = argument;
    JNIEnv *env = NULL;
    visit->status_before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "visitor", NULL};
    (visit->is_daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &arguments);
    jclass natives = JNI(FindClass, "Natives");
    jmethodID describe = JNI(GetStaticMethodID, natives, "describeThread", "()" STRING);
    visit->description = JNI(NewGlobalRef, JNI(CallStaticObjectMethod, natives, describe));
    JNI(MonitorEnter, natives); // Detaching gives it up.
    (*vm)->DetachCurrentThread(vm);
    visit->status_after = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    return NULL;
}

NATIVE(jstring, onNativeThread, jboolean is_daemon) {
    Visit visit = {.is_daemon = is_daemon};
    pthread_t thread;
    pthread_create(&thread, NULL, visit_java, &visit);
    pthread_join(thread, NULL);
    jstring statuses =
        format(env, "%d %d %d ", visit.status_before, visit.status_after, (*vm)->DetachCurrentThread(vm));
    jstring text = concatenate(env, statuses, visit.description);
    JNI(DeleteGlobalRef, visit.description);
    return text;
}
