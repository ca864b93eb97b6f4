#include "classloading/modules.h"
#include "tests/classloading/expectations.h"

TestSuite(unloading, .init = start, .timeout = 120);
TestSuite(metadata, .timeout = 120);

static uint64_t unloaded_after_a_cycle(void) {
    collect();
    return class_statistics().clds_unloaded;
}

static uint64_t count_of(DependencyOutcome outcome) { return class_statistics().dependencies[outcome]; }
static Class *class_in_new_loader(int root_index, Cld *parent) {
    return define_plain(new_loader(root_index, parent), "A", OBJECT);
}

Test(unloading, hazard_28_an_initiating_loader_keeps_its_sibling) {
    Cld *referrer = new_loader(0, boot_cld);
    Class *target = class_in_new_loader(1, boot_cld);
    cr_assert_eq(dictionary_add_initiated(referrer, target, NULL), target);
    set_root(1, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 0);
    cr_assert_str_eq(find_class(referrer, "A")->name->text, "A");
    set_root(0, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 2);
}

Test(unloading, a_dependency_holds_one_way_and_a_cycle_dies_together) {
    Class *one = class_in_new_loader(0, boot_cld), *other = class_in_new_loader(1, boot_cld);
    cld_record_dependency(one->cld, other);
    cld_record_dependency(other->cld, one);
    cld_record_dependency(new_loader(2, boot_cld), one);
    set_root(1, NULL_REF);
    set_root(2, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 1);
    set_root(0, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 3);
}

static void count_slot(Slot *slot, void *count) { ++*(size_t *)count; }
static size_t handle_count(Cld *cld) {
    size_t count = 0;
    handle_area_each(&cld->handles, count_slot, &count);
    return count;
}

Test(unloading, needless_dependencies_are_skipped) {
    Class *elder = class_in_new_loader(0, boot_cld), *sibling = class_in_new_loader(1, boot_cld);
    Class *own = class_in_new_loader(3, new_loader(2, elder->cld));
    Class *hidden = define_weak_hidden(4, own->cld, new_class_file(0, "H", OBJECT));
    size_t handles = handle_count(own->cld), bytes = class_statistics().metadata_used_bytes;
    cld_record_dependency(own->cld, object_type);
    cld_record_dependency(own->cld, own);
    cld_record_dependency(hidden->cld, own);
    cr_assert_eq(handle_count(own->cld), handles);
    cld_record_dependency(own->cld, elder);
    cld_record_dependency(hidden->cld, elder);
    cr_assert_eq(handle_count(own->cld), ++handles, "one for the parent serves all ancestors");
    cr_assert_eq(class_statistics().metadata_used_bytes, bytes);
    cld_record_dependency(own->cld, sibling);
    cld_record_dependency(own->cld, sibling);
    cr_assert_eq(handle_count(own->cld), handles + 1);
    const uint64_t expected[] = {[DEPENDENCY_RECORDED] = 1,
                                 [DEPENDENCY_SKIPPED_PERMANENT] = 1,
                                 [DEPENDENCY_SKIPPED_SAME] = 2,
                                 [DEPENDENCY_SKIPPED_ANCESTOR] = 2,
                                 [DEPENDENCY_SKIPPED_DUPLICATE] = 1};
    for (int outcome = 0; outcome < DEPENDENCY_OUTCOME_COUNT; outcome++)
        cr_assert_eq(count_of(outcome), expected[outcome]);
}

Test(unloading, a_weak_hidden_class_is_held_by_its_mirror_even_in_a_permanent_loader) {
    Cld *referrer = new_loader(0, boot_cld);
    define_weak_hidden(1, referrer, new_class_file(0, "Unused", OBJECT));
    cld_record_dependency(referrer, define_weak_hidden(1, referrer, new_class_file(0, "Own", OBJECT)));
    cld_record_dependency(referrer, define_weak_hidden(1, boot_cld, new_class_file(0, "Boot", OBJECT)));
    set_root(1, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 1);
    set_root(0, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 4);
}

