#include "logging/selection.h"

#include "logging/hotspot_tag_names.h"
#include "support/parse.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_TAGS = 5, MOST_SUGGESTIONS = 5, LONGEST_SPELLING = 64 };

typedef struct {
    const char *tags[MOST_TAGS];
    size_t tag_count;
    bool allows_more_tags;
} Selector;

// A tag set taken apart. The tags point into `storage`.
typedef struct {
    Selector selector;
    char storage[LONGEST_SPELLING];
} SplitSpelling;

static const char *const LEVEL_NAMES[] = {"trace", "debug", "info", "warning", "error", "off"};

// Each tag set under its own spelling, in order, and then second spellings.
static const struct {
    TagSet tags;
    const char *spelling;
} SPELLINGS[] = {
#define X(name, spelling) {TAGS_##name, spelling},
    EACH_TAG_SET(X)
#undef X
        {TAGS_SAFEPOINTCLEANUP, "safepoint,cleanup"},
};

const char *level_name(LogLevel level) { return LEVEL_NAMES[level]; }
const char *tag_set_spelling(TagSet tags) { return SPELLINGS[tags].spelling; }

void tag_set_append_selector(Text *text, TagSet tags) {
    for (const char *at = tag_set_spelling(tags); *at; at++) text_append(text, *at == ',' ? "+" : at, 1);
}

static void split_spelling(const char *spelling, SplitSpelling *split) {
    *split = (SplitSpelling){0};
    strncpy(split->storage, spelling, sizeof split->storage - 1);
    for (char *rest = split->storage; rest;) split->selector.tags[split->selector.tag_count++] = strsep(&rest, ",");
}

static bool has_tag(const Selector *selector, const char *tag) {
    for (size_t i = 0; i < selector->tag_count; i++)
        if (strcasecmp(selector->tags[i], tag) == 0) return true;
    return false;
}

static size_t count_shared_tags(const Selector *a, const Selector *b) {
    size_t count = 0;
    for (size_t i = 0; i < a->tag_count; i++) count += has_tag(b, a->tags[i]);
    return count;
}

static bool reject(const char *what, const Suggestion *suggestion) {
    SCOPED_TEXT(hint);
    if (suggestion->nearest) text_printf(&hint, " Did you mean '%s'?", suggestion->nearest);
    log_refusal("Invalid %s '%s' in log selection.%s", what, suggestion->wrong, text_chars(&hint));
    return false;
}

static bool check_tag(const char *tag) {
    SplitSpelling sets[COUNT_OF(SPELLINGS)];
    Suggestion suggestion = {.wrong = tag};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        split_spelling(SPELLINGS[i].spelling, &sets[i]);
        const Selector *set = &sets[i].selector;
        if (has_tag(set, tag)) return true;
        for (size_t j = 0; j < set->tag_count; j++) suggestion_consider(&suggestion, set->tags[j]);
    }
    // Nothing here logs under HotSpot's other tags, but start scripts name them, and must not fail for it.
    SCOPED_TEXT(lowered);
    SCOPED_TEXT(storage);
    for (const char *at = tag; *at; at++) text_printf(&lowered, "%c", tolower((unsigned char)*at));
    if (words_have(HOTSPOT_TAGS, text_chars(&lowered))) return true;
    if (!suggestion.nearest) suggestion_consider_words(&suggestion, HOTSPOT_TAGS, &storage);
    return reject("tag", &suggestion);
}

static bool parse_level(const char *name, LogLevel *level) {
    Suggestion suggestion = {.wrong = name};
    for (*level = LEVEL_TRACE; *level <= LEVEL_OFF; ++*level) {
        if (strcasecmp(LEVEL_NAMES[*level], name) == 0) return true;
        suggestion_consider(&suggestion, LEVEL_NAMES[*level]);
    }
    return reject("level", &suggestion);
}

// Cuts `text` into the tags.
static bool parse_tags(char *text, Selector *selector) {
    *selector = (Selector){.allows_more_tags = strcasecmp(text, "all") == 0};
    if (selector->allows_more_tags) return true;
    size_t length = strlen(text);
    if (length && text[length - 1] == '*') {
        selector->allows_more_tags = true;
        text[length - 1] = '\0';
    }
    while (text) {
        const char *tag = strsep(&text, "+");
        if (!check_tag(tag)) return false;
        if (selector->tag_count == MOST_TAGS) {
            log_refusal("Too many tags in log selection '%s' (can only have up to %d tags).", selector->tags[0],
                        MOST_TAGS);
            return false;
        }
        if (has_tag(selector, tag)) {
            log_refusal("Log selection contains duplicates of tag %s.", tag);
            return false;
        }
        selector->tags[selector->tag_count++] = tag;
    }
    return true;
}

static bool select_matches(const Selector *selector, LogLevel level, Selection *selection) {
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        SplitSpelling set;
        split_spelling(SPELLINGS[i].spelling, &set);
        if (count_shared_tags(selector, &set.selector) != selector->tag_count) continue;
        if (!selector->allows_more_tags && set.selector.tag_count != selector->tag_count) continue;
        selection->levels[SPELLINGS[i].tags] = level;
        any = true;
    }
    return any;
}

// Suggests the tag sets that share the most tags with the selector.
static void warn_of_no_match(const Selector *selector) {
    SCOPED_TEXT(message);
    for (size_t i = 0; i < selector->tag_count; i++) text_printf(&message, "%s%s", i ? "+" : "", selector->tags[i]);
    text_printf(&message, "%s.", selector->allows_more_tags ? "*" : "");
    int suggested = 0;
    for (size_t shared = selector->tag_count; shared > 0; shared--) {
        for (TagSet tags = 0; tags < TAG_SET_COUNT && suggested < MOST_SUGGESTIONS; tags++) {
            SplitSpelling set;
            split_spelling(tag_set_spelling(tags), &set);
            if (count_shared_tags(selector, &set.selector) != shared) continue;
            text_printf(&message, "%s ", suggested++ ? "" : " Did you mean any of the following?");
            tag_set_append_selector(&message, tags);
        }
    }
    LOG_WARNING(TAGS_LOGGING, "No tag set matches selection: %s", text_chars(&message));
}

bool selection_parse(const char *selectors, Selection *selection) {
    memset(selection->levels, LEVEL_UNCHANGED, sizeof selection->levels);
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", selectors);
    for (char *rest = copy.chars; rest;) {
        char *level_text = strsep(&rest, ",");
        char *tags_text = strsep(&level_text, "=");
        LogLevel level = LEVEL_INFO;
        Selector selector;
        if (level_text && !parse_level(level_text, &level)) return false;
        if (!parse_tags(tags_text, &selector)) return false;
        if (!select_matches(&selector, level, selection) && level != LEVEL_OFF) warn_of_no_match(&selector);
    }
    return true;
}
