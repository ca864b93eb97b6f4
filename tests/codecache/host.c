#include "tests/codecache/host.h"

#include "codecache/host.h"
#include "codecache/inline_cache.h"
#include "gc/host.h"
#include "tests/support/recorded.h"

#include <string.h>

enum { BOX_BYTES = 16, CLASS_LIMIT = 1024 };

__thread HostThread *self;
HostCounts counts;
Class *base;
Method *resolved;

static Class *classes[CLASS_LIMIT];
Class **classes_by_id = classes;
static ClassId box_id, list_id;
static Symbol *any_name;

bool class_is_subtype_slow(const Class *class, const Class *of) {
    while (class && class != of) class = class->super;
    return class != NULL;
}

void gc_host_visit_thread(GcThread *thread, RootVisitor *visitor) {
    HostThread *host = CONTAINER_OF(thread, HostThread, gc);
    for (size_t i = 0; i < ROOT_COUNT; i++) visitor->visit_root(visitor, &host->roots[i]);
    if (!host->frame) return;
    sweeper_note_frame(host->frame);
    nmethod_heal(host->frame);
}

void gc_host_pause(const char *name, void (*operation)(void *context), void *context) {
    world_stop();
    u32_add_acq_rel(&counts.pauses, 1);
    operation(context);
    world_resume();
}

void gc_host_unload_classes(void) {
    code_cache_unlink(true);
    handshake_all(NULL, NULL);
    code_cache_purge();
    code_cache_purge_exception_caches();
}

static const char idle_entry;
const void *codecache_host_idle_entry(void) { return &idle_entry; }
void gc_host_cycle_starting(void) {}
void gc_host_arm_code(CodeScope scope) { code_cache_arm(scope); }
void gc_host_heal_code(void) { code_cache_heal(); }
void gc_host_clean_weak_tables(void) {}
void gc_host_cycle_ended(int64_t soft_clock_ms) {}
void gc_host_print_thread_name(Text *text, GcThread *thread) { text_printf(text, "main"); }
const char *gc_host_class_name(ClassId id) { return id == box_id ? "Box" : "Other"; }
void gc_host_visit_young_code_slots(void (*visit)(Slot *slot, void *context), void *context) {
    code_cache_visit_young_oops(visit, context);
}

void gc_host_visit_code_slots(void (*visit)(Slot *slot, void *context), void *context) {
    code_cache_visit_oops(visit, context);
}

const void *codecache_host_interpreter_entry(void) { return "the interpreter"; }
void codecache_host_invalidated(NMethod *nmethod, const char *reason) { u32_add_acq_rel(&counts.invalidated, 1); }
void codecache_host_freeing(NMethod *nmethod) { u32_add_acq_rel(&counts.freed, 1); }
void codecache_host_freed(void) {}
void codecache_host_cleanup_wanted(void) { u32_add_acq_rel(&counts.cleanups_wanted, 1); }
void codecache_host_sweep_wanted(void) { u32_add_acq_rel(&counts.sweeps_wanted, 1); }

void host_attach(void) {
    self = NEW(HostThread);
    gc_thread_attach(&self->gc);
}

void host_detach(void) {
    gc_thread_detach(&self->gc);
    free(self);
}

void host_start(size_t cache_bytes, bool direct_closure) {
    GcConfig config = {
        .max_bytes = 64 * MB, .initial_bytes = 48 * MB, .worker_count = 2, .verify = true, .evacuates_all = true};
    const char *error = gc_initialize(&config);
    if (!error) error = code_cache_initialize(cache_bytes, direct_closure);
    CHECK(!error, "%s", error);
    record_test_if_asked();
    box_id = shape_register((Shape){SHAPE_PLAIN, .size_bytes = BOX_BYTES});
    list_id = shape_register((Shape){SHAPE_REF_ARRAY, .element_shift = 2});
    any_name = memory_allocate(sizeof(Symbol) + 1);
    host_attach();
    gc_start();
}

void host_start_for_calls(void) {
    host_start(MB, true);
    inline_cache_stubs = (CacheStubs){"miss", "vtable", "itable"};
    base = new_class();
    resolved = new_method(base);
}

static void note_frame(Mutator *mutator, void *context) {
    HostThread *host = CONTAINER_OF(mutator, HostThread, gc.mutator);
    if (host->frame) sweeper_note_frame(host->frame);
}

uint64_t host_sweep(void) {
    uint64_t sweep = sweeper_begin();
    handshake_all(note_frame, NULL);
    sweeper_finish(sweep);
    return sweep;
}

Ref new_box(uintptr_t value) {
    Ref box = gc_allocate(&self->gc, box_id, BOX_BYTES);
    *(uintptr_t *)ref_data(box, HEADER_BYTES) = value;
    return box;
}

Ref new_list(int32_t length) { return gc_allocate_array(&self->gc, list_id, length); }

Class *new_class(void) {
    Class *class = NEW(Class);
    class->cld = NEW(Cld);
    handle_area_open(&class->cld->handles);
    class->id = shape_register((Shape){SHAPE_PLAIN, .size_bytes = BOX_BYTES});
    CHECK(class->id < CLASS_LIMIT, "the host has no room for class %u", class->id);
    class->depth = DISPLAY_SIZE;
    return classes[class->id] = class;
}

// They stay reachable, as a class's methods do.
Method *new_method(Class *holder) {
    static Arena methods;
    Method *method = ARENA_NEW(&methods, Method);
    method->holder = holder;
    method->name = any_name;
    return method;
}

Draft draft_of(Method *method) { return (Draft){.method = method, .osr_bci = NO_OSR_BCI, .frame_bytes = 8}; }

NMethod *install(Draft *draft, size_t oop_count) {
    NMethod *nmethod = nmethod_try_create(draft, CODE_BYTES, oop_count);
    draft_free(draft);
    if (!nmethod) return NULL;
    for (size_t i = 0; i < oop_count; i++) code_root_store(nmethod_oop(nmethod, i), root((int)i));
    nmethod_publish(nmethod);
    return nmethod;
}

NMethod *install_plain(size_t oop_count) {
    Draft draft = draft_of(new_method(NULL));
    return install(&draft, oop_count);
}
