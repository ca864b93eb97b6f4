// Who waits for whom.
#pragma once

#include "vm/diagnostics/thread_snapshot.h"

// Sets each `owner`, in time linear in the threads and their locks. The world is stopped.
void snapshots_find_owners(JavaThread *thread, Snapshots *all);
// Of the thread that now owns what the one waits for, or 0. Stops no world, but reaches a safepoint.
int64_t snapshot_owner_id(JavaThread *thread, const ThreadSnapshot *waiter);

// A lock of java.util.concurrent names its owner, and nothing names the locks. So this has a cycle look at every
// object, and blocks meanwhile. Call it just before the snapshots are taken, and then hand its strong handles over to
// them.
typedef VECTOR(Slot *) Synchronizers;
Synchronizers synchronizers_find_owned(void);
void snapshots_adopt_synchronizers(JavaThread *thread, Snapshots *snapshots, Synchronizers *owned);

// Marks the threads that wait for one another in a circle, and returns how many they are.
size_t snapshots_find_deadlocks(Snapshots *all, bool counts_synchronizers);