Test(unloading, hazard_29_a_dependency_recorded_after_the_referrer_was_scanned_holds) {
    for (HoldPoint point = HOLD_AFTER_INIT_MARK; point <= HOLD_BEFORE_FREEING; point++) {
        Cld *referrer = new_loader(point, boot_cld);
        Class *target = class_in_new_loader(0, boot_cld);
        gc_run_until(point);
        cld_record_dependency(referrer, target);
        set_root(0, NULL_REF);
        gc_finish_cycle();
        cr_assert_eq(unloaded_after_a_cycle(), 0);
        cr_assert_eq(object_class_id(class_mirror(target)), classes.mirror);
    }
}

Test(metadata, a_dependency_is_recorded_with_the_heap_full, .disabled = SANITIZES_THREADS) {
    start_with(SIZE_MAX, (GcConfig){.max_bytes = 8 * MB, .worker_count = 1});
    Cld *referrer = new_loader(0, boot_cld);
    Class *target = class_in_new_loader(1, boot_cld);
    for (Ref node; !ref_is_null(node = new_node(0)); set_root(2, node)) put(node, LEFT, root(2));
    uint64_t allocated = gc_thread_allocated_bytes(&self->gc), chances = safepoint_chances;
    cld_record_dependency(referrer, target);
    cr_assert_eq(gc_thread_allocated_bytes(&self->gc), allocated);
    cr_assert_eq(safepoint_chances, chances);
    set_root(1, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 0);
}

enum { RACER_COUNT = 4, TARGET_COUNT = 200 };
static Cld *shared_referrer;
static Class *targets[TARGET_COUNT];

static void record_all(unsigned racer) {
    for (int i = 0; i < TARGET_COUNT; i++) {
        cld_record_dependency(shared_referrer, targets[i]);
        new_bytes(1000);
    }
}

Test(metadata, racing_threads_record_each_dependency_once) {
    start_with(SIZE_MAX, (GcConfig){.worker_count = 1, .stress = true, .verify = true});
    shared_referrer = new_loader(0, boot_cld);
    set_root(1, new_refs(TARGET_COUNT));
    for (int i = 0; i < TARGET_COUNT; i++) {
        targets[i] = class_in_new_loader(2, boot_cld);
        gc_store(array_slot(root(1), i), root(2));
    }
    host_run_threads(RACER_COUNT, record_all);
    set_root(1, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 0);
    cr_assert_eq(count_of(DEPENDENCY_RECORDED), TARGET_COUNT);
    cr_assert_eq(handle_count(shared_referrer), 1 + TARGET_COUNT);
}

static AtomicU32 definitions_won;

static void define_the_same_names(unsigned racer) {
    for (int i = 0; i < TARGET_COUNT; i++) {
        SCOPED_TEXT(name);
        text_printf(&name, "C%d", i);
        u32_add_acq_rel(&definitions_won, define_plain(shared_referrer, name.chars, OBJECT) != NULL);
        CHECK(find_class(shared_referrer, name.chars), "%s is not there after its race", name.chars);
    }
    text_free(&last_error.message);
    free_class_files();
}

Test(unloading, one_of_racing_definitions_wins) {
    shared_referrer = new_loader(0, boot_cld);
    host_run_threads(RACER_COUNT, define_the_same_names);
    cr_assert_eq(u32_load(&definitions_won), TARGET_COUNT);
}

Test(unloading, hazard_30_a_hidden_cld_is_a_root_only_while_it_is_defined) {
    Cld *cld = cld_begin_hidden_definition(boot_cld);
    cr_assert_eq(unloaded_after_a_cycle(), 0);
    cr_assert_null(define_bytes(cld, BYTES(0xca, 0xfe), true));
    cld_end_hidden_definition(cld);
    cr_assert_eq(unloaded_after_a_cycle(), 1);
}

static void count_cld(Cld *cld, void *count) { ++*(size_t *)count; }

