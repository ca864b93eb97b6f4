// What threads were doing at one moment: for stack traces, ThreadInfo, deadlock detection and thread dumps.
//
// Invariant: a snapshot holds its objects, and the classes of its frames, by strong handles. So it outlasts safepoints,
// and the thread itself.
#pragma once

#include "support/vector.h"
#include "vm/runtime/handle.h"
#include "vm/runtime/stack_walk.h"

enum { UNKNOWN_DEPTH = -1 };

typedef struct {
    Slot *object;
    int32_t depth; // Of the frame that locked it.
} LockedMonitor;

typedef struct ThreadSnapshot {
    Slot *object;
    int64_t id;
    ThreadStatus status;
    bool is_in_native;
    int os_id;
    uint64_t blocked_count, waited_count;
    Slot *awaited;                      // The monitor that it waits for or on, or what it is parked on; or NULL.
    const struct ThreadSnapshot *owner; // Of that, or NULL.
    bool is_deadlocked;                 // Set by snapshots_find_deadlocks().
    VECTOR(JavaFrame) frames;           // Newest first, without the hidden ones.
    VECTOR(LockedMonitor) monitors;     // Newest first. One that it has let go of to wait is among them.
    VECTOR(Slot *) mirrors;
} ThreadSnapshot;

typedef VECTOR(ThreadSnapshot) Snapshots;

// Every live thread, in one safepoint. Needs no Java heap.
Snapshots snapshots_take(JavaThread *thread, size_t max_depth);
void snapshots_free(Snapshots *snapshots);
#define SCOPED_SNAPSHOTS __attribute__((cleanup(snapshots_free))) Snapshots

// Marks the threads that wait for one another in a circle, and returns how many they are.
size_t snapshots_find_deadlocks(Snapshots *snapshots, bool counts_synchronizers);
static inline bool snapshot_is_parked(const ThreadSnapshot *snapshot) {
    return snapshot->status == THREAD_PARKED || snapshot->status == THREAD_TIMED_PARKED;
}
bool snapshot_awaits(const ThreadSnapshot *snapshot, Ref object);

// Each makes a StackTraceElement[]. The second stops only that one thread, and gives null if it is not alive.
Ref snapshot_stack_trace(JavaThread *thread, const ThreadSnapshot *snapshot);
Ref thread_stack_trace(JavaThread *thread, Ref object);
