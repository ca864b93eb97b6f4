// The -XX flags of flag_list.h. A `setting` is what follows "-XX:": "+Name", "-Name" or "Name=value".
#pragma once

#include "support/base.h"
#include "support/text.h"
#include "vm/runtime/options/flag_list.h"

typedef enum { FLAG_SET, FLAG_UNKNOWN, FLAG_MALFORMED } FlagResult;

typedef struct {
    char sign; // Zero if there is none.
    const char *name;
    size_t name_length;
    const char *value; // NULL if there is none.
} Setting;

Setting setting_split(const char *setting);
bool setting_has_form(Setting setting, bool of_switch); // If not, says so on stderr.
void setting_report_improper(Setting setting);

// Says on stderr what is malformed. A text value is not copied.
FlagResult flags_set(const char *text);
void flags_report_unknown(const char *text); // With the nearest known flag.

// What a program can ask for: the flags, and those of HotSpot's that have a true value here.
typedef struct {
    const char *name;
    FlagKind kind;
    bool was_given;
    uint64_t number; // A switch's too.
    double percentage;
    const char *text; // May be NULL.
} FlagValue;

size_t flags_count(void);
FlagValue flags_value(size_t row);
size_t flags_row_of(const char *name);                // flags_count() if there is no such flag.
void flags_print_option(Text *text, FlagValue value); // As on a command line.
bool flags_may_change(const char *name);
// With the world stopped. A switch takes "true", "false", "1" or "0". False if the flag or the value will not do.
MUST_USE bool flags_change(const char *name, const char *value);
void flags_print_values(void);
// For a size that HotSpot can use and rapidan cannot: a start script that asks for it should still start.
void flags_cap(const char *name, size_t *value, size_t highest);
