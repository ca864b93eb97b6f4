// The VM's side of a thread that can run Java.
//
// Invariant: the thread alone changes these fields, unless a comment says otherwise. Another thread reads them only in
// a handshake or at a safepoint, when the thread cannot end.
#pragma once

#include "gc/host.h"
#include "support/lock.h"
#include "support/vector.h"
#include "vm/runtime/frames/value.h"

typedef struct Frame Frame;
typedef struct Mount Mount;
typedef struct Waiter Waiter;

// One monitorenter that has not been undone. See monitor.h.
typedef struct {
    Root object;
    uintptr_t is_reentry; // An older entry names the same object.
} HeldLock;

// The values of Thread.threadStatus.
typedef enum {
    THREAD_NEW = 0,
    THREAD_TERMINATED = 2,
    THREAD_RUNNABLE = 5,
    THREAD_SLEEPING = 0xe1,
    THREAD_WAITING = 0x191,
    THREAD_TIMED_WAITING = 0x1a1,
    THREAD_PARKED = 0x291,
    THREAD_TIMED_PARKED = 0x2a1,
    THREAD_BLOCKED = 0x401,
} ThreadStatus;

// How often, and for how long, a thread has been kept from running in one way.
typedef struct {
    uint64_t count;
    int64_t total_ns;
    int64_t since_ns; // 0 unless it is kept so now.
} Delays;

typedef struct JavaThread {
    GcThread gc; // First, so that a Mutator, a GcThread and a JavaThread share an address.
    Root pending_exception;
    Frame *top_frame;               // NULL if no Java is running.
    uintptr_t compiled_stack_limit; // Compiled code may not start below this: see stacks.h.
    HeldLock *locks_top, *locks_end, *locks_base;
    Value stub_operands[2]; // What compiled code and its slow paths tell each other. No roots.
    Root object;            // Its java.lang.Thread. Null for the VM's own threads, and early in attaching.
    Root current;           // The same, or the virtual thread that it carries.
    Root scoped_value_cache;
    struct JavaThread *self; // For compiled code.

    Mount *mount;                 // The innermost continuation that it runs, or NULL.
    unsigned calls_from_c;        // That are under way inside that.
    VECTOR(uint64_t) saved_words; // Room for a stack that is being saved, or a frame that is being restored.

    uintptr_t native_stack_limit; // Java code may not start below this. Room for natives and the VM lies under it.
    // Interpreter frames grow upwards. The first limit, like that of the handles, rises as more is made accessible.
    Value *stack_base, *stack_limit, *stack_overflow_limit, *stack_end;
    Root *handles_base, *handles_top, *handles_limit;
    const void *jni_functions; // A JNIEnv * is the address of this field.

    Root awaited_object;        // What it is blocked on or waiting for, if that is a monitor.
    AtomicU32 wakeups;          // A futex that others set bits in: see parking.h.
    AtomicWord async_exception; // A strong handle, which others set: see async_exception.h.
    AtomicByte has_memory_fault;
    bool is_suspended; // Changed in a handshake: see suspension.h.
    bool awaits_resumption;
    Delays blocked, waited; // Whoever notifies it changes these too.
    uint32_t hash_seed;
    bool is_daemon;
    int os_id;
    uintptr_t native_stack_bottom, native_stack_top;

    // Under the lock of threads.c, from when the thread is started until it ends.
    Slot *shared_object; // Its Thread again, in a strong handle, for other threads to read.
    int64_t id;          // Its Thread.tid.
    struct JavaThread *previous, *next;
} JavaThread;

static inline JavaThread *current_thread(void) { return (JavaThread *)current_mutator; }
static inline Mutator *thread_mutator(JavaThread *thread) { return &thread->gc.mutator; }
static inline void thread_poll(JavaThread *thread) { mutator_poll(thread_mutator(thread)); }
static inline Ref thread_object(const JavaThread *thread) { return root_get(thread->object); }

// A JavaThread for an OS thread that is yet to start; NULL if out of memory. The record is reused but never freed, so a
// late wake-up does no harm.
JavaThread *thread_new(size_t stack_bytes);
void thread_delete(JavaThread *thread);
void thread_attach(JavaThread *thread); // Binds it to the calling OS thread, and returns running.

// Makes the calling OS thread a running JavaThread with no Thread object, as the compiler's is. NULL if out of memory.
JavaThread *thread_attach_bare(void);
void thread_detach_bare(JavaThread *thread);

// The object that has a platform thread's status, priority, stack size and daemon flag. Null for a virtual thread, and
// early in a constructor.
Ref thread_fields(Ref object);
void thread_object_set_status(Ref object, ThreadStatus status);
void thread_set_status(JavaThread *thread, ThreadStatus status);
void thread_count_delays(JavaThread *thread, ThreadStatus new_status); // The part of that which reads no root.
void thread_visit_roots(JavaThread *thread, RootVisitor *visitor);
