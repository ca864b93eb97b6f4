// The -XX flags of flag_list.h. A `setting` is what follows "-XX:": "+Name", "-Name" or "Name=value".
#pragma once

#include "support/base.h"

typedef enum { FLAG_SET, FLAG_UNKNOWN, FLAG_MALFORMED } FlagResult;

// Says on stderr what is malformed. A text value is not copied.
FlagResult flags_set(const char *setting);
void flags_report_unknown(const char *setting); // With the nearest known flag.
bool flags_was_given(size_t row);
void flags_print_values(void);
