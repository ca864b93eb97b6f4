// The beans of memory pools and their managers. They have the names that Shenandoah's have, which monitoring tools
// know how to read: one collector counts cycles, and another the pauses within them.
//
// Invariant: there is one bean for each pool and each manager, made on first use and kept for ever.
#include "classloading/cld_graph.h"
#include "classloading/metadata.h"
#include "codecache/code_cache.h"
#include "gc/gc.h"
#include "support/clock.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"

// A Pool, or one of these.
typedef unsigned BeanId;
enum { CODE_MANAGER = POOL_COUNT, METADATA_MANAGER, PAUSE_COLLECTOR, CYCLE_COLLECTOR, BEAN_COUNT };

static const struct {
    const char *name;
    BeanId pool; // Itself, or the one that it manages.
} descriptions[BEAN_COUNT] = {
    [CODE_POOL] = {"CodeCache", CODE_POOL},
    [METADATA_POOL] = {"Metaspace", METADATA_POOL},
    [HEAP_POOL] = {"Shenandoah", HEAP_POOL},
    [CODE_MANAGER] = {"CodeCacheManager", CODE_POOL},
    [METADATA_MANAGER] = {"Metaspace Manager", METADATA_POOL},
    [PAUSE_COLLECTOR] = {"Shenandoah Pauses", HEAP_POOL},
    [CYCLE_COLLECTOR] = {"Shenandoah Cycles", HEAP_POOL},
};

static AtomicPointer beans[BEAN_COUNT]; // Strong handles.

static Ref make_bean(JavaThread *thread, BeanId id) {
    HANDLE_SCOPE(thread);
    Handle name = handle_new(thread, string_from_text(thread, descriptions[id].name));
    if (has_exception(thread) || !KNOWN(thread, BeanFactory)) return NULL_REF;
    enum { THRESHOLD_NOT_SET = 0, NO_SUCH_THRESHOLD = -1 };
    if (id < POOL_COUNT)
        return value_ref(CALL(thread, known.BeanFactory_pool, handle_value(name), int_value(id == HEAP_POOL),
                              long_value(THRESHOLD_NOT_SET),
                              long_value(id == HEAP_POOL ? THRESHOLD_NOT_SET : NO_SUCH_THRESHOLD)));
    if (id < PAUSE_COLLECTOR) return value_ref(CALL(thread, known.BeanFactory_manager, handle_value(name)));
    // The richer bean is in a module that the program may have left out.
    bool is_extended = KNOWN(thread, ExtendedCollector);
    if (pending_exception_is(thread, "NoClassDefFoundError")) take_exception(thread);
    if (has_exception(thread)) return NULL_REF;
    Method *factory = is_extended ? known.ExtendedCollector_create : known.BeanFactory_collector;
    return value_ref(CALL(thread, factory, handle_value(name), NO_VALUE));
}

static Ref bean_of(JavaThread *thread, BeanId id) {
    if (!pointer_load_acquire(&beans[id])) {
        Ref bean = make_bean(thread, id);
        if (has_exception(thread)) return NULL_REF;
        Slot *handle = strong_handle_new(bean);
        if (!pointer_try_cas_acq_rel(&beans[id], NULL, handle)) strong_handle_release(handle);
    }
    return gc_load(pointer_load_acquire(&beans[id]));
}

static BeanId id_of(Ref bean) {
    for (BeanId id = 0; id < BEAN_COUNT; id++) {
        Slot *handle = pointer_load_acquire(&beans[id]);
        if (handle && ref_same(gc_load(handle), bean)) return id;
    }
    FATAL("a %s that the VM did not make", class_java_name(object_class(bean)));
}

// Those from `first` up to `end` that belong with `partner`, or all of them if that is null.
static jobjectArray list_beans(JavaThread *thread, BeanId first, BeanId end, jobject partner, Class *component) {
    HandleMark list = handle_mark(thread);
    for (BeanId id = first; id < end && !has_exception(thread); id++)
        if (!partner || descriptions[id_of(from_jni(partner))].pool == descriptions[id].pool)
            list_add(thread, bean_of(thread, id));
    return to_jni(thread, list_to_array(list, component));
}

static jobjectArray pools(JNIEnv *env, jobject manager) {
    VM_ENTRY(env);
    return list_beans(thread, 0, POOL_COUNT, manager, KNOWN(thread, MemoryPoolMXBean));
}

static jobjectArray managers(JNIEnv *env, jobject pool) {
    VM_ENTRY(env);
    return list_beans(thread, POOL_COUNT, BEAN_COUNT, pool, KNOWN(thread, MemoryManagerMXBean));
}