Test(unloading, hazard_31_a_walk_neither_keeps_nor_meets_the_dead) {
    ClassId id = class_in_new_loader(0, boot_cld)->id;
    set_root(0, NULL_REF);
    size_t while_marking = 0, after_marking = 0;
    gc_run_until(HOLD_AFTER_MARK_ROOTS);
    cld_graph_each(count_cld, &while_marking);
    gc_run_until(HOLD_AFTER_FINAL_MARK);
    cld_graph_each(count_cld, &after_marking);
    cr_assert(while_marking == 2 && after_marking == 1);
    cr_assert_null(class_try_keep_alive(id));
    gc_finish_cycle();
    cr_assert_null(classes_by_id[id]);
}

static bool constrain(Cld *one, Cld *other) {
    SCOPED_SYMBOL descriptor = symbol_of("(I[LA;)V");
    SCOPED_SYMBOL disputed = constraints_add_for_descriptor(descriptor, one, other);
    return !disputed;
}

Test(unloading, constraints_are_transitive_and_bind_later_loads) {
    Cld *loaders[4];
    for (int i = 0; i < 4; i++) loaders[i] = new_loader(i, boot_cld);
    cr_assert(constrain(loaders[0], loaders[1]) && constrain(loaders[2], loaders[3]) &&
              constrain(loaders[1], loaders[2]));
    Class *agreed = define_plain(loaders[0], "A", OBJECT), *other = class_in_new_loader(4, boot_cld);
    ASSERT_FAILS(define_plain(loaders[3], "A", OBJECT), LOAD_LINKAGE, "loader constraint violation");
    ASSERT_FAILS(dictionary_add_initiated(loaders[2], other, &last_error), LOAD_LINKAGE, "wants to load class A");
    cr_assert(!constrain(loaders[1], other->cld));
    cr_assert_eq(dictionary_add_initiated(loaders[3], agreed, NULL), agreed);
}

Test(unloading, hazard_32_constraints_and_module_links_forget_the_dead) {
    Cld *one = new_loader(0, boot_cld), *other = new_loader(1, boot_cld),
        *doomed = class_in_new_loader(2, boot_cld)->cld;
    cr_assert(constrain(one, doomed) && constrain(other, doomed));
    Module *reader = module_define(one, &(ModuleFacts){.name = "reader"}, NULL);
    module_add_reads(reader, cld_unnamed_module(doomed));
    package_export(object_type->package, cld_unnamed_module(doomed));
    set_root(2, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 1);
    cr_assert(!reader->reads.members.count && !object_type->package->exported_to.members.count);
    cr_assert(define_plain(one, "A", OBJECT));
    ASSERT_FAILS(define_plain(other, "A", OBJECT), LOAD_LINKAGE, "loader constraint violation");
    set_root(0, NULL_REF);
    collect();
    cr_assert_eq(class_statistics().constraint_count, 0);
}

Test(unloading, a_pinned_cld_dies_but_waits_for_safepoints_that_each_free_a_few) {
    enum { COUNT = 200 };
    Class *pinned[COUNT];
    for (int i = 0; i < COUNT; i++) cld_pin((pinned[i] = class_in_new_loader(0, boot_cld))->cld);
    set_root(0, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), COUNT);
    cr_assert_eq(unloading_purge_deferred().freed_count, 0);
    for (int i = 0; i < COUNT; i++) {
        cr_assert(class_id_is_dead(pinned[i]->id) && symbol_is(pinned[i]->name, "A"));
        cld_unpin(pinned[i]->cld);
    }
    DeferredPurge first = unloading_purge_deferred();
    cr_assert(first.freed_count && first.waiting_count && first.freed_count + first.waiting_count == COUNT);
    while (unloading_has_deferred()) cr_assert_gt(unloading_purge_deferred().freed_count, 0);
    cr_assert_eq(class_statistics().clds_freed, COUNT);
}

