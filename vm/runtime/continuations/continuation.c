#include "vm/runtime/continuations/continuation.h"

#include "classloading/parts/bytecodes.h"
#include "gc/handles.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/continuations/saved_stack.h"
#include "vm/runtime/continuations/virtual_thread.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/interpreter_host.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/threads/monitor.h"

// The library takes a continuation to have frames if it has a chunk that is not empty. All share this one.
static AtomicPointer shared_chunk;

static bool try_make_shared_chunk(JavaThread *thread) {
    Handle chunk = result_new(thread, KNOWN(thread, StackChunk));
    if (handle_is_null(chunk)) return false;
    FIELD(int32_t, deref(chunk), known.StackChunk_bottom) = 1;
    Slot *handle = strong_handle_new(deref(chunk));
    if (!pointer_try_cas_acq_rel(&shared_chunk, NULL, handle)) strong_handle_release(handle);
    return true;
}

static Value resume_interpreted(JavaThread *thread, SavedFrame saved, const Value *words, Value result) {
    Method *method = (Method *)saved.place;
    size_t count = saved.word_count;
    RebuiltFrame frame = {method, saved.position, words, .loop_count = (uint32_t)words[--count].bits};
    if (method->access & ACC_SYNCHRONIZED) frame.lock = words[--count].as_root;
    frame.stack_depth = count - method->max_locals;
    Resumption how = has_exception(thread) ? RESUME_THROWING : RESUME_AFTER_CALL;
    if (saved.kind == SAVED_LOCKING) { // It has the lock now: that of its method, or of its instruction.
        how = RESUME_AT_INSTRUCTION;
        bool is_instruction = method->code[frame.bci] == OP_MONITORENTER;
        frame.bci += is_instruction;
        frame.stack_depth -= is_instruction;
    }
    return interpreter_resume(thread, interpreter_rebuild(thread, &frame, 1, how, result));
}

static void resume_monitors(JavaThread *thread, SavedFrame saved, const SavedMonitors *monitors) {
    for (size_t i = 0; i < saved.word_count / 2U - 1; i++) monitor_push_entry(thread, monitors->locks[i]);
    if (monitors->waiter) monitor_resume(thread, root_get(monitors->awaited), monitors->waiter);
}

// Each frame is given what the one before it has returned or thrown, with no safepoint in between.
static void resume(JavaThread *thread, Handle continuation) {
    for (Value result = NO_VALUE;;) {
        SavedFrame saved = saved_stack_pop(thread, deref(continuation));
        Value *words = (Value *)thread->saved_words.items;
        switch ((SavedKind)saved.kind) {
        case SAVED_NOTHING: return;
        case SAVED_NATIVE: break;
        case SAVED_MONITORS: resume_monitors(thread, saved, (SavedMonitors *)words); break;
        case SAVED_CALLING:
        case SAVED_LOCKING: result = resume_interpreted(thread, saved, words, result); break;
        case SAVED_COMPILED:
            result = compiler_host_resume(thread, (uintptr_t *)words, saved.word_count, saved.position, result);
            break;
        }
    }
}

static NOINLINE void run_until_yield(JavaThread *thread, Mount *mount, bool has_started) {
    if (_setjmp(mount->yielded)) return;
    // A copy: compiled code would take arguments on the Java stack for its own, and the entry needs its continuation.
    Value arguments[] = {mount->entry->locals[0], mount->entry->locals[1]};
    if (has_started)
        resume(thread, mount_continuation(mount));
    else
        call_with_locals(thread, known.Continuation_enter, arguments);
    set_ref(deref(mount_continuation(mount)), known.Continuation_tail, NULL_REF);
}

void continuation_enter(JavaThread *thread, bool has_started, bool is_virtual_thread) {
    HANDLE_SCOPE(thread);
    if (UNLIKELY(!pointer_load_acquire(&shared_chunk)) && !try_make_shared_chunk(thread)) return;
    if (!stacks_have_room(thread)) {
        throw_stack_overflow(thread);
        return;
    }
    Mount mount;
    mount.outer = thread->mount;
    mount.entry = thread->top_frame;
    mount.first_lock = (size_t)(thread->locks_top - thread->locks_base);
    mount.outer_calls_from_c = thread->calls_from_c;
    mount.pin_count = thread->calls_from_c = 0;
    mount.is_virtual_thread = is_virtual_thread;
    thread->mount = &mount;
    run_until_yield(thread, &mount, has_started);
    thread->top_frame = mount.entry;
    thread->mount = mount.outer;
    thread->calls_from_c = mount.outer_calls_from_c;
}

const Mount *mount_with_scope(const JavaThread *thread, Ref scope) {
    const Mount *mount = thread->mount;
    while (mount && !ref_same(get_ref(deref(mount_continuation(mount)), known.Continuation_scope), scope))
        mount = mount->outer;
    return mount;
}

Pinning continuation_pinning(const JavaThread *thread, const Mount *last) {
    unsigned calls_from_c = thread->calls_from_c;
    for (const Mount *mount = thread->mount; mount; calls_from_c = mount->outer_calls_from_c, mount = mount->outer) {
        if (mount->pin_count) return PINNED_ON_REQUEST;
        bool holds_locks = thread->locks_base + mount->first_lock < thread->locks_top;
        if (holds_locks && !(mount->is_virtual_thread && virtual_threads_can_block())) return PINNED_BY_MONITOR;
        if (calls_from_c) return PINNED_BY_NATIVE;
        if (mount == last) break;
    }
    return NOT_PINNED;
}

Ref continuation_try_save(JavaThread *thread, Waiter *waiter) {
    const Mount *mount = thread->mount;
    if (continuation_pinning(thread, mount)) return NULL_REF;
    return stack_try_save(thread, mount->entry, mount->first_lock, waiter);
}

void continuation_leave(JavaThread *thread, Ref saved) {
    Mount *mount = thread->mount;
    Ref continuation = deref(mount_continuation(mount));
    set_ref(continuation, known.Continuation_vm_frames, saved);
    if (ref_is_null(get_ref(continuation, known.Continuation_tail)))
        set_ref(continuation, known.Continuation_tail, gc_load(pointer_load(&shared_chunk)));
    thread->locks_top = thread->locks_base + mount->first_lock;
    thread->awaited_object = root_of(NULL_REF);
    _longjmp(mount->yielded, 1);
}
