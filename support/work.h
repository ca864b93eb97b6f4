// Counting work, so that "pauses are short" and "threads poll soon" can be checked without a clock.
//
// Invariant: a running mutator does at most MAX_WORK_BETWEEN_POLLS before it polls or blocks, and a pause does at most
// a fixed amount and a little more for each thread. A unit is about one cache line, or one small item, that is touched.
// Loops whose length the program chooses report their work here, and the checked build fails past either limit.
#pragma once

#include "support/mutator.h"

enum {
    WORK_UNIT_BYTES = 64,
    MAX_WORK_BETWEEN_POLLS = 128 * 1024,
    MAX_PAUSE_WORK = 16 * 1024,
    MAX_PAUSE_WORK_PER_THREAD = 512,
    PIECE_BYTES = 64 * 1024,
};

void work_count_and_check(size_t units);
// Any thread may call these. What is done while blocked, or by a thread that is no mutator, holds nobody up.
static inline void work_count(size_t units) {
    if (RAPIDAN_CHECKED) work_count_and_check(units);
}
static inline void work_count_bytes(size_t size_bytes) { work_count(size_bytes / WORK_UNIT_BYTES); }

void work_begin_pause(size_t thread_count);
// For the few pauses that are known to be long: the full collection, and those that a user asks for to see the heap or
// the stacks. It lasts until the pause ends.
void work_lift_pause_limit(void);

// A long job over `total` elements, done a piece at a time:
//
//     for (Piece piece = pieces_of(length, sizeof(int)); piece_next(&piece);) use(piece.start, piece.count);
//
// The thread polls between pieces, so objects may move: find their addresses afresh for each.
typedef struct {
    size_t start, count;
    size_t total, done, element_bytes;
    bool is_backwards; // Takes the last piece first.
} Piece;

static inline Piece pieces_of(size_t total, size_t element_bytes) {
    return (Piece){.total = total, .element_bytes = element_bytes};
}

static inline bool piece_next(Piece *piece) {
    if (piece->done == piece->total) return false;
    if (piece->done) mutator_poll(current_mutator);
    piece->count = MIN(piece->total - piece->done, PIECE_BYTES / piece->element_bytes);
    piece->start = piece->is_backwards ? piece->total - piece->done - piece->count : piece->done;
    piece->done += piece->count;
    work_count_bytes(piece->count * piece->element_bytes);
    return true;
}
