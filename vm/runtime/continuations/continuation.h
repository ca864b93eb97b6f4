// Continuations, on which virtual threads run. One runs on the stacks of the thread that has entered it. To yield, it
// saves its frames in the heap, and jumps back to its entry.
//
// Invariant: that jump passes only the interpreter, compiled code and the few functions between the two, none of which
// has anything to undo. Any other C function that calls Java pins the continuation: it cannot yield under one.
#pragma once

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/objects/handle.h"

#include <setjmp.h>

struct Mount {
    Mount *outer;
    Frame *entry;      // Of the native method that has entered it.
    size_t first_lock; // The held locks before it are not its own.
    unsigned outer_calls_from_c, pin_count;
    bool is_virtual_thread;
    jmp_buf yielded;
};

// The library's numbers for why a continuation cannot yield.
typedef enum { NOT_PINNED, PINNED_ON_REQUEST = 2, PINNED_BY_NATIVE, PINNED_BY_MONITOR } Pinning;

static inline Handle mount_continuation(const Mount *mount) { return (Handle){&mount->entry->locals[0].as_root}; }

static inline const Mount *virtual_thread_mount(const JavaThread *thread) {
    const Mount *mount = thread->mount;
    while (mount && !mount->is_virtual_thread) mount = mount->outer;
    return mount;
}

const Mount *mount_with_scope(const JavaThread *thread, Ref scope); // The innermost, or NULL.

// Runs the continuation that is the first argument of the top frame, until it ends or yields.
void continuation_enter(JavaThread *thread, bool has_started, bool is_virtual_thread);
// Whether the mounted continuations, as far as `last`, could all yield.
Pinning continuation_pinning(const JavaThread *thread, const Mount *last);

// Yielding has two steps, so that a thread can give up in between. The first returns null if the continuation is pinned
// or there is no room, and reaches safepoints. `waiter` is NULL, or is passed to monitor_resume() when it goes on.
Ref continuation_try_save(JavaThread *thread, Waiter *waiter);
_Noreturn void continuation_leave(JavaThread *thread, Ref saved);
