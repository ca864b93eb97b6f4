// The monitors of objects that threads have had to wait for, found by identity hash.
//
// Invariant: a monitor is read and changed under the lock of its stripe, and is freed only while it has no users. It
// holds its object weakly, so an idle one keeps nothing alive.
#pragma once

#include "support/table.h"
#include "vm/runtime/threads/thread.h"

typedef enum { WAITS_FOR_NOTIFY, WAITS_TO_ENTER, IS_AWAKE } WaiterState;

// Lives on the stack of the thread that waits, or in the C heap if that is a virtual one that may leave its carrier.
struct Waiter {
    JavaThread *thread;   // NULL for a virtual thread,
    Slot *virtual_thread; // which this strong handle names.
    struct Monitor *monitor;
    WaiterState state;
    bool is_in_wait, has_given_up; // In Object.wait(); without a notification.
    Waiter *previous, *next;
};

typedef struct {
    Waiter *first, *last;
} WaiterQueue;

typedef struct Monitor {
    WaiterQueue entering, entering_unmounted, waiting;
    struct MonitorStripe *stripe;
    Slot *object;
    uint32_t hash;
    uint32_t users; // Threads that are queued on it, or have been woken and will look at it again.
    bool is_listed_idle;
    struct Monitor *next_idle;
} Monitor;

typedef struct MonitorStripe {
    Lock lock;
    Table monitors;
    Monitor *idle; // Each monitor with no users, and some that have found new ones.
} MonitorStripe;

void monitor_table_initialize(void);
MonitorStripe *monitor_stripe_of(JavaThread *thread, Ref object);
Monitor *monitor_find_locked(MonitorStripe *stripe, Ref object);
Monitor *monitor_use_locked(MonitorStripe *stripe, Ref object); // Inflates if need be.
void monitor_unuse_locked(Monitor *monitor);

// Looks at no more than `budget` idle monitors, and returns how many it gave back. Any thread may call it.
size_t monitors_deflate_idle(size_t budget);
size_t monitors_idle_count(void);
size_t monitors_count(void);
