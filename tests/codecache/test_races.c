// Entering, binding and throwing, against unlinking and purging.
#include "tests/codecache/host.h"

#include "classloading/cld_graph.h"
#include "codecache/direct_closure.h"
#include "codecache/exception_cache.h"
#include "codecache/inline_cache.h"
#include "gc/handles.h"
#include "tests/support/interleaving.h"

#include <criterion/criterion.h>
#include <unistd.h>

TestSuite(races, .init = host_start_for_calls, .timeout = 120);

enum { CALL_END = 5 };

// It embeds roots 0 and 1, and has one call, with an inline cache and a catch of `base`.
static NMethod *install_caller(Method *method) {
    Draft draft = draft_of(method);
    draft_add_inline_cache(&draft, (CallTarget){base, resolved});
    draft_add_site(&draft, &(SiteDraft){SITE_CALL, CALL_END, .scope = &(Scope){.method = method},
                                        .catches = &(Catch){base, true}, .catch_count = 1});
    return install(&draft, 2);
}

static Class *new_subclass(void) {
    Class *class = new_class();
    class->super = base;
    return class;
}

static bool catches(NMethod *nmethod, const Class *thrown) {
    const uint8_t *landing = NULL;
    return exception_cache_find_catch(nmethod, nmethod->details->code + CALL_END, thrown, &landing) == 0;
}

static NMethod *raced;
static bool is_let_in;

static void arm_one(bool is_dying) {
    set_root(0, new_box(1));
    set_root(1, new_box(2));
    raced = install_caller(new_method(base));
    if (is_dying) set_root(1, NULL_REF);
    gc_run_until(HOLD_BEFORE_UNLOADING);
}

// As a prologue does.
static void enter(void) {
    is_let_in = !is_armed(raced) || nmethod_heal(raced);
    if (is_let_in) cr_assert_eq(embedded_address(raced, 1), ref_address(root(1)));
    // One that is refused may have frames in it.
    cr_assert_eq(embedded_address(raced, 0), ref_address(root(0)));
}

static void unlink_it(void) { heal_batch_direct(&raced, 1); }

static void race_for_the_verdict(void (*operation)(void), void (*intruder)(void)) {
    for (int is_dying = 0; is_dying < 2; is_dying++) {
        EACH_ORDER(order) {
            arm_one(is_dying);
            play(&order, operation, intruder);
            cr_assert(is_let_in == !is_dying && nmethod_is_invalid(raced) == is_dying);
            gc_finish_cycle();
        }
    }
}

Test(races, hazards_35_and_37_a_thread_that_overtakes_unlinking_meets_no_half_healed_code) {
    race_for_the_verdict(unlink_it, enter);
}

Test(races, hazard_37_a_thread_that_unlinking_overtakes_shares_its_verdict) { race_for_the_verdict(enter, unlink_it); }

static void invalidate_it(void) { nmethod_invalidate(raced, "test"); }

Test(races, hazard_37_disarming_never_revives_invalid_code) {
    EACH_ORDER(order) {
        arm_one(false);
        play(&order, unlink_it, invalidate_it);
        cr_assert(nmethod_is_invalid(raced));
        gc_finish_cycle();
    }
}

static Class *living, *dying;

// Unlinking has yet to clean the caches.
static void name_a_dying_class(void) {
    set_root(0, new_box(1));
    set_root(1, root(0));
    raced = install_caller(new_method(base));
    living = new_subclass();
    dying = new_subclass();
    inline_cache_update(raced->details->inline_caches, dying, resolved);
    catches(raced, dying);
    kill_class(dying);
    gc_run_until(HOLD_BEFORE_UNLOADING);
}

static void bind_and_throw(void) {
    inline_cache_update(raced->details->inline_caches, living, resolved);
    cr_assert(catches(raced, living));
}

static void clean_caches(void) {
    inline_caches_clean(raced);
    exception_cache_clean(raced);
}

// A record or an entry that was retired twice would be freed twice, and one that was lost would leak.
static void race_for_the_caches(void (*operation)(void), void (*intruder)(void)) {
    EACH_ORDER(order) {
        name_a_dying_class();
        play(&order, operation, intruder);
        const CacheRecord *record = pointer_load(raced->details->inline_caches->word);
        cr_assert_neq(record->class_id, dying->id);
        cr_assert_not(catches(raced, &(Class){.id = dying->id, .cld = base->cld}), "the dead entry is linked");
        gc_finish_cycle();
        code_cache_update_inline_caches();
    }
}

Test(races, hazards_38_and_40_a_thread_that_cleaning_overtakes_links_nothing_dead) {
    race_for_the_caches(bind_and_throw, clean_caches);
}

Test(races, hazards_38_and_40_cleaning_that_a_thread_overtakes_leaves_nothing_dead) {
    race_for_the_caches(clean_caches, bind_and_throw);
}

static Method *published;
static int osr_bci;

