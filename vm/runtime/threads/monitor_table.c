#include "vm/runtime/threads/monitor_table.h"

#include "gc/handles.h"
#include "logging/log.h"
#include "support/memory.h"
#include "support/work.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/safepoint.h"

#include <stdlib.h>

enum { STRIPE_COUNT = 32 };

static MonitorStripe stripes[STRIPE_COUNT];
static AtomicWord monitor_count, idle_count;

void monitor_table_initialize(void) {
    for (size_t i = 0; i < STRIPE_COUNT; i++) lock_init(&stripes[i].lock, RANK_RUNTIME);
}

MonitorStripe *monitor_stripe_of(JavaThread *thread, Ref object) {
    return &stripes[object_identity_hash(thread, object) % STRIPE_COUNT];
}

static uint32_t hash_within_stripe(Ref object) {
    return (u32_load(object_status(object)) >> STATUS_HASH_SHIFT) / STRIPE_COUNT;
}

static bool belongs_to(const void *monitor, const void *object) {
    return ref_same(gc_load_weak(((const Monitor *)monitor)->object, WEAK_PHANTOM_PEEK), *(const Ref *)object);
}

Monitor *monitor_find_locked(MonitorStripe *stripe, Ref object) {
    return table_find(&stripe->monitors, hash_within_stripe(object), belongs_to, &object);
}

static Monitor *inflate_locked(MonitorStripe *stripe, Ref object) {
    Monitor *monitor = NEW(Monitor);
    *monitor = (Monitor){.stripe = stripe, .object = weak_handle_new(object), .hash = hash_within_stripe(object)};
    table_add(&stripe->monitors, monitor->hash, monitor);
    word_add_acq_rel(&monitor_count, 1);
    LOG_TRACE(TAGS_MONITORINFLATION, "inflating the monitor of a %s", class_java_name(object_class(object)));
    return monitor;
}

Monitor *monitor_use_locked(MonitorStripe *stripe, Ref object) {
    Monitor *monitor = monitor_find_locked(stripe, object);
    if (!monitor) monitor = inflate_locked(stripe, object);
    monitor->users++;
    return monitor;
}

void monitor_unuse_locked(Monitor *monitor) {
    if (--monitor->users > 0 || monitor->is_listed_idle) return;
    monitor->is_listed_idle = true;
    monitor->next_idle = monitor->stripe->idle;
    monitor->stripe->idle = monitor;
    if (word_add_acq_rel(&idle_count, 1) == 0) safepoint_cleanup_wanted();
}

static size_t deflate_in(MonitorStripe *stripe, size_t *budget) {
    size_t deflated = 0;
    LOCKED_SCOPE(&stripe->lock);
    for (; stripe->idle && *budget > 0; --*budget) {
        work_count(1);
        Monitor *monitor = stripe->idle;
        stripe->idle = monitor->next_idle;
        monitor->is_listed_idle = false;
        word_add_acq_rel(&idle_count, -1);
        if (monitor->users > 0) continue;
        table_remove(&stripe->monitors, monitor->hash, monitor);
        weak_handle_release(monitor->object);
        free(monitor);
        deflated++;
    }
    return deflated;
}

size_t monitors_deflate_idle(size_t budget) {
    size_t deflated = 0;
    for (size_t i = 0; i < STRIPE_COUNT && budget > 0 && monitors_idle_count() > 0; i++)
        deflated += deflate_in(&stripes[i], &budget);
    if (deflated) word_add_acq_rel(&monitor_count, -(intptr_t)deflated);
    return deflated;
}

size_t monitors_idle_count(void) { return word_load(&idle_count); }
size_t monitors_count(void) { return word_load(&monitor_count); }
