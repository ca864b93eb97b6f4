// GcInfo, the report of a pause or a cycle, and the notifications that carry it.
//
// Invariant: listeners run on a thread of their own, which the first of them starts. The collector never waits for it.
#include "support/clock.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/threads/threads.h"

struct CycleRecord {
    jlong number; // 0 if there is nothing to report.
    jlong start_ms, end_ms;
    jobjectArray usages_before, usages_after;
    jint extra_capacity;
    jvalue *extra_values;
    jint extra_count;
};

struct ExtraAttribute {
    const char *name;
    char type_letter;
    const char *description;
};

// The library insists on at least one.
static jint extra_attributes(JNIEnv *env, jobject collector, ExtraAttribute *attributes, jint count) {
    attributes[0] = (ExtraAttribute){"CommittedHeapChange", 'J', "Bytes taken from the system, or given back"};
    return EXTRA_ATTRIBUTE_COUNT;
}

// The library makes a report only of "the last" collection. To the notifier, which may be behind, that is this one.
static __thread const Collection *being_announced;

static void store_usages(JavaThread *thread, jobjectArray usages, const PoolLevel levels[POOL_COUNT]) {
    for (Pool pool = 0; pool < POOL_COUNT && !has_exception(thread); pool++) {
        jobject usage = pool_usage_at(thread, pool, levels[pool]);
        array_set(from_jni(usages), pool, from_jni(usage));
    }
}

static void last_cycle(JNIEnv *env, jobject collector, CycleRecord *record) {
    VM_ENTRY(env);
    Collection last = being_announced ? *being_announced : collection_last(collector_bean_kind(from_jni(collector)));
    record->number = (jlong)last.number;
    if (!record->number) return;
    record->start_ms = last.start_ns / NS_PER_MS;
    record->end_ms = last.end_ns / NS_PER_MS;
    record->extra_values[0].j = (jlong)(last.after[HEAP_POOL].committed_bytes - last.before[HEAP_POOL].committed_bytes);
    record->extra_count = EXTRA_ATTRIBUTE_COUNT;
    store_usages(thread, record->usages_before, last.before);
    store_usages(thread, record->usages_after, last.after);
    if (has_exception(thread)) record->number = 0;
}

static AtomicByte has_listeners[COLLECTION_KIND_COUNT];

static void announce(JavaThread *thread, const Collection *collection) {
    HANDLE_SCOPE(thread);
    Handle bean = handle_new(thread, collector_bean(thread, collection->kind));
    being_announced = collection;
    Handle info = handle_new(thread, value_ref(CALL(thread, known.ExtendedCollector_last_cycle, handle_value(bean))));
    being_announced = NULL;
    if (has_exception(thread)) return;
    const char *const words[] = {collector_name(collection->kind), collection->action, collection->cause};
    HandleMark strings = handle_mark(thread);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!list_add(thread, string_from_text(thread, words[i]))) return;
    CALL(thread, known.ExtendedCollector_notify, handle_value(bean), long_value(clock_wall_ns() / NS_PER_MS),
         {.as_root = strings.top[0]}, {.as_root = strings.top[1]}, {.as_root = strings.top[2]}, handle_value(info));
}

static bool await_collection(JavaThread *self, Collection *collection) {
    BLOCKED_SCOPE(thread_mutator(self));
    return pools_await_news(collection);
}

static void send_notifications(JavaThread *self) {
    for (Collection collection;;) {
        if (!await_collection(self, &collection)) {
            sensors_check_usage(self);
            continue;
        }
        if (byte_load_acquire(&has_listeners[collection.kind])) announce(self, &collection);
        take_exception(self); // One listener's failure must not end the service.
        if (collection.kind == COLLECTION_CYCLE) sensors_check_cycle(self, &collection);
    }
}

void notifier_start(JavaThread *thread) {
    static AtomicByte is_started;
    if (byte_exchange_acq_rel(&is_started, true)) return;
    pools_start_news();
    thread_start_service(thread, "Notification Thread", send_notifications);
    if (has_exception(thread)) byte_store(&is_started, false);
}

static void enable_notifications(JNIEnv *env, jobject collector, jboolean is_on) {
    VM_ENTRY(env);
    byte_store_release(&has_listeners[collector_bean_kind(from_jni(collector))], is_on);
    notifier_start(thread);
}

void management_install_cycles(ManagementTable *table) {
    table->extra_attributes = extra_attributes;
    table->last_cycle = last_cycle;
    table->enable_notifications = enable_notifications;
}
