#include "logging/config.h"
#include "logging/histogram.h"
#include "logging/phases.h"
#include "support/clock.h"
#include "tests/support/scratch.h"

TestSuite(phases, .init = scratch_enter_capturing, .fini = scratch_leave);

Test(phases, percentiles_are_samples_rounded_down_to_a_step) {
    static Histogram times;
    const int64_t microseconds[] = {5780, 2840, 3460, 90, 3970, 3290, 4500, 4600};
    for (size_t i = 0; i < COUNT_OF(microseconds); i++) histogram_add(&times, microseconds[i] * NS_PER_US);
    cr_assert_float_eq(histogram_percentile_ns(&times, 0), 89844, 1);
    cr_assert_float_eq(histogram_percentile_ns(&times, 25), 2832031, 1);
    cr_assert_float_eq(histogram_percentile_ns(&times, 50), 3457031, 1);
    cr_assert_eq(times.max_ns, 5780000);
}

Test(phases, the_median_of_an_odd_count_is_the_middle_one) {
    static Histogram times;
    for (int64_t length_ns = 10; length_ns <= 1000; length_ns *= 10) histogram_add(&times, 5 * length_ns);
    cr_assert_float_eq(histogram_percentile_ns(&times, 50), 500, 1);
}

static void spend(Phase phase, int64_t seconds) {
    phase_timer_stop(&(PhaseTimer){phase, clock_now_ns() - seconds * NS_PER_SECOND});
}

static double number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

Test(phases, a_phase_adds_up_within_a_cycle_and_counts_once) {
    cr_assert(log_configure("-Xlog:gc+stats::none"));
    spend(PHASE_UNLINK_CODE_ROOTS, 10);
    spend(PHASE_UNLINK_CODE_ROOTS, 20);
    phases_end_cycle();
    cr_assert_float_eq(number_after(read_file("out"), "\n    Code Roots                 "), 30e6, 5e6);
    phases_end_cycle();
    spend(PHASE_UNLINK_CODE_ROOTS, 50);
    phases_end_cycle();
    phases_log_overall();
    const char *table = strstr(read_file("out"), "GC STATISTICS:");
    cr_assert(table);
    cr_assert_float_eq(number_after(table, "\n    Code Roots                 = "), 80, 5);
    cr_assert_float_eq(number_after(table, " s (a = "), 40e6, 5e6);
    assert_contains(table, " us) (n =     2) (lvls, us = ");
    cr_assert_null(strstr(table, "Rendezvous"), "a phase that never ran has no row");
}
