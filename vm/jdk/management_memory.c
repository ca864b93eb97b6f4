// The beans of memory pools and their managers. They have the names that Shenandoah's have, which monitoring tools
// know how to read: one collector counts cycles, and another the pauses within them.
//
// Invariant: there is one bean for each pool and each manager, made on first use and kept for ever.
#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "gc/gc.h"
#include "support/clock.h"
#include "vm/jdk/management.h"
#include "vm/jdk/results.h"
#include "vm/runtime/call.h"
#include "vm/runtime/initialization.h"
#include "vm/runtime/loading.h"
#include "vm/runtime/strings.h"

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
    [CYCLE_COLLECTOR] = {CYCLE_COLLECTOR_NAME, HEAP_POOL},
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
    size_t initial, used, committed, max, peak_used;
} Usage;

static Usage heap_figures(GcUsage heap) {
    return (Usage){heap.initial_bytes, heap.used_bytes, heap.committed_bytes, heap.max_bytes, heap.peak_used_bytes};
}

static Usage usage_of(BeanId pool) {
    if (pool == HEAP_POOL) return heap_figures(gc_usage());
    if (pool == CODE_POOL) {
        CodeCacheUsage code = code_cache_usage();
        return (Usage){0, code.used_bytes, code.peak_used_bytes, code.size_bytes, code.peak_used_bytes};
    }
    ClassStatistics classes = class_statistics();
    return (Usage){0, classes.metadata_used_bytes, classes.metadata_reserved_bytes, classes.metadata_max_bytes,
                   classes.metadata_peak_bytes};
}

// The constructor insists that used <= committed <= max. A peak may exceed what is committed now, and the metadata of
// classes that are already loaded may pass its limit.
static jobject usage_object(JavaThread *thread, Usage usage) {
    size_t committed = MAX(usage.committed, usage.used), max = MAX(usage.max, committed);
    Handle result = result_new(thread, KNOWN(thread, MemoryUsage));
    if (handle_is_null(result)) return NULL;
    CALL(thread, known.MemoryUsage_new, handle_value(result), {usage.initial}, {usage.used}, {committed}, {max});
    return has_exception(thread) ? NULL : to_jni(thread, deref(result));
}

// The pools keep their peaks since the start. After a reset, until a pool passes that again, the peak is the most that
// a query has seen.
static AtomicWord peak_at_reset[POOL_COUNT], peak_seen[POOL_COUNT];

static Usage sampled_usage(BeanId pool) {
    Usage usage = usage_of(pool);
    size_t known_peak = usage.peak_used > word_load(&peak_at_reset[pool]) ? usage.peak_used : usage.used;
    size_t seen = word_load(&peak_seen[pool]);
    while (seen < known_peak && !word_try_cas_acq_rel(&peak_seen[pool], seen, known_peak))
        seen = word_load(&peak_seen[pool]);
    usage.peak_used = MAX(seen, known_peak);
    return usage;
}

void pool_bean_reset_peak(Ref bean) {
    BeanId pool = id_of(bean);
    word_store(&peak_at_reset[pool], usage_of(pool).peak_used);
    word_store(&peak_seen[pool], 0);
}

static jobject pool_usage(JNIEnv *env, jobject pool) {
    VM_ENTRY(env);
    return usage_object(thread, sampled_usage(id_of(from_jni(pool))));
}

static jobject pool_peak_usage(JNIEnv *env, jobject pool) {
    VM_ENTRY(env);
    Usage usage = sampled_usage(id_of(from_jni(pool)));
    usage.used = usage.peak_used;
    return usage_object(thread, usage);
}

static jobject pool_usage_after_cycle(JNIEnv *env, jobject pool) {
    VM_ENTRY(env);
    if (id_of(from_jni(pool)) != HEAP_POOL) return NULL;
    GcCycle cycle = gc_last_cycle();
    GcUsage now = gc_usage(), before_any = {.initial_bytes = now.initial_bytes, .max_bytes = now.max_bytes};
    return usage_object(thread, heap_figures(cycle.number ? cycle.after : before_any));
}

Pool pool_of_bean(Ref bean) { return id_of(bean); }

jobject pool_usage_after(JavaThread *thread, Pool pool, const GcCycle *cycle, size_t *used_bytes) {
    Usage usage = pool == HEAP_POOL ? heap_figures(cycle->after) : usage_of(pool);
    *used_bytes = usage.used;
    return usage_object(thread, usage);
}

static jobject memory_usage(JNIEnv *env, jboolean of_heap) {
    VM_ENTRY(env);
    if (of_heap) return usage_object(thread, sampled_usage(HEAP_POOL));
    Usage code = sampled_usage(CODE_POOL), sum = sampled_usage(METADATA_POOL);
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

bool collector_bean_counts_cycles(Ref bean) { return id_of(bean) == CYCLE_COLLECTOR; }
Ref cycle_collector_bean(JavaThread *thread) { return bean_of(thread, CYCLE_COLLECTOR); }

void store_pool_usages(JavaThread *thread, jobjectArray usages, GcUsage heap) {
    for (BeanId pool = 0; pool < POOL_COUNT && !has_exception(thread); pool++) {
        jobject usage = usage_object(thread, pool == HEAP_POOL ? heap_figures(heap) : (Usage){0});
        array_set(from_jni(usages), pool, from_jni(usage));
    }
}

void management_install_memory(ManagementTable *table) {
    table->pools = pools;
    table->managers = managers;
    table->pool_usage = pool_usage;
    table->pool_peak_usage = pool_peak_usage;
    table->pool_usage_after_cycle = pool_usage_after_cycle;
    table->memory_usage = memory_usage;
}
