// Reading what people type: sizes, lists, and words that are nearly right.
#pragma once

#include "support/base.h"
#include "support/text.h"

// A number, in decimal or after "0x", with an optional K, M, G or T in either case. False if it is anything else.
MUST_USE bool parse_size(const char *text, uint64_t *value);
// What follows `prefix` in `text`, or NULL if it does not start so.
const char *after_prefix(const char *text, const char *prefix);

// Finds the known word that a wrong one was most likely meant to be. Start with only `wrong` set.
typedef struct {
    const char *wrong;
    const char *nearest; // NULL until a word comes close enough.
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *known);

// A list of words is one string, with a space before and after each.
bool words_have(const char *words, const char *word);
// The same for each of them. The suggestion may then point into `storage`, which the caller frees.
void suggestion_consider_words(Suggestion *suggestion, const char *words, Text *storage);
