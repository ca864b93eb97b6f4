// The thresholds of memory pools. They are checked after each cycle, when a pool holds the least garbage.
//
// Invariant: a usage sensor is triggered when its pool crosses the threshold, and not again until it has been below. A
// collection sensor is triggered by every cycle that leaves the pool above it. A threshold of zero is none.
#include "vm/jdk/management.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"

// The library gives each threshold twice, as a high and an equal low one.
enum { USAGE_THRESHOLD = 901, USAGE_LOW_THRESHOLD, COLLECTION_THRESHOLD, COLLECTION_LOW_THRESHOLD };

typedef struct {
    AtomicPointer object; // A strong handle of its sun.management.Sensor, set once.
    AtomicWord threshold_bytes;
    bool is_on; // The notifier's.
} Sensor;

static Sensor usage_sensors[POOL_COUNT], collection_sensor;

static Sensor *sensor_of(jobject pool, int kind) {
    return kind < COLLECTION_THRESHOLD ? &usage_sensors[pool_of_bean(from_jni(pool))] : &collection_sensor;
}

static void set_sensor(JNIEnv *env, jobject pool, int kind, jobject object) {
    VM_ENTRY(env);
    pointer_store_release(&sensor_of(pool, kind)->object, strong_handle_new(from_jni(object)));
}

// Returns what it was.
static jlong set_threshold(JNIEnv *env, jobject pool, int kind, jlong threshold_bytes) {
    VM_ENTRY(env);
    notifier_start(thread);
    return (jlong)word_exchange_acq_rel(&sensor_of(pool, kind)->threshold_bytes, (uintptr_t)threshold_bytes);
}

static void check(JavaThread *thread, Sensor *sensor, Pool pool, const GcCycle *cycle) {
    Slot *object = pointer_load_acquire(&sensor->object);
    if (!object) return;
    HANDLE_SCOPE(thread);
    size_t used_bytes, threshold_bytes = word_load(&sensor->threshold_bytes);
    jobject usage = pool_usage_after(thread, pool, cycle, &used_bytes);
    bool is_above = threshold_bytes && used_bytes >= threshold_bytes;
    if (usage && (is_above != sensor->is_on || (is_above && sensor == &collection_sensor))) {
        sensor->is_on = is_above;
        if (is_above)
            CALL(thread, known.Sensor_trigger, ref_value(gc_load(object)), int_value(1), ref_value(from_jni(usage)));
        else
            CALL(thread, known.Sensor_clear, ref_value(gc_load(object)));
    }
    take_exception(thread); // One listener's failure must not end the service.
}

void sensors_check(JavaThread *thread, const GcCycle *cycle) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++) check(thread, &usage_sensors[pool], pool, cycle);
    check(thread, &collection_sensor, HEAP_POOL, cycle);
}

void management_install_sensors(ManagementTable *table) {
    table->set_sensor = set_sensor;
    table->set_threshold = set_threshold;
}
