#include "tests/codecache/host.h"

#include "codecache/exception_cache.h"
#include "codecache/inline_cache.h"
#include "logging/config.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

TestSuite(caches, .init = host_start_for_calls, .timeout = 60);

static InlineCache *new_caches(size_t count) {
    Draft draft = draft_of(new_method(base));
    for (size_t i = 0; i < count; i++) draft_add_inline_cache(&draft, (CallTarget){base, resolved});
    return install(&draft, 0)->details->inline_caches;
}

static const CacheRecord *record_of(const InlineCache *cache) { return pointer_load(cache->word); }

Test(caches, a_site_goes_from_clean_to_monomorphic_to_megamorphic) {
    InlineCache *cache = new_caches(1);
    Class *first = new_class(), *second = new_class();
    Method *target = new_method(first);
    cr_assert(record_of(cache)->entry == inline_cache_stubs.miss && record_of(cache)->class_id == NO_CLASS_ID);
    inline_cache_update(cache, first, target);
    inline_cache_update(cache, first, target);
    cr_assert(record_of(cache)->class_id == first->id && record_of(cache)->method == target);
    inline_cache_update(cache, second, new_method(second));
    cr_assert_eq(record_of(cache)->entry, inline_cache_stubs.vtable_dispatch);
    cr_assert(record_of(cache)->class_id == NO_CLASS_ID && record_of(cache)->method == resolved);
}

Test(caches, hazard_39_only_sites_that_name_a_dead_class_are_cleaned) {
    InlineCache *caches = new_caches(3);
    Class *dying = new_class(), *living = new_class();
    inline_cache_update(&caches[0], dying, resolved);
    inline_cache_update(&caches[1], living, resolved);
    inline_cache_update(&caches[2], dying, resolved);
    inline_cache_update(&caches[2], living, resolved);
    const CacheRecord *monomorphic = record_of(&caches[1]), *megamorphic = record_of(&caches[2]);
    kill_class(dying);
    collect();
    cr_assert_eq(record_of(&caches[0]), &caches[0].clean);
    cr_assert_eq(record_of(&caches[1]), monomorphic);
    cr_assert_eq(record_of(&caches[2]), megamorphic);
}

Test(caches, hazard_38_a_site_bound_during_unloading_reaches_no_dying_code) {
    InlineCache *cache = new_caches(1);
    set_root(0, new_box(1));
    NMethod *dying = install_plain(1);
    const void *dying_code = dying->details->code;
    set_root(0, NULL_REF);
    gc_run_until(HOLD_BEFORE_UNLOADING);
    inline_cache_update(cache, base, dying->details->method);
    cr_assert_eq(pointer_load(&record_of(cache)->method->entry), dying_code);
    gc_finish_cycle();
    cr_assert_neq(pointer_load(&record_of(cache)->method->entry), dying_code);
}

Test(caches, replaced_records_are_freed_at_safepoints_within_a_budget, .init = cr_redirect_stdout) {
    enum { COUNT = 200 };
    InlineCache *caches = new_caches(COUNT);
    Class *other = new_class();
    for (size_t i = 0; i < COUNT; i++) {
        inline_cache_update(&caches[i], base, resolved);
        inline_cache_update(&caches[i], other, resolved);
    }
    cr_assert_eq(u32_load(&counts.cleanups_wanted), 1);
    gc_run_until(HOLD_BEFORE_UNLOADING);
    cr_assert(log_configure("-Xlog:safepointcleanup=debug::none"));
    code_cache_update_inline_caches();
    gc_finish_cycle();
    code_cache_update_inline_caches();
    code_cache_update_inline_caches();
    log_flush();
    cr_assert_stdout_eq_str("updating inline caches: 0 transitions finished, 200 pending\n"
                            "updating inline caches: 128 transitions finished, 72 pending\n"
                            "updating inline caches: 72 transitions finished, 0 pending\n");
}

Test(caches, what_a_safepoint_leaves_is_freed_by_the_next_cycle, .init = cr_redirect_stdout) {
    enum { COUNT = 300 };
    InlineCache *caches = new_caches(COUNT);
    Class *other = new_class();
    for (size_t i = 0; i < 2 * COUNT; i++) inline_cache_update(&caches[i / 2], i % 2 ? other : base, resolved);
    code_cache_update_inline_caches();
    collect();
    cr_assert(log_configure("-Xlog:safepointcleanup=debug::none"));
    code_cache_update_inline_caches();
    log_flush();
    cr_assert_stdout_eq_str("updating inline caches: 0 transitions finished, 0 pending\n");
}

enum { CALL_END = 5, LANDING = 20 };

static NMethod *install_catching(const Catch *catches, uint32_t count) {
    Draft draft = draft_of(new_method(base));
    draft_add_site(&draft, &(SiteDraft){SITE_CALL, CALL_END, .scope = &(Scope){.method = draft.method},
                                        .catches = catches, .catch_count = count, .landing_offset = LANDING});
    return install(&draft, 0);
}

static int32_t find_catch(NMethod *nmethod, const Class *thrown) {
    const uint8_t *code = nmethod->details->code, *landing = NULL;
    int32_t index = exception_cache_find_catch(nmethod, code + CALL_END, thrown, &landing);
    if (index >= 0) cr_assert_eq(landing, code + LANDING);
    return index;
}

Test(caches, the_first_matching_catch_counts_whether_cached_or_not) {
    Class *narrow = new_class(), *left_out = new_class();
    narrow->super = left_out->super = base;
    NMethod *nmethod = install_catching((Catch[]){{narrow, true}, {left_out, false}, {base, true}}, 3);
    for (int round = 0; round < 20; round++) {
        cr_assert_eq(find_catch(nmethod, narrow), 0);
        cr_assert_eq(find_catch(nmethod, left_out), CAUGHT_BY_INTERPRETER);
        cr_assert_eq(find_catch(nmethod, base), 2);
        cr_assert_eq(find_catch(nmethod, new_class()), NOT_CAUGHT);
    }
}

Test(caches, hazard_40_a_reused_class_id_meets_no_old_exception_entry) {
    NMethod *nmethod = install_catching((Catch[]){{base, true}}, 1);
    Class *thrown[4];
    for (size_t i = 0; i < COUNT_OF(thrown); i++) {
        thrown[i] = new_class();
        thrown[i]->super = base;
        cr_assert_eq(find_catch(nmethod, thrown[i]), 0);
    }
    kill_class(thrown[1]);
    kill_class(thrown[3]);
    collect();
    // Classes with the same ids that the catch does not take: only a cached answer would say that it does.
    for (size_t i = 0; i < COUNT_OF(thrown); i++) {
        Class stranger = {.id = thrown[i]->id, .cld = base->cld};
        cr_assert_eq(find_catch(nmethod, &stranger), i % 2 ? NOT_CAUGHT : 0);
    }
}