static void install_published(void) {
    Draft draft = draft_of(published);
    draft.osr_bci = osr_bci;
    install(&draft, 0);
}

static void expect_whole(const NMethod *nmethod) { CHECK(nmethod->details->method == published, "it is not whole"); }
static void read_by_method(void) { expect_whole(pointer_load_acquire(&published->nmethod)); }
static void read_by_entry(void) { expect_whole(nmethod_at(pointer_load_acquire(&published->entry))); }
static void read_by_loop(void) { expect_whole(nmethod_find_osr(published, osr_bci)); }

Test(races, installing_publishes_an_nmethod_by_each_route) {
    void (*const readers[])(void) = {read_by_method, read_by_entry, read_by_loop};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        published = new_method(base);
        osr_bci = readers[i] == read_by_loop ? 0 : NO_OSR_BCI;
        publish_then_read(install_published, readers[i]);
    }
}

static void heal_it(void) { nmethod_heal(raced); }

static void return_into_it(void) {
    CHECK(!nmethod_heal(raced) && *(uintptr_t *)(embedded_address(raced, 0) + HEADER_BYTES) == 1,
          "its oop is not whole");
}

Test(races, healing_publishes_the_copies_even_of_dying_code) {
    set_root(0, new_box(1));
    set_root(1, new_box(2));
    raced = install_caller(new_method(base));
    strong_handle_new(root(0));
    set_root(0, NULL_REF);
    set_root(1, NULL_REF);
    gc_run_until(HOLD_BEFORE_UNLOADING);
    publish_then_read(heal_it, return_into_it);
}

// What follows leaves the order to the system. Thread 0 compiles, loads classes and drops them; the others call.
enum { METHOD_COUNT = 16, CLASS_COUNT = 3, ROUNDS = 60 };
static Method *methods[METHOD_COUNT];
static Slot *boxes; // They last: a frame of this host keeps no constant, so a dead one would be dropped under it.
static AtomicU32 class_ids[CLASS_COUNT], is_over, call_count;

static void call(size_t index, const Class *receiver) {
    NMethod *nmethod = pointer_load_acquire(&methods[index]->nmethod);
    if (!nmethod || !nmethod_heal(nmethod)) return;
    inline_cache_update(nmethod->details->inline_caches, receiver, resolved);
    CHECK(catches(nmethod, receiver), "the catch misses class %u", receiver->id);
    self->frame = nmethod;
    mutator_unblock(mutator_block(&self->gc.mutator));
    Ref box = gc_load(nmethod_oop(nmethod, 0));
    CHECK(ref_address(box) == embedded_address(nmethod, 0) && box_value(box) == index, "method %zu has a bad oop",
          index);
    self->frame = NULL;
    u32_add_acq_rel(&call_count, 1);
}

static void compile_and_unload(size_t round) {
    for (size_t i = 0; i < METHOD_COUNT; i++) {
        if (pointer_load_acquire(&methods[i]->nmethod)) continue;
        set_root(0, gc_load(array_slot(gc_load(boxes), i)));
        set_root(1, i % 2 ? new_box(0) : root(0)); // So every second nmethod dies in the next cycle.
        install_caller(methods[i]);
    }
    nmethod_invalidate(pointer_load_acquire(&methods[0]->nmethod), "test");
    ClassId replaced = u32_exchange_acq_rel(&class_ids[round % CLASS_COUNT], new_subclass()->id);
    if (replaced) kill_class(classes_by_id[replaced]);
    gc_request(GC_CAUSE_EXPLICIT);
    world_stop();
    code_cache_update_inline_caches();
    code_cache_mark_nmethods();
    world_resume();
    host_sweep();
}

static void compile_or_call(unsigned thread) {
    if (thread == 0) {
        for (size_t round = 0; round < ROUNDS || !u32_load(&call_count); round++) {
            uint64_t cycle = gc_usage().cycle_count;
            compile_and_unload(round);
            await_cycle_after(cycle);
        }
        u32_store(&is_over, true);
        return;
    }
    for (size_t turn = 0; !u32_load(&is_over); turn++) {
        Class *receiver = class_try_keep_alive(u32_load_acquire(&class_ids[turn % CLASS_COUNT]));
        if (receiver) call(turn % METHOD_COUNT, receiver);
        mutator_poll(&self->gc.mutator);
        if (turn % METHOD_COUNT == 0) usleep(100);
    }
}

Test(races, threads_enter_bind_and_throw_while_code_and_classes_come_and_go) {
    for (size_t i = 0; i < METHOD_COUNT; i++) methods[i] = new_method(base);
    boxes = strong_handle_new(new_list(METHOD_COUNT));
    for (size_t i = 0; i < METHOD_COUNT; i++) {
        Ref box = new_box(i);
        gc_store(array_slot(gc_load(boxes), i), box);
    }
    host_run_threads(3, compile_or_call);
    cr_assert_gt(u32_load(&counts.freed), ROUNDS);
}
