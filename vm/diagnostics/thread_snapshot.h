// What threads were doing at one moment: for stack traces, ThreadInfo, deadlock detection and thread dumps.
//
// Invariant: a snapshot holds its objects, and the classes of its frames, by strong handles. So it outlasts safepoints,
// and the thread itself.
#pragma once

#include "support/table.h"
#include "support/vector.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/handle.h"

enum { UNKNOWN_DEPTH = -1 };

typedef struct ThreadSnapshot ThreadSnapshot;

typedef struct {
    Slot *object;
    int32_t depth; // Of the frame that locked it.
} LockedMonitor;

typedef struct {
    uint64_t count;
    int64_t total_ns;
} DelayTotals;

struct ThreadSnapshot {
    Slot *object;
    int64_t id;
    ThreadStatus status;
    bool is_in_native, is_suspended;
    int os_id;
    DelayTotals blocked, waited;
    Slot *awaited;                  // The monitor that it waits for or on, or what it is parked on; or NULL.
    VECTOR(JavaFrame) frames;       // Newest first, without the hidden ones.
    VECTOR(LockedMonitor) monitors; // Newest first. One that it has let go of to wait is among them.
    VECTOR(Slot *) mirrors;
    ThreadSnapshot *carried; // The virtual thread that it carries, or NULL. Its frames and monitors are there alone.

    // See lock_owners.h.
    ThreadSnapshot *owner;        // Of what it awaits, or NULL.
    VECTOR(Slot *) synchronizers; // That it owns.
    bool is_deadlocked;
};

typedef struct {
    VECTOR(ThreadSnapshot);
    Table by_id;
} Snapshots;

// None of these needs the Java heap. Every live thread, in one safepoint, with the owners of their locks.
Snapshots snapshots_take(JavaThread *thread, size_t max_depth);
// Those of some threads, in one safepoint if they are several, and then those of their owners, with no frames.
Snapshots snapshots_take_some(JavaThread *thread, const int64_t *ids, size_t count, size_t max_depth);
// Stops only that thread, and so finds no owner. Empty if it is not alive.
Snapshots snapshots_take_one(JavaThread *thread, int64_t id, size_t max_depth);
// Of a platform or a virtual thread. For the latter it takes a safepoint.
Snapshots snapshots_take_of(JavaThread *thread, Handle object);
void snapshots_free(Snapshots *snapshots);
#define SCOPED_SNAPSHOTS __attribute__((cleanup(snapshots_free))) Snapshots

ThreadSnapshot *snapshots_find(const Snapshots *snapshots, int64_t id); // NULL if there is none.

static inline bool snapshot_is_parked(const ThreadSnapshot *snapshot) {
    return snapshot->status == THREAD_PARKED || snapshot->status == THREAD_TIMED_PARKED;
}
bool snapshot_still_holds(const ThreadSnapshot *snapshot, const LockedMonitor *monitor);
Ref snapshot_stack_trace(JavaThread *thread, const ThreadSnapshot *snapshot); // A StackTraceElement[].
