// Who called: the questions that the library's access checks ask of the stack.
#include "classloading/cld.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/results.h"

static Ref caller_class(JavaThread *thread) {
    StackWalk walk = stack_walk_start(thread);
    JavaFrame frame;
    // The first frame is that of getCallerClass(), and the second asks.
    for (int skipped = 0; skipped < 2; skipped++)
        if (!stack_walk_next(&walk, &frame)) return NULL_REF;
    if (!(frame.method->traits & TRAIT_CALLER_SENSITIVE)) {
        throw_new(thread, "InternalError", "CallerSensitive annotation expected at frame 1");
        return NULL_REF;
    }
    while (stack_walk_next(&walk, &frame))
        if (!method_only_passes_call_on(frame.method)) return class_mirror(frame.method->holder);
    return NULL_REF;
}

EXPORT jclass JVM_GetCallerClass(JNIEnv *env) {
    VM_ENTRY(env);
    return to_jni(thread, caller_class(thread));
}

EXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
    VM_ENTRY(env);
    HandleMark list = handle_mark(thread);
    JavaFrame frame;
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk, &frame);)
        if (!method_only_passes_call_on(frame.method) && !method_is_native(frame.method))
            list_add(thread, class_mirror(frame.method->holder));
    return to_jni(thread, list_to_array(list, known.Class));
}

// The loader in which deserialization looks for classes.
EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env) {
    VM_ENTRY(env);
    JavaFrame frame;
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk, &frame);) {
        const Class *holder = frame.method->holder;
        Ref loader = cld_loader(holder->cld);
        if (!ref_is_null(loader) && object_class(loader) != known.PlatformClassLoader && !holder->is_accessor)
            return to_jni(thread, loader);
    }
    return NULL;
}

static Value get_caller_class(JavaThread *thread, Value *arguments) { return ref_value(caller_class(thread)); }

const BuiltinRow caller_builtins[] = {
    {"jdk/internal/reflect/Reflection", "getCallerClass", get_caller_class},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", builtin_nothing},
    {0},
};
