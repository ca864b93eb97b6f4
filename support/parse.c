#include "support/parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 64 };

bool parse_size(const char *text, uint64_t *value) {
    static const char UNITS[] = "kmgt";
    if (!isdigit((unsigned char)text[0])) return false;
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (errno) return false;
    unsigned shift = 0;
    if (*end) {
        const char *unit = strchr(UNITS, tolower((unsigned char)*end));
        if (!unit || end[1]) return false;
        shift = 10 * (unsigned)(unit - UNITS + 1);
    }
    if (number > UINT64_MAX >> shift) return false;
    *value = number << shift;
    return true;
}

const char *after_prefix(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// How many letters must be added, dropped, changed or swapped with a neighbour (optimal string alignment).
static size_t edit_distance(const char *from, size_t from_length, const char *to, size_t to_length) {
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= from_length; i++) {
        for (size_t j = 0; j <= to_length; j++) {
            if (!i || !j) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + !same_letter(from[i - 1], to[j - 1]));
            if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) && same_letter(from[i - 2], to[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[from_length][to_length];
}

void suggestion_consider(Suggestion *suggestion, const char *known) {
    size_t wrong_length = strlen(suggestion->wrong);
    size_t known_length = strlen(known);
    if (!wrong_length || wrong_length > LONGEST_WORD || known_length > LONGEST_WORD) return;
    size_t distance = edit_distance(suggestion->wrong, wrong_length, known, known_length);
    bool is_part = wrong_length >= 4 && strcasestr(known, suggestion->wrong);
    if (!is_part && distance > MAX(MAX(wrong_length, known_length) / 3, 1)) return;
    if (suggestion->nearest && suggestion->distance <= distance) return;
    suggestion->nearest = known;
    suggestion->distance = distance;
}

bool words_have(const char *words, const char *word) {
    SCOPED_TEXT(spaced);
    text_printf(&spaced, " %s ", word);
    return !strchr(word, ' ') && strstr(words, spaced.chars);
}

void suggestion_consider_words(Suggestion *suggestion, const char *words, Text *storage) {
    text_printf(storage, "%s", words);
    for (char *rest = storage->chars, *word; (word = strtok_r(rest, " ", &rest));)
        suggestion_consider(suggestion, word);
}
