// The options of HotSpot that rapidan has no flag for. Start scripts carry them, so they are accepted.
#pragma once

#include "support/parse.h"
#include "vm/runtime/options/flag_list.h"

typedef enum {
    HOTSPOT_UNKNOWN,
    HOTSPOT_MALFORMED,  // The reason is printed.
    HOTSPOT_ALREADY_SO, // It asks for what this VM does anyway.
    HOTSPOT_MEANINGLESS,
} HotSpotOption;

HotSpotOption hotspot_option_classify(const char *option);
void hotspot_flags_suggest(Suggestion *suggestion, Text *storage);
bool hotspot_flag_is_switch(const char *name);

// A flag of HotSpot's whose value is a fact about rapidan. Libraries ask for these, to estimate sizes for instance.
typedef struct {
    const char *name;
    FlagKind kind;
    uint64_t value; // A text is empty.
} FixedFlag;

EXTERN const FixedFlag FIXED_FLAGS[];
EXTERN const size_t FIXED_FLAG_COUNT;
bool hotspot_option_starts_debugger(const char *option);
