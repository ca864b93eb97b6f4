#include "vm/jdk/lang/stack_walker.h"

#include "vm/jdk/entry.h"
#include "vm/jdk/invoke/member_names.h"
#include "vm/jdk/lang/live_frames.h"
#include "vm/jdk/versions/versions.h"
#include "vm/runtime/continuations/continuation.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/frame_locks.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/resolution.h"

enum { MODE_CLASSES_ONLY = 0x2, MODE_CALLER_CLASS = 0x4, MODE_SHOW_HIDDEN = 0x20, MODE_LIVE_VALUES = 0x100 };

typedef struct {
    StackWalk walk;
    JavaFrame frame; // The next to hand out, unless `is_at_end`.
    bool is_at_end;
    Handle continuation; // If that is what is walked.
    size_t lock_count;   // Of that call and the older ones. Kept only for live frames.
} Walker;

static void advance(Walker *walker) {
    size_t taken_count =
        walker->lock_count && walker->frame.method ? locks_taken_at(walker->frame.method, walker->frame.bci) : 0;
    walker->lock_count -= MIN(taken_count, walker->lock_count);
    walker->is_at_end = !stack_walk_next(&walker->walk, &walker->frame);
}

static bool is_walker_itself(const Class *class) {
    return class == known.StackWalker || class == known.AbstractStackWalker ||
           class->super == known.AbstractStackWalker;
}

static void store_frame(JavaThread *thread, Batch batch, int32_t index, const Walker *walker) {
    HANDLE_SCOPE(thread);
    Handle buffer = handle_from_jni(thread, batch.buffer);
    frame_info_fill(thread, buffer, index, walker->frame, batch.mode & MODE_CLASSES_ONLY);
    if (batch.mode & MODE_LIVE_VALUES && !has_exception(thread))
        live_frame_fill(thread, handle_new(thread, array_get(deref(buffer), index)), &walker->walk, walker->frame,
                        walker->lock_count);
}

static void refuse_sensitive_asker(JavaThread *thread, const Method *method) {
    SCOPED_TEXT(name);
    method_print(&name, method);
    throw_new(thread, "UnsupportedOperationException",
              "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name.chars);
}

// Returns the index after the last frame stored.
static jint fill_batch(JavaThread *thread, Walker *walker, Batch batch) {
    jint end = batch.start, limit = MIN(batch_limit(batch.room, batch.start), array_length(from_jni(batch.buffer)));
    for (; !walker->is_at_end && end < limit && !has_exception(thread); advance(walker)) {
        const Method *method = walker->frame.method;
        if (method->traits & TRAIT_HIDDEN && !(batch.mode & MODE_SHOW_HIDDEN)) continue;
        if (batch.mode & MODE_CALLER_CLASS && end == batch.start && method->traits & TRAIT_CALLER_SENSITIVE)
            refuse_sensitive_asker(thread, method);
        else
            store_frame(thread, batch, end++, walker);
    }
    return end;
}

static void start_on_thread(JavaThread *thread, Walker *walker, const WalkRequest *request) {
    walker->walk = stack_walk_start(thread);
    if (request->scope) walker->walk.last_mount = mount_with_scope(thread, from_jni(request->scope));
    if (request->batch.mode & MODE_LIVE_VALUES) walker->lock_count = (size_t)(thread->locks_top - thread->locks_base);
}

jobject stack_walker_begin(JNIEnv *env, const WalkRequest *request) {
    VM_ENTRY(env);
    Walker walker = {.continuation = handle_from_jni(thread, request->continuation)};
    if (request->continuation)
        walker.walk = stack_walk_start_unmounted(walker.continuation);
    else
        start_on_thread(thread, &walker, request);
    advance(&walker);
    while (!walker.is_at_end && is_walker_itself(walker.frame.method->holder)) advance(&walker);
    for (jint skipped = 0; skipped < request->skip_count && !walker.is_at_end; skipped++) advance(&walker);

    Batch batch = request->batch;
    jint end = fill_batch(thread, &walker, batch);
    if (has_exception(thread)) return NULL;
    Value result =
        CALL(thread, known.AbstractStackWalker_doStackWalk, ref_value(from_jni(request->stream)),
             long_value((intptr_t)&walker), int_value(request->skip_count),
             int_value(first_batch_size(batch.room, batch.start, end)), int_value(batch.start), int_value(end));
    return has_exception(thread) ? NULL : to_jni(thread, value_ref(result));
}

jint stack_walker_go_on(JNIEnv *env, jlong anchor, Batch batch) {
    VM_ENTRY(env);
    return batch_result(batch.start, fill_batch(thread, (Walker *)(intptr_t)anchor, batch));
}

// The walk of a nested continuation goes on in its parent.
EXPORT void JVM_SetStackWalkContinuation(JNIEnv *env, jobject stream, jlong anchor, jobjectArray buffer,
                                         jobject parent) {
    VM_ENTRY(env);
    Walker *walker = (Walker *)(intptr_t)anchor;
    handle_set(walker->continuation, from_jni(parent));
    walker->walk = stack_walk_start_unmounted(walker->continuation);
    advance(walker);
}

EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
    VM_ENTRY(env);
    trace_element_fill(thread, handle_from_jni(thread, element), frame_info_read(from_jni(frame_info)));
}

EXPORT void JVM_ExpandStackFrameInfo(JNIEnv *env, jobject frame_info) {
    VM_ENTRY(env);
    Handle info = handle_from_jni(thread, frame_info);
    const Method *method = frame_info_read(deref(info)).method;
    if (result_set(thread, info, known.StackFrameInfo_name, string_intern_symbol(thread, method->name)) &&
        ref_is_null(get_ref(deref(info), known.StackFrameInfo_type)))
        result_set(thread, info, known.StackFrameInfo_type, string_or_null(thread, method->descriptor));
}
