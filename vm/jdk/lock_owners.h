// Who waits for whom, among the threads of one safepoint. Each function is linear in the threads and their locks.
#pragma once

#include "vm/jdk/thread_snapshot.h"

// False for an idle thread, of which there may be thousands: it waits for something that nobody owns.
bool snapshot_may_await_an_owner(const ThreadSnapshot *waiter);
// Sets `owner` and `synchronizers`. The world is stopped.
void snapshots_find_owners(JavaThread *thread, Snapshots *all);
// Marks the threads that wait for one another in a circle, and returns how many they are.
size_t snapshots_find_deadlocks(Snapshots *all, bool counts_synchronizers);