// In bytes. `max` is SIZE_MAX, which Java reads as -1, if there is no limit.
typedef struct {
    size_t initial, used, committed, max;
} Usage;

static Usage usage_at(Pool pool, PoolLevel level) {
    if (pool == CODE_POOL) return (Usage){0, level.used_bytes, level.committed_bytes, code_cache_usage().size_bytes};
    if (pool == METADATA_POOL) return (Usage){0, level.used_bytes, level.committed_bytes, metadata_usage().max_bytes};
    GcUsage heap = gc_usage(); // What -Xms asks for is promised, and so counts as committed.
    return (Usage){heap.initial_bytes, level.used_bytes, MAX(level.committed_bytes, heap.initial_bytes),
                   heap.max_bytes};
}

static Usage usage_now(Pool pool) { return usage_at(pool, pool_level(pool)); }

// The constructor insists that used <= committed <= max. A peak may exceed what is committed now, and the metadata of
// classes that are already loaded may pass its limit.
static jobject usage_object(JavaThread *thread, Usage usage) {
    size_t committed = MAX(usage.committed, usage.used), max = MAX(usage.max, committed);
    Handle result = result_new(thread, KNOWN(thread, MemoryUsage));
    if (handle_is_null(result)) return NULL;
    CALL(thread, known.MemoryUsage_new, handle_value(result), {usage.initial}, {usage.used}, {committed}, {max});
    return has_exception(thread) ? NULL : to_jni(thread, deref(result));
}

jobject pool_usage_at(JavaThread *thread, Pool pool, PoolLevel level) {
    return usage_object(thread, usage_at(pool, level));
}
Pool pool_of_bean(Ref bean) { return id_of(bean); }
void pool_bean_reset_peak(Ref bean) { pool_reset_peak(id_of(bean)); }

static jobject pool_usage(JNIEnv *env, jobject bean) {
    VM_ENTRY(env);
    return usage_object(thread, usage_now(id_of(from_jni(bean))));
}

static jobject pool_peak_usage(JNIEnv *env, jobject bean) {
    VM_ENTRY(env);
    Pool pool = id_of(from_jni(bean));
    return pool_usage_at(thread, pool, pool_peak(pool));
}

static jobject pool_usage_after_cycle(JNIEnv *env, jobject bean) {
    VM_ENTRY(env);
    if (id_of(from_jni(bean)) != HEAP_POOL) return NULL;
    Collection cycle = collection_last(COLLECTION_CYCLE);
    Usage usage = usage_at(HEAP_POOL, cycle.after[HEAP_POOL]);
    if (!cycle.number) usage.committed = 0;
    return usage_object(thread, usage);
}

static jobject memory_usage(JNIEnv *env, jboolean of_heap) {
    VM_ENTRY(env);
    if (of_heap) return usage_object(thread, usage_now(HEAP_POOL));
    Usage code = usage_now(CODE_POOL), sum = usage_now(METADATA_POOL);
    sum.used += code.used;
    sum.committed += code.committed;
    if (sum.max != SIZE_MAX) sum.max += code.max;
    return usage_object(thread, sum);
}

int64_t collector_bean_count(Ref bean) {
    return (int64_t)(id_of(bean) == PAUSE_COLLECTOR ? gc_usage().pause_count : gc_usage().cycle_count);
}

int64_t collector_bean_time_ms(Ref bean) {
    return (id_of(bean) == PAUSE_COLLECTOR ? gc_usage().pause_total_ns : gc_usage().cycle_total_ns) / NS_PER_MS;
}

static BeanId collector_id(CollectionKind kind) { return kind == COLLECTION_PAUSE ? PAUSE_COLLECTOR : CYCLE_COLLECTOR; }
CollectionKind collector_bean_kind(Ref bean) {
    return id_of(bean) == PAUSE_COLLECTOR ? COLLECTION_PAUSE : COLLECTION_CYCLE;
}
Ref collector_bean(JavaThread *thread, CollectionKind kind) { return bean_of(thread, collector_id(kind)); }
const char *collector_name(CollectionKind kind) { return descriptions[collector_id(kind)].name; }

void management_install_memory(ManagementTable *table) {
    table->pools = pools;
    table->managers = managers;
    table->pool_usage = pool_usage;
    table->pool_peak_usage = pool_peak_usage;
    table->pool_usage_after_cycle = pool_usage_after_cycle;
    table->memory_usage = memory_usage;
}
