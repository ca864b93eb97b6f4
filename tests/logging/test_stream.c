#include "logging/recording/stream.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { BUDGET_BYTES = 256 * KB, GROUP_COUNT = 3000, MAX_GROUP_RECORDS = 8 };

// Not a local, since a stream is never closed.
static Stream stream = {.budget_bytes = BUDGET_BYTES};

static void offer(uint32_t group, const char *text) {
    stream_offer(&stream, (Record){.fact.texts = {text}, .group = group});
}

static void offer_random_groups_and_check(unsigned seed) {
    static unsigned offered[GROUP_COUNT], kept[GROUP_COUNT];
    stream_open(&stream);
    for (uint32_t group = 0; group < GROUP_COUNT; group++) {
        stream_begin_group(&stream);
        offered[group] = 1 + (unsigned)rand_r(&seed) % MAX_GROUP_RECORDS;
        for (unsigned i = 0; i < offered[group]; i++) offer(group, rand_r(&seed) % 2 ? "some text" : NULL);
        cr_assert_leq(stream.size_bytes, BUDGET_BYTES + stream.group_budget_bytes);
    }
    for (size_t i = 0; i < stream.count; i++) kept[stream.records[i].group]++;
    cr_assert_gt(stream.stride, 1);
    cr_assert_gt(stream.size_bytes, BUDGET_BYTES / 4, "it has thinned far more than it needed to");
    for (uint32_t group = 0; group < GROUP_COUNT; group++) {
        bool is_promised = group % stream.stride == 0 || group < 4 || group >= GROUP_COUNT - 4;
        cr_assert(kept[group] == offered[group] || (!kept[group] && !is_promised), "group %u keeps %u of %u", group,
                  kept[group], offered[group]);
    }
}

Test(stream, thinning_keeps_whole_groups_evenly_and_at_both_ends, .timeout = 20) { offer_random_groups_and_check(1); }

Test(stream, thinning_between_groups_does_the_same, .timeout = 20) {
    stream.group_budget_bytes = 4 * KB;
    offer_random_groups_and_check(2);
}

Test(stream, a_flood_in_one_group_leaves_room_for_the_next, .timeout = 20) {
    stream.group_budget_bytes = 4 * KB;
    stream_open(&stream);
    for (int i = 0; i < 10000; i++) offer(0, NULL);
    stream_begin_group(&stream);
    offer(1, NULL);
    cr_assert_leq(stream.size_bytes, 5 * KB);
    cr_assert_eq(stream.records[stream.count - 1].group, 1);
    cr_assert_eq(stream.offered_count, 10001);
}

static void fill_with_few_groups_and_check_the_last(void) {
    enum { FIRST_LARGE = 4, FIRST_SMALL = 12, END = 40, LARGE_RECORDS = BUDGET_BYTES / 192 / 4 };
    stream_open(&stream);
    for (uint32_t group = 0; group < END; group++) {
        stream_begin_group(&stream);
        for (int i = 0; i < (group >= FIRST_LARGE && group < FIRST_SMALL ? LARGE_RECORDS : 1); i++) offer(group, NULL);
        cr_assert_leq(stream.size_bytes, BUDGET_BYTES + stream.group_budget_bytes);
    }
    for (uint32_t age = 1; age <= 4; age++) cr_assert_eq(stream.records[stream.count - age].group, END - age);
}

Test(stream, a_stream_that_was_full_for_a_while_still_has_the_last_groups, .timeout = 20) {
    fill_with_few_groups_and_check_the_last();
}

Test(stream, so_has_one_with_a_group_budget, .timeout = 20) {
    stream.group_budget_bytes = BUDGET_BYTES / 4;
    fill_with_few_groups_and_check_the_last();
}

Test(stream, what_cannot_be_thinned_stops_at_the_budget_with_escapes_counted, .timeout = 20) {
    stream_open(&stream);
    for (int i = 0; i < 10000; i++) offer(0, "<<<<<<<<<<");
    cr_assert(stream.is_full);
    cr_assert_eq(stream.count, BUDGET_BYTES / (192 + 10 * sizeof "u003c"));
}
