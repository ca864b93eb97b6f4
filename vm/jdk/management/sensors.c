// The thresholds of memory pools.
//
// Invariant: a usage sensor is triggered when its pool crosses the threshold, and not again until it has been below. A
// collection sensor is triggered by every cycle that leaves the pool above it. A threshold of zero is none.
#include "vm/jdk/management/management.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"

// The library gives each threshold twice, as a high and an equal low one.
enum { USAGE_THRESHOLD = 901, USAGE_LOW_THRESHOLD, COLLECTION_THRESHOLD, COLLECTION_LOW_THRESHOLD };

typedef struct {
    AtomicPointer object; // A strong handle of its sun.management.Sensor, set once.
    bool is_on;           // This and the next are the notifier's.
    uint64_t told_count;  // Of crossings.
} Sensor;

static Sensor usage_sensors[POOL_COUNT], collection_sensor;
static AtomicWord collection_threshold_bytes;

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
    if (kind < COLLECTION_THRESHOLD)
        return (jlong)pool_set_threshold(pool_of_bean(from_jni(pool)), (size_t)threshold_bytes);
    return (jlong)word_exchange_acq_rel(&collection_threshold_bytes, (uintptr_t)threshold_bytes);
}

static void trigger(JavaThread *thread, Sensor *sensor, uint64_t count, Pool pool, PoolLevel level) {
    HANDLE_SCOPE(thread);
    jobject usage = pool_usage_at(thread, pool, level);
    sensor->is_on = true;
    if (usage)
        CALL(thread, known.Sensor_trigger, ref_value(gc_load(pointer_load_acquire(&sensor->object))),
             int_value((int32_t)count), ref_value(from_jni(usage)));
    take_exception(thread); // One listener's failure must not end the service.
}

static void clear(JavaThread *thread, Sensor *sensor) {
    if (!sensor->is_on) return;
    sensor->is_on = false;
    CALL(thread, known.Sensor_clear, ref_value(gc_load(pointer_load_acquire(&sensor->object))));
    take_exception(thread);
}

// The library sets a pool's sensor before its threshold.
void sensors_check_usage(JavaThread *thread) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        Sensor *sensor = &usage_sensors[pool];
        Crossings crossings = pool_crossings(pool);
        if (crossings.count > sensor->told_count)
            trigger(thread, sensor, crossings.count - sensor->told_count, pool, crossings.at_last);
        sensor->told_count = crossings.count;
        if (!crossings.is_above) clear(thread, sensor);
    }
}

void sensors_check_cycle(JavaThread *thread, const Collection *cycle) {
    size_t threshold_bytes = word_load_acquire(&collection_threshold_bytes);
    if (threshold_bytes && cycle->after[HEAP_POOL].used_bytes >= threshold_bytes)
        trigger(thread, &collection_sensor, 1, HEAP_POOL, cycle->after[HEAP_POOL]);
    else
        clear(thread, &collection_sensor);
}

void management_install_sensors(ManagementTable *table) {
    table->set_sensor = set_sensor;
    table->set_threshold = set_threshold;
}
