// HotSpot's options that start-up scripts commonly carry, and that have no meaning here.
#pragma once

#include "support/parse.h"

typedef enum {
    HOTSPOT_UNKNOWN,
    HOTSPOT_ALREADY_SO, // It asks for what this VM does anyway.
    HOTSPOT_MEANINGLESS,
    HOTSPOT_AGENT, // A program cannot be expected to run right without it.
} HotSpotOption;

HotSpotOption hotspot_option_classify(const char *option);
void hotspot_flags_suggest(Suggestion *suggestion);
