// Defining, looking up, recording dependencies and walking, against unloading.
#include "classloading/link/hierarchy.h"
#include "classloading/modules.h"
#include "classloading/verify/slot_maps.h"
#include "tests/classloading/expectations.h"
#include "tests/support/interleaving.h"

#include <unistd.h>

TestSuite(publication, .init = start, .timeout = 60);
TestSuite(races, .timeout = 120);

static Cld *shared_loader;
static Slot *shared_object;

static void read_cld(Cld *cld, void *count) {
    CHECK(cld->number && cld->name->length, "a CLD is not whole");
    ++*(size_t *)count;
}

static size_t walk_the_graph(void) {
    size_t count = 0;
    cld_graph_each(read_cld, &count);
    return count;
}

// A permanent one, since any other is also published by its unrooting.
static void create_cld(void) {
    cld_create_for_loader(
        &(LoaderFacts){.loader = gc_load(shared_object), .parent = boot_cld, .name = "'late'", .is_permanent = true});
}

static void find_by_loader(void) {
    CHECK(cld_of_loader(gc_load(shared_object))->parent == boot_cld, "it is not whole");
}
static void find_by_walking(void) { CHECK(walk_the_graph() == 2, "the walk misses it"); }

static void make_loader_without_cld(void) {
    shared_object = strong_handle_new(gc_allocate(&self->gc, classes.loader, LOADER_BYTES));
}

Test(publication, a_loader_publishes_its_cld) {
    make_loader_without_cld();
    publish_then_read(create_cld, find_by_loader);
}

Test(publication, the_graph_publishes_a_cld) {
    make_loader_without_cld();
    publish_then_read(create_cld, find_by_walking);
}

static void define_one(void) {
    define_plain(shared_loader, "A", OBJECT);
    free_class_files();
}

static void read_class(Class *class, void *count) {
    CHECK(class->name->length && !ref_is_null(class_mirror(class)), "a class is not whole");
    ++*(size_t *)count;
}

static void walk_to_it(void) {
    size_t count = 0;
    cld_each_class(shared_loader, read_class, &count);
    CHECK(count == 1, "the walk meets %zu classes", count);
}

Test(publication, a_cld_publishes_its_classes) {
    shared_loader = new_loader(0, boot_cld);
    publish_then_read(define_one, walk_to_it);
}

static void read_slot_map(void) {
    CHECK(method_slot_map(method_of(object_type, "hashCode"), 0).stack_depth == 0, "the map is not whole");
}

Test(publication, a_method_publishes_its_slot_maps) { publish_then_read(read_slot_map, read_slot_map); }

static Cld *removed;

static void remove_dead(void) { removed = cld_graph_remove_dead(); }
static void add_living(void) { new_loader(1, boot_cld); }

Test(publication, hazard_31_a_cld_that_is_added_as_the_dead_are_removed_stays_in_the_graph) {
    EACH_ORDER(order) {
        Cld *dead = new_loader(1, boot_cld);
        set_root(1, NULL_REF);
        gc_run_until(HOLD_BEFORE_UNLOADING);
        play(&order, remove_dead, add_living);
        cr_assert_eq(removed, dead);
        cr_assert_eq(walk_the_graph(), 2);
        gc_finish_cycle();
        cld_free(dead);
        set_root(1, NULL_REF);
        collect();
    }
}

enum { THREAD_COUNT = 3, ROUNDS = 150, ROUNDS_PER_CYCLE = 10 };
static Slot *offered[THREAD_COUNT]; // Each thread's latest loader.
static AtomicU32 borrowed_count;

static void search_the_hierarchy(Class *class) {
    LOCKED_SCOPE(&hierarchy_lock);
    CHECK(hierarchy_only_target_locked(class, method_of(object_type, "hashCode")), "no target under %s",
          class->name->text);
}

// Leaves a loader in root 0, which alone keeps the class that it has borrowed from another thread's.
static Class *borrow(unsigned lender) {
    Cld *own = new_loader(0, boot_cld);
    Ref loader = gc_load(offered[lender]);
    if (ref_is_null(loader)) return NULL;
    Class *lent = find_class(cld_of_loader(loader), "Lent");
    SCOPED_SYMBOL descriptor = symbol_of("(LLent;)V");
    CHECK(!constraints_add_for_descriptor(descriptor, own, lent->cld), "the loaders disagree");
    CHECK(dictionary_add_initiated(own, lent, NULL) == lent, "the name is taken");
    module_add_reads(module_define(own, &(ModuleFacts){.name = "reader"}, NULL), cld_unnamed_module(lent->cld));
    array_of(define_plain(own, "Heir", "Lent"));
    define_weak_hidden(2, own, new_class_file(0, "Hidden", "Lent"));
    u32_add_acq_rel(&borrowed_count, 1);
    return lent;
}

static void rest_for_a_cycle(unsigned more_us) {
    await_cycle_after(gc_usage().cycle_count);
    BLOCKED_SCOPE(&self->gc.mutator);
    usleep(more_us);
}

static void lend_and_borrow(unsigned thread) {
    for (unsigned round = 1; round <= ROUNDS; round++) {
        // Each starts again in another phase. Left to run, they would pile up more than any cycle could unload.
        if (round % ROUNDS_PER_CYCLE == 0) rest_for_a_cycle(round * (thread + 1) * 37 % 3000);
        define_plain(new_loader(1, boot_cld), "Lent", OBJECT);
        gc_store(offered[thread], root(1));
        Class *lent = borrow((thread + 1) % THREAD_COUNT);
        size_t count = 0;
        cld_graph_each_class(read_class, &count);
        walk_the_graph();
        safepoint();
        if (lent) search_the_hierarchy(lent);
    }
    free_class_files();
}

Test(races, threads_define_and_borrow_classes_while_loaders_unload) {
    start_with(SIZE_MAX, (GcConfig){.worker_count = 2, .stress = true, .verify = true});
    for (int i = 0; i < THREAD_COUNT; i++) offered[i] = strong_handle_new(NULL_REF);
    host_run_threads(THREAD_COUNT, lend_and_borrow);
    for (int i = 0; i < THREAD_COUNT; i++) strong_handle_release(offered[i]);
    collect();
    ClassStatistics statistics = class_statistics();
    cr_assert_eq(statistics.clds_freed, statistics.clds_created - 1);
    cr_assert_eq(statistics.constraint_count, 0);
    cr_assert_gt(u32_load(&borrowed_count), 0);
}
