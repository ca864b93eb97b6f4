#include "support/bulk.h"
#include "support/work.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <signal.h>
#include <string.h>

static Mutator self;
static void attach(void) {
    cr_redirect_stderr();
    mutator_attach(&self);
}

TestSuite(work, .init = attach, .disabled = !RAPIDAN_CHECKED);

Test(work, too_much_between_two_polls_is_fatal, .signal = SIGABRT) {
    work_count(MAX_WORK_BETWEEN_POLLS);
    work_count(1);
}

Test(work, too_much_in_a_pause_is_fatal, .signal = SIGABRT) {
    world_stop();
    work_count(MAX_PAUSE_WORK + MAX_PAUSE_WORK_PER_THREAD + 1);
}

Test(work, a_job_of_any_size_goes_in_pieces_that_cover_it_once) {
    for (int is_backwards = 0; is_backwards <= 1; is_backwards++) {
        size_t total = GB + 5, edge = is_backwards ? total : 0;
        Piece piece = pieces_of(total, sizeof(int));
        piece.is_backwards = is_backwards;
        while (piece_next(&piece)) {
            if (edge != (is_backwards ? piece.start + piece.count : piece.start)) cr_assert_fail("a gap at %zu", edge);
            edge = is_backwards ? piece.start : piece.start + piece.count;
        }
        cr_assert_eq(edge, is_backwards ? 0 : total);
    }
}

Test(bulk, moves_as_memmove_does_for_every_size_and_overlap) {
    enum { MOST = 80 };
    for (size_t size = 0; size <= MOST; size++) {
        for (size_t to = 0; to <= 2 * MOST; to++) {
            char ours[3 * MOST], theirs[3 * MOST];
            for (size_t i = 0; i < sizeof ours; i++) ours[i] = theirs[i] = (char)i;
            bulk_move(ours + to, ours + MOST, size);
            memmove(theirs + to, theirs + MOST, size);
            if (memcmp(ours, theirs, sizeof ours) != 0) cr_assert_fail("moving %zu bytes to %zu", size, to);
            bulk_fill(ours + to, 7, size);
            memset(theirs + to, 7, size);
            if (memcmp(ours, theirs, sizeof ours) != 0) cr_assert_fail("filling %zu bytes at %zu", size, to);
        }
    }
}
