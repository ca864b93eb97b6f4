// GcInfo, the report of the last cycle, and the notifications that carry it.
//
// Invariant: listeners run on a thread of their own, which the first of them starts. The collector never waits for it.
#include "support/clock.h"
#include "vm/jdk/management.h"
#include "vm/jdk/results.h"
#include "vm/runtime/call.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/threads.h"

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

static void last_cycle(JNIEnv *env, jobject collector, CycleRecord *record) {
    VM_ENTRY(env);
    GcCycle cycle = gc_last_cycle();
    record->number = collector_bean_counts_cycles(from_jni(collector)) ? (jlong)cycle.number : 0;
    if (!record->number) return;
    record->start_ms = cycle.start_ns / NS_PER_MS;
    record->end_ms = cycle.end_ns / NS_PER_MS;
    record->extra_values[0].j = (jlong)(cycle.after.committed_bytes - cycle.before.committed_bytes);
    record->extra_count = EXTRA_ATTRIBUTE_COUNT;
    store_pool_usages(thread, record->usages_before, cycle.before);
    store_pool_usages(thread, record->usages_after, cycle.after);
    if (has_exception(thread)) record->number = 0;
}

static AtomicWord last_notified;
static AtomicByte has_listeners;

// The bean makes its report of whichever cycle is last by then, so one that is overtaken meanwhile is passed over.
static void notify_of(JavaThread *thread, GcCycle cycle) {
    HANDLE_SCOPE(thread);
    Handle bean = handle_new(thread, cycle_collector_bean(thread));
    Handle info = handle_new(thread, value_ref(CALL(thread, known.ExtendedCollector_last_cycle, handle_value(bean))));
    if (has_exception(thread) || gc_last_cycle().number != cycle.number) return;
    const char *const words[] = {CYCLE_COLLECTOR_NAME, "end of GC cycle", cycle.cause};
    HandleMark strings = handle_mark(thread);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!list_add(thread, string_from_text(thread, words[i]))) return;
    CALL(thread, known.ExtendedCollector_notify, handle_value(bean), long_value(clock_wall_ns() / NS_PER_MS),
         {.as_root = strings.top[0]}, {.as_root = strings.top[1]}, {.as_root = strings.top[2]}, handle_value(info));
}

static void send_notifications(JavaThread *self) {
    for (;;) {
        gc_wait_for_cycle_after(word_load(&last_notified));
        GcCycle cycle = gc_last_cycle();
        word_store(&last_notified, cycle.number);
        if (byte_load_acquire(&has_listeners)) notify_of(self, cycle);
        take_exception(self); // One listener's failure must not end the service.
        sensors_check(self, &cycle);
    }
}

void notifier_start(JavaThread *thread) {
    static AtomicByte is_started;
    if (byte_exchange_acq_rel(&is_started, true)) return;
    word_store(&last_notified, gc_last_cycle().number);
    thread_start_service(thread, "Notification Thread", send_notifications);
    if (has_exception(thread)) byte_store(&is_started, false);
}

// The bean itself drops a notification that nobody listens for, so there is nothing to turn off.
static void enable_notifications(JNIEnv *env, jobject collector, jboolean is_on) {
    VM_ENTRY(env);
    if (!collector_bean_counts_cycles(from_jni(collector))) return;
    byte_store_release(&has_listeners, true);
    notifier_start(thread);
}

void management_install_cycles(ManagementTable *table) {
    table->extra_attributes = extra_attributes;
    table->last_cycle = last_cycle;
    table->enable_notifications = enable_notifications;
}
