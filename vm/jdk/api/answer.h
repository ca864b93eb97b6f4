// What a native of the Java API has seen, on its way to rapidan.Answer.
//
// Invariant: it holds no reference, and adding to it reaches no safepoint. So a native can look at everything in one
// instant, and allocate afterwards.
#pragma once

#include "gc/observe/inspection.h"
#include "support/vector.h"
#include "vm/runtime/objects/handle.h"

typedef struct {
    VECTOR(int64_t) numbers;
    VECTOR(char *) texts;
} Answer;

static inline void answer_number(Answer *answer, int64_t number) { VECTOR_PUSH(&answer->numbers, number); }
static inline void answer_text(Answer *answer, const char *text) {
    VECTOR_PUSH(&answer->texts, memory_copy_string(text));
}
void answer_sighting(Answer *answer, Sighting sighting); // As the constructor of ObjectView reads it.
// Frees the answer, and gives an Object[] of a long[] and then the strings.
Value answer_finish(JavaThread *thread, Answer *answer);
