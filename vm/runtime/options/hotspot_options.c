#include "vm/runtime/options/hotspot_options.h"

#include "support/text.h"
#include "vm/runtime/options/flags.h"
#include "vm/runtime/options/hotspot_flag_names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// Each list holds globs over whole options, and ends with NULL.

static const char *const DEBUGGERS[] = {"-agentlib:jdwp", "-agentlib:jdwp=*", "-agentpath:*libjdwp.so*", "-Xrunjdwp*",
                                        NULL};

// clang-format off
static const char *const ALREADY_SO[] = {
    "-server", "-client", "-Xshare:off",
    "-XX:[+-]UnlockDiagnosticVMOptions", "-XX:[+-]UnlockExperimentalVMOptions", NULL,
};

static const char *const MEANINGLESS[] = {
    "-Xshare:on", "-Xshare:auto", "-Xmn[0-9]*", "-Xcheck:jni", "-Xdebug", "-Xnoagent", "-Xfuture", "-Xmaxf*", "-Xminf*",
    "-Xoss*", "-Xprof", "-Xmaxjitcodesize*", "-verbose*", "--illegal-access=*", "-XX:StartFlightRecording*",
    "-XX:FlightRecorderOptions*", "-XX:MaxPermSize=*", "-XX:PermSize=*", NULL,
};

#define ON(name) {#name, FLAG_SWITCH, true}
#define OFF(name) {#name, FLAG_SWITCH, false}
const FixedFlag FIXED_FLAGS[] = {
    ON(UseCompressedOops), ON(UseCompressedClassPointers), {"ObjectAlignmentInBytes", FLAG_COUNT, 8}, ON(CompactStrings),
    ON(UseShenandoahGC), OFF(UseG1GC), OFF(UseParallelGC), OFF(UseSerialGC), OFF(UseZGC), OFF(UseEpsilonGC),
    {"G1HeapRegionSize", FLAG_SIZE, 0}, ON(ExplicitGCInvokesConcurrent), ON(ClassUnloadingWithConcurrentMark), ON(UseTLAB),
    OFF(UseStringDeduplication), OFF(AlwaysPreTouch), OFF(UseLargePages), OFF(TieredCompilation), OFF(UseJVMCICompiler),
    OFF(UseBiasedLocking), OFF(OmitStackTraceInFastThrow), OFF(UseSharedSpaces), OFF(FlightRecorder),
    OFF(CrashOnOutOfMemoryError), {"OnError", FLAG_TEXT, 0}, {"OnOutOfMemoryError", FLAG_TEXT, 0},
};
// clang-format on
const size_t FIXED_FLAG_COUNT = COUNT_OF(FIXED_FLAGS);

static bool matches_any(const char *const *globs, const char *text) {
    for (; *globs; globs++)
        if (fnmatch(*globs, text, 0) == 0) return true;
    return false;
}

static bool is_number(const char *text, bool may_have_fraction) {
    char *end = NULL;
    uint64_t unused = 0;
    if (parse_size(text + (*text == '-'), &unused)) return true;
    (void)strtod(text, &end);
    return may_have_fraction && end != text && !*end;
}

static bool is_so_already(const char *name, Setting setting) {
    for (const FixedFlag *flag = FIXED_FLAGS; flag < FIXED_FLAGS + FIXED_FLAG_COUNT; flag++) {
        if (strcmp(flag->name, name) != 0 || flag->kind == FLAG_TEXT) continue;
        uint64_t value = setting.sign == '+';
        return (!setting.value || parse_size(setting.value, &value)) && value == flag->value;
    }
    return false;
}

bool hotspot_flag_is_switch(const char *name) { return words_have(HOTSPOT_SWITCHES, name); }

static HotSpotOption classify_flag(Setting setting) {
    SCOPED_TEXT(name);
    text_append(&name, setting.name, setting.name_length);
    if (words_have(HOTSPOT_RETIRED, name.chars)) return HOTSPOT_MEANINGLESS;
    bool is_switch = hotspot_flag_is_switch(name.chars), is_text = words_have(HOTSPOT_TEXTS, name.chars);
    bool is_fraction = words_have(HOTSPOT_FRACTIONS, name.chars);
    if (!is_switch && !is_text && !is_fraction && !words_have(HOTSPOT_NUMBERS, name.chars)) return HOTSPOT_UNKNOWN;
    if (!setting_has_form(setting, is_switch)) return HOTSPOT_MALFORMED;
    if (!is_switch && !is_text && !is_number(setting.value, is_fraction)) {
        setting_report_improper(setting);
        return HOTSPOT_MALFORMED;
    }
    return is_so_already(name.chars, setting) ? HOTSPOT_ALREADY_SO : HOTSPOT_MEANINGLESS;
}

bool hotspot_option_starts_debugger(const char *option) { return matches_any(DEBUGGERS, option); }

HotSpotOption hotspot_option_classify(const char *option) {
    if (matches_any(ALREADY_SO, option)) return HOTSPOT_ALREADY_SO;
    if (matches_any(MEANINGLESS, option)) return HOTSPOT_MEANINGLESS;
    const char *setting = after_prefix(option, "-XX:");
    return setting ? classify_flag(setting_split(setting)) : HOTSPOT_UNKNOWN;
}

void hotspot_flags_suggest(Suggestion *suggestion, Text *storage) {
    suggestion_consider_words(suggestion, HOTSPOT_SWITCHES HOTSPOT_NUMBERS HOTSPOT_FRACTIONS HOTSPOT_TEXTS, storage);
}
