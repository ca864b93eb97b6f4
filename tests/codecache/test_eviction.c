#include "codecache/eviction.h"
#include "codecache/sweeper.h"
#include "tests/codecache/host.h"

#include <criterion/criterion.h>

TestSuite(eviction, .timeout = 60);

static size_t pass(void) { return code_cache_evict_idle(host_sweep(), false); }

Test(eviction, only_what_was_neither_called_nor_on_a_stack_between_two_passes_goes) {
    host_start(256 * KB, true);
    NMethod *called = install_plain(0), *running = install_plain(0), *cold = install_plain(0);
    while (install_plain(0)) continue;
    collect(); // The full cache has asked for a cycle. If that came later, it would free `cold` under the test's eyes.
    cr_assert(code_cache_is_short());
    cr_assert_eq(pass(), 0);
    cr_assert_neq(pointer_load(&called->details->method->entry), called->details->code);
    nmethod_note_use(called);
    cr_assert_eq(pointer_load(&called->details->method->entry), called->details->code);
    self->frame = running;
    cr_assert_gt(pass(), 0);
    cr_assert(!nmethod_is_invalid(called) && !nmethod_is_invalid(running) && nmethod_is_invalid(cold));
    collect();
    cr_assert(!code_cache_is_short() && code_cache_usage().nmethod_count > 2);
}

Test(eviction, cold_code_goes_from_a_cache_with_room_only_if_its_holes_are_too_small) {
    host_start(256 * KB, true);
    for (int i = 0; i < 10; i++) install_plain(0);
    pass();
    cr_assert_eq(pass(), 0);
    cr_assert_gt(code_cache_evict_idle(host_sweep(), true), 0);
}
