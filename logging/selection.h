// Selectors, such as "gc*,gc+init=off": which tag sets an output wants, and from which level up.
#pragma once

#include "logging/log.h"
#include "support/text.h"

enum { LEVEL_UNCHANGED = LEVEL_OFF + 1 };

typedef struct {
    uint8_t levels[TAG_SET_COUNT]; // A LogLevel, or LEVEL_UNCHANGED where no selector matches.
} Selection;

// False if a selector is wrong. Logs why, and warns of one that matches nothing.
MUST_USE bool selection_parse(const char *selectors, Selection *selection);

const char *level_name(LogLevel level);
const char *tag_set_spelling(TagSet tags);             // As lines show it: "gc,heap".
void tag_set_append_selector(Text *text, TagSet tags); // As options name it: "gc+heap".