Test(unloading, a_safepoint_leaves_a_large_cld_to_be_freed_concurrently) {
    Cld *large = class_in_new_loader(0, boot_cld)->cld;
    cld_allocate(large, MB);
    cld_pin(large);
    set_root(0, NULL_REF);
    cr_assert_eq(unloaded_after_a_cycle(), 1);
    cld_unpin(large);
    cr_assert_eq(unloading_purge_deferred().waiting_count, 1);
    cr_assert_eq(unloading_purge_all_deferred(), 1);
}

static Class *define_numbered(Cld *loader, int number) {
    SCOPED_TEXT(name);
    text_printf(&name, "p%d/C%d", number, number);
    return define(loader, add_method(new_class_file(ACC_PUBLIC, name.chars, OBJECT), ACC_PUBLIC, "hashCode", "()I"));
}

Test(unloading, hazard_33_dead_loaders_leave_nothing_behind, .disabled = SANITIZES_THREADS) {
    ClassStatistics before = class_statistics();
    ClassId highest_id = 0;
    for (int number = 0; number < 5000; number++) {
        Cld *loader = new_loader(0, boot_cld);
        ClassId id = array_of(define_numbered(loader, number))->id;
        highest_id = MAX(highest_id, id);
        cld_adopt_symbol(loader, symbol_of("adopted"));
        module_define(loader, &(ModuleFacts){.name = "module", .version = "1", .location = "here"}, NULL);
        constrain(loader, boot_cld);
        if (number % 500 == 0) collect();
    }
    set_root(0, NULL_REF);
    collect();
    ClassStatistics after = class_statistics();
    cr_assert(after.classes_unloaded == 5000 && after.clds_freed == 5000);
    cr_assert_eq(after.symbol_count, before.symbol_count);
    cr_assert_eq(after.constraint_count, 0);
    cr_assert_eq(after.metadata_reserved_bytes, before.metadata_reserved_bytes);
    cr_assert_lt(highest_id, 1100);
}

Test(unloading, growing_metadata_asks_for_a_cycle) {
    Cld *loader = new_loader(0, boot_cld);
    new_loader(1, boot_cld);
    set_root(1, NULL_REF);
    cld_allocate(loader, 16 * MB);
    define_numbered(loader, 0);
    while (!class_statistics().clds_freed) safepoint(); // Or the test times out.
    cr_assert_eq(class_statistics().clds_freed, 1);
}

Test(metadata, the_limit_refuses_a_class_until_others_have_gone) {
    start_with(MB, (GcConfig){.worker_count = 1});
    Cld *loader = new_loader(0, boot_cld);
    int count = 0;
    while (define_numbered(loader, count)) count++;
    cr_assert_eq(last_error.status, LOAD_OUT_OF_METADATA);
    cr_assert(count > 100 && class_statistics().metadata_peak_bytes < MB + 64 * KB);
    loader = new_loader(0, boot_cld);
    collect();
    cr_assert(define_numbered(loader, 0));
}

Test(metadata, with_every_class_id_in_use_a_class_is_refused_until_another_has_gone, .disabled = SANITIZES_THREADS) {
    start();
    Class *doomed = class_in_new_loader(0, boot_cld), *kept = class_in_new_loader(1, boot_cld);
    ClassId last_id = NO_CLASS_ID, freed_id = doomed->id;
    for (ClassId id; (id = shape_register((Shape){0})) != NO_CLASS_ID;) last_id = id;
    cr_assert_eq(last_id, MAX_CLASS_IDS - 1);
    size_t used_bytes = class_statistics().metadata_used_bytes;
    ASSERT_FAILS(define_plain(kept->cld, "B", OBJECT), LOAD_OUT_OF_METADATA, "class ids");
    ASSERT_FAILS(class_new_array(kept, &last_error), LOAD_OUT_OF_METADATA, "class ids");
    cr_assert_eq(class_statistics().metadata_used_bytes, used_bytes);
    set_root(0, NULL_REF);
    collect();
    cr_assert_eq(define_plain(kept->cld, "B", OBJECT)->id, freed_id);
}
