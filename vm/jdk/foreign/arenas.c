// Closing an arena that threads share. The library has marked it closed, and frees its memory when this returns. But
// a thread may have seen it open just before, and be about to touch that memory.
//
// Invariant: from its check to its access a thread is inside one @Scoped method, which has the arena in a local; or it
// is in a compiled loop that has made the check once, ahead of all its accesses.
#include "vm/jdk/builtins.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/stack_walk.h"

#include <sched.h>

enum { SEARCH_DEPTH = 32 }; // What such a method calls is no deeper, unless it has failed and is making the exception.

typedef struct {
    Handle arena;
    AtomicByte is_in_use;
} Closing;

static bool has_in_a_local(const StackWalk *walk, JavaFrame frame, Ref arena) {
    for (unsigned i = 0; i < frame.method->argument_slots; i++)
        if (ref_same(stack_walk_read_local(walk, frame, i), arena)) return true;
    return false;
}

static void look_for_access(Mutator *mutator, void *context) {
    Closing *closing = context;
    JavaThread *target = (JavaThread *)mutator;
    gc_thread_process_roots(&target->gc);
    compiler_host_deoptimize_at_poll(target);
    StackWalk walk = stack_walk_start(target);
    JavaFrame frame;
    for (int depth = 0; depth < SEARCH_DEPTH && stack_walk_next(&walk, &frame); depth++)
        if (frame.method->traits & TRAIT_SCOPED && has_in_a_local(&walk, frame, deref(closing->arena)))
            byte_store(&closing->is_in_use, true);
}

// No new access gets past its check, so those that are under way are simply waited for.
static Value close_arena(JavaThread *thread, Value *arguments) {
    for (;;) {
        Closing closing = {.arena = argument_handle(&arguments[1])};
        handshake_all(look_for_access, &closing);
        if (!byte_load(&closing.is_in_use)) return int_value(true);
        BLOCKED_SCOPE(thread_mutator(thread));
        sched_yield();
    }
}

const BuiltinRow arena_builtins[] = {
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", builtin_nothing},
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", close_arena},
    {0},
};
