// The layout of a segment, for the two files that write and read one. saved_stack.h describes it.
#pragma once

#include "vm/runtime/continuations/saved_stack.h"
#include "vm/runtime/objects/object.h"

enum { SEGMENT_OLDER, SEGMENT_RECORDS, SEGMENT_FIRST_REFERENCE };

// The start of the long[].
typedef struct {
    RecordPlace newest; // The records before it have been restored.
} SegmentHead;

enum { HEAD_WORDS = sizeof(SegmentHead) / sizeof(uint64_t), FRAME_WORDS = sizeof(SavedFrame) / sizeof(uint64_t) };

static inline size_t bitmap_words(SavedFrame frame) { return ((size_t)frame.word_count + 63) / 64; }
static inline SegmentHead *segment_head(Ref segment) { return array_data(array_get(segment, SEGMENT_RECORDS)); }
static inline size_t segment_word_count(Ref segment) { return array_length(array_get(segment, SEGMENT_RECORDS)); }

static inline uint64_t *saved_words_reserve(JavaThread *thread, size_t count) {
    size_t start = thread->saved_words.count;
    if (UNLIKELY(start + count > thread->saved_words.capacity)) {
        thread->saved_words.capacity = 2 * (start + count);
        thread->saved_words.items =
            memory_resize(thread->saved_words.items, thread->saved_words.capacity * sizeof(uint64_t));
    }
    return thread->saved_words.items + start;
}
