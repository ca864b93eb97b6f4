// java.lang.StackWalker, which takes the frames of its own thread in batches.
//
// Invariant: the walk lives in the C frame of JVM_CallStackWalk, which calls back into Java to have it consumed. The
// library knows it by its address, the anchor, and lets no other thread and no later call use that.
#include "vm/jdk/member_names.h"
#include "vm/jdk/results.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/call.h"
#include "vm/runtime/resolution.h"

enum { MODE_CLASSES_ONLY = 0x2, MODE_CALLER_CLASS = 0x4, MODE_SHOW_HIDDEN = 0x20, MODE_LIVE_VALUES = 0x100 };

typedef struct {
    StackWalk walk;
    JavaFrame frame; // The next to hand out, unless `is_at_end`.
    bool is_at_end;
} Walker;

static void advance(Walker *walker) { walker->is_at_end = !stack_walk_next(&walker->walk, &walker->frame); }

static bool is_walker_itself(const Class *class) {
    return class == known.StackWalker || class == known.AbstractStackWalker ||
           class->super == known.AbstractStackWalker;
}

static void store_frame(JavaThread *thread, Ref buffer, int32_t index, JavaFrame frame, jlong mode) {
    if (mode & MODE_CLASSES_ONLY) {
        array_set(buffer, index, class_mirror(frame.method->holder));
        return;
    }
    HANDLE_SCOPE(thread);
    Ref info = array_get(buffer, index);
    FIELD(int32_t, info, known.StackFrameInfo_bci) = frame.bci;
    member_name_set_method(thread, handle_new(thread, get_ref(info, known.StackFrameInfo_memberName)), frame.method);
}

static void refuse_sensitive_asker(JavaThread *thread, const Method *method) {
    SCOPED_TEXT(name);
    method_print(&name, method);
    throw_new(thread, "UnsupportedOperationException",
              "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name.chars);
}

// Returns the index after the last frame stored.
static jint fill_batch(JavaThread *thread, Walker *walker, jlong mode, jint count, jint start, jobjectArray buffer) {
    jint end = start, limit = MIN(start + count, array_length(from_jni(buffer)));
    for (; !walker->is_at_end && end < limit && !has_exception(thread); advance(walker)) {
        const Method *method = walker->frame.method;
        if (method->traits & TRAIT_HIDDEN && !(mode & MODE_SHOW_HIDDEN)) continue;
        if (mode & MODE_CALLER_CLASS && end == start && method->traits & TRAIT_CALLER_SENSITIVE)
            refuse_sensitive_asker(thread, method);
        else
            store_frame(thread, from_jni(buffer), end++, walker->frame, mode);
    }
    return end;
}

EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject stream, jlong mode, jint skip_count, jint count, jint start,
                                 jobjectArray buffer) {
    VM_ENTRY(env);
    if (mode & MODE_LIVE_VALUES) {
        throw_new(thread, "UnsupportedOperationException", "LiveStackFrame is not implemented in this VM");
        return NULL;
    }
    Walker walker = {.walk = stack_walk_start(thread)};
    advance(&walker);
    while (!walker.is_at_end && is_walker_itself(walker.frame.method->holder)) advance(&walker);
    for (jint skipped = 0; skipped < skip_count && !walker.is_at_end; skipped++) advance(&walker);

    jint end = fill_batch(thread, &walker, mode, count, start, buffer);
    if (has_exception(thread)) return NULL;
    Value result =
        CALL(thread, known.AbstractStackWalker_doStackWalk, ref_value(from_jni(stream)), long_value((intptr_t)&walker),
             int_value(skip_count), int_value(count), int_value(start), int_value(end));
    return has_exception(thread) ? NULL : to_jni(thread, value_ref(result));
}

EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject stream, jlong mode, jlong anchor, jint count, jint start,
                              jobjectArray buffer) {
    VM_ENTRY(env);
    return fill_batch(thread, (Walker *)(intptr_t)anchor, mode, count, start, buffer);
}

EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
    VM_ENTRY(env);
    Ref info = from_jni(frame_info);
    JavaFrame frame = {member_name_method(get_ref(info, known.StackFrameInfo_memberName)),
                       FIELD(int32_t, info, known.StackFrameInfo_bci)};
    trace_element_fill(thread, handle_from_jni(thread, element), frame);
}
