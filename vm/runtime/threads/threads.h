// The life of Java threads: starting, attaching, ending, and finding one another.
//
// Invariant: Thread.eetop holds the JavaThread from before start() returns until the thread has ended.
#pragma once

#include "support/table.h"
#include "support/text.h"
#include "vm/runtime/objects/handle.h"

// Thread.start0(). Throws OutOfMemoryError if the system refuses.
void thread_start(JavaThread *thread, Handle object);
// Starts a daemon in the system group that runs `body` in place of run().
void thread_start_service(JavaThread *thread, const char *name, void (*body)(JavaThread *self));

// At boot: makes the system and main groups, and the Thread of the calling thread.
void threads_create_main(JavaThread *thread);
// Gives a bare thread its Thread object. A null `group` is the main one; `name` may be NULL. May throw.
void thread_adopt(JavaThread *thread, const char *name, Handle group, bool is_daemon);
// Reports a pending exception, runs Thread.exit(), wakes those who join it, and frees the calling thread.
void thread_end(JavaThread *thread);
// Blocks until no other thread is a user thread. A caller that is not attached gives NULL.
void threads_wait_until_last(const JavaThread *thread);

// Runs `action` while the thread of that Thread object is stopped and its roots are current. False if it is not alive.
// The action may run on either thread, and must not reach a safepoint.
bool thread_inspect(JavaThread *thread, Handle object, void (*action)(JavaThread *target, void *context),
                    void *context);
// Runs `action` while the thread with that Thread.tid cannot end, but without stopping it. False if it is not alive.
// The action takes no lock.
bool thread_glance_at(int64_t id, void (*action)(JavaThread *target, void *context), void *context);
static inline uint32_t thread_id_hash(int64_t id) { return hash_bytes(&id, sizeof id); }
Ref thread_with_id(int64_t id); // Null if it is not alive.
bool thread_is_alive(Ref object);
void thread_print_name(Text *text, Ref object); // For people: on one line, in standard UTF-8.
// A Thread[] of those that are alive.
Ref threads_all(JavaThread *thread);
void threads_push_handles(JavaThread *thread); // The same, each in a new handle. Reaches no safepoint.
// Wakes it from sleep, wait or park. Java has already set the flag.
void thread_interrupt(Ref object);
void thread_stop(JavaThread *thread, Ref object, Ref exception); // Thread.stop().

typedef struct {
    int64_t started, live, peak, daemons;
} ThreadCounts;
ThreadCounts threads_counts(void);
void threads_reset_peak(void);
