// Reads the options one by one. The -XX flags are in flags.c, and those that become properties in properties.c.
#include "vm/runtime/options/options.h"

#include "logging/config.h"
#include "support/console.h"
#include "support/parse.h"
#include "support/text.h"
#include "vm/runtime/library/jdk_home.h"
#include "vm/runtime/library/own_home.h"
#include "vm/runtime/options/defaults.h"
#include "vm/runtime/options/flags.h"
#include "vm/runtime/options/hotspot_options.h"
#include "vm/runtime/options/properties.h"
#include "vm/runtime/options/sources.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    const char *chosen_jdk;
    Text meaningless;         // The HotSpot options to warn of.
    bool ignores_nonstandard; // As JNI_CreateJavaVM() can ask.
    bool has_unknown;
    bool was_answered;
} Reading;

// Options that stand for -XX flags.
static const struct {
    const char *option, *settings[3];
} SHORTHANDS[] = {
    {"-XX:ActiveProcessorCount=-1", {NULL}},
    {"-XX:ActiveProcessorCount=0", {NULL}},
    {"-XX:StressSeed=0", {NULL}},
    {"-XX:CompileThreshold=0", {"CompileThreshold=1"}},
    {"-Xint", {"-UseCompiler"}},
    {"-Xmixed", {"+UseCompiler"}},
    {"-Xcomp", {"+UseCompiler", "-BackgroundCompilation", "CompileThreshold=1"}},
    {"-Xbatch", {"-BackgroundCompilation"}},
    {"-Xnoclassgc", {"-ClassUnloading"}},
    {"-Xrs", {"+ReduceSignalUsage"}},
    {"-Xverify:none", {"-BytecodeVerificationRemote"}},
    {"-Xverify:remote", {"+BytecodeVerificationRemote"}},
    {"-Xverify:all", {"+BytecodeVerificationRemote"}},
    {"-Xverify", {"+BytecodeVerificationRemote"}},
};

// Each of these takes one family of options. It is given the whole option and what follows the family's prefix, and
// returns false once it has said what is wrong.

static bool take_max_heap(Reading *reading, const char *option, const char *size) {
    if (parse_size(size, &options.max_heap_bytes) && options.max_heap_bytes) return true;
    return options_refuse("Invalid maximum heap size: %s", option);
}

static bool take_initial_heap(Reading *reading, const char *option, const char *size) {
    return parse_size(size, &options.initial_heap_bytes) || options_refuse("Invalid initial heap size: %s", option);
}

static bool take_stack_size(const char *option, const char *size, size_t unit_bytes) {
    uint64_t units = 0;
    if (!parse_size(size, &units)) return options_refuse("Invalid thread stack size: %s", option);
    if (units > GB / unit_bytes)
        return options_refuse(
            "Invalid thread stack size: %s\nThe specified size exceeds the maximum representable size.", option);
    if (units) options.thread_stack_bytes = align_up(units * unit_bytes, 4 * KB);
    return true;
}

static bool take_stack_bytes(Reading *reading, const char *option, const char *size) {
    return take_stack_size(option, size, 1);
}

static bool take_stack_kilobytes(Reading *reading, const char *option, const char *size) {
    return take_stack_size(option, size, KB);
}

static bool take_boot_class_path(Reading *reading, const char *option, const char *paths) {
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", paths);
    for (char *rest = copy.chars; rest;) {
        const char *path = strsep(&rest, ":");
        if (*path) VECTOR_PUSH(&options.boot_class_path, memory_copy_string(path));
    }
    return true;
}

static bool take_gc_log_file(Reading *reading, const char *option, const char *file) {
    options.gc_log_file = file;
    return true;
}

static bool take_log(Reading *reading, const char *option, const char *rest) {
    if (strcmp(rest, "help") == 0) {
        log_print_help();
        reading->was_answered = true;
    } else if (strcmp(rest, "async") == 0) {
        options.log_asynchronously = true;
    } else if (!log_configure(option)) {
        return options_refuse("Invalid -Xlog option '%s', see error log for details.", option);
    }
    return true;
}

static bool take_jdk(Reading *reading, const char *option, const char *folder) {
    reading->chosen_jdk = folder;
    return true;
}

static bool take_agent(Reading *reading, const char *option, const char *rest) {
    if (hotspot_option_starts_debugger(option))
        return options_refuse(
            "The debugger is not supported, since rapidan has only the JVMTI that Java agents need: %s", option);
    size_t length = strcspn(rest, after_prefix(option, "-Xrun") ? ":" : "=");
    SCOPED_TEXT(library);
    text_printf(&library, "%s%.*s", after_prefix(option, "-agentpath:") && !memchr(rest, '/', length) ? "./" : "",
                (int)length, rest);
    if (strcmp(library.chars, "instrument") == 0) properties_take_option("--add-modules=java.instrument");
    VECTOR_PUSH(&options.agents,
                (AgentOption){memory_copy_string(library.chars), rest[length] ? rest + length + 1 : NULL});
    return true;
}

static bool take_java_agent(Reading *reading, const char *option, const char *jar) {
    VECTOR_PUSH(&options.agents, (AgentOption){memory_copy_string("instrument"), jar});
    return properties_take_option("--add-modules=java.instrument");
}

static const struct {
    const char *prefix;
    bool (*take)(Reading *reading, const char *option, const char *rest);
} FAMILIES[] = {
    {"-Xmx", take_max_heap},
    {"-XX:MaxHeapSize=", take_max_heap},
    {"-Xms", take_initial_heap},
    {"-Xss", take_stack_bytes},
    {"-XX:ThreadStackSize=", take_stack_kilobytes},
    {"-Xbootclasspath/a:", take_boot_class_path},
    {"-Xloggc:", take_gc_log_file},
    {"-Xlog:", take_log},
    {"--jdk=", take_jdk},
    {"-javaagent:", take_java_agent},
    {"-agentlib:", take_agent},
    {"-agentpath:", take_agent},
    {"-Xrun", take_agent},
};

// -ea, -ea:some.Class, -ea:some.package... and their kin.
static bool take_assertions(const char *option) {
    static const char *const SPELLINGS[] = {"-ea",  "-enableassertions",       "-da",  "-disableassertions",
                                            "-esa", "-enablesystemassertions", "-dsa", "-disablesystemassertions"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const char *rest = after_prefix(option, SPELLINGS[i]);
        bool is_for_system = i >= COUNT_OF(SPELLINGS) / 2;
        if (!rest || (*rest && (*rest != ':' || is_for_system))) continue;
        bool is_enabled = option[1] == 'e';
        if (!*rest || !rest[1]) {
            *(is_for_system ? &options.system_assertions : &options.user_assertions) = is_enabled;
            return true;
        }
        char *name = memory_copy_string(rest + 1);
        size_t length = strlen(name);
        bool is_package = length >= 3 && strcmp(name + length - 3, "...") == 0;
        if (is_package) name[length - 3] = '\0';
        VECTOR_PUSH(&options.assertion_rules, (AssertionRule){name, is_package, is_enabled});
        return true;
    }
    return false;
}

static bool take_shorthand(const char *option) {
    for (size_t i = 0; i < COUNT_OF(SHORTHANDS); i++) {
        if (strcmp(option, SHORTHANDS[i].option) != 0) continue;
        for (size_t j = 0; j < COUNT_OF(SHORTHANDS[i].settings) && SHORTHANDS[i].settings[j]; j++)
            flags_set(SHORTHANDS[i].settings[j]);
        return true;
    }
    return false;
}

static const char *verbose_selectors(const char *kind) {
    if (strcmp(kind, "class") == 0) return "class+load,class+unload";
    if (strcmp(kind, "jni") == 0) return "jni+resolve=debug";
    return strcmp(kind, "gc") == 0 ? "gc" : NULL;
}

// The JNI specification lets it have a list: -verbose:gc,class.
static bool take_verbose(const char *option) {
    if (strcmp(option, "-verbosegc") == 0) option = "-verbose:gc";
    const char *kinds = strcmp(option, "-verbose") == 0 ? "class" : after_prefix(option, "-verbose:");
    if (!kinds) return false;
    SCOPED_TEXT(copy);
    SCOPED_TEXT(selection);
    text_printf(&copy, "%s", kinds);
    for (char *rest = copy.chars; rest;) {
        const char *selectors = verbose_selectors(strsep(&rest, ","));
        if (!selectors) return false;
        text_printf(&selection, "%s%s", selectors, rest ? "," : "");
    }
    if (selection.length) log_select_on_stdout(selection.chars);
    return selection.length;
}

static bool take_plain_word(Reading *reading, const char *option) {
    if (strcmp(option, "-Xinternalversion") == 0) {
        console_output("rapidan (%s) for linux-amd64, built with %s\n", RAPIDAN_VERSION, __VERSION__);
        return reading->was_answered = true;
    }
    if (take_verbose(option)) return true;
    if (strcmp(option, "-Xlog") == 0) return log_configure(option);
    if (strcmp(option, "--finalization=enabled") == 0 || strcmp(option, "--finalization=disabled") == 0) {
        options.disable_finalization = strstr(option, "disabled");
        return true;
    }
    if (strcmp(option, "--enable-preview") != 0) return false;
    options.enable_preview = true;
    return true;
}

static bool take_foreign(Reading *reading, const char *option) {
    switch (hotspot_option_classify(option)) {
    case HOTSPOT_ALREADY_SO: return true;
    case HOTSPOT_MEANINGLESS: text_printf(&reading->meaningless, " %s", option); return true;
    case HOTSPOT_MALFORMED: return false;
    case HOTSPOT_UNKNOWN: break;
    }
    if (options.ignore_unrecognized) return true;
    if (reading->ignores_nonstandard && (after_prefix(option, "-X") || option[0] == '_')) return true;
    reading->has_unknown = true;
    const char *setting = after_prefix(option, "-XX:");
    if (!setting) return options_refuse("Unrecognized option: %s", option);
    flags_report_unknown(setting);
    return false;
}

static bool take_option(Reading *reading, const char *option) {
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        const char *rest = after_prefix(option, FAMILIES[i].prefix);
        if (rest) return FAMILIES[i].take(reading, option, rest);
    }
    if (after_prefix(option, "-Dcom.sun.management") && !options.starts_management_agent)
        options.starts_management_agent = properties_take_option("--add-modules=jdk.management.agent");
    if (!properties_allow(option)) return false;
    if (properties_take_option(option) || take_assertions(option) || take_shorthand(option) ||
        take_plain_word(reading, option))
        return true;
    const char *setting = after_prefix(option, "-XX:");
    FlagResult result = setting ? flags_set(setting) : FLAG_UNKNOWN;
    return result == FLAG_UNKNOWN ? take_foreign(reading, option) : result == FLAG_SET;
}

// The launcher passes these of its own accord, so they are not among the arguments that a program is shown.
static bool is_from_launcher(const char *option) {
    return after_prefix(option, "-Djava.class.path=") || after_prefix(option, "-Dsun.java.command=") ||
           after_prefix(option, "-Dsun.java.launcher");
}

static bool take_all(Reading *reading) {
    char **arguments = options.vm_arguments.items;
    size_t count = options.vm_arguments.count;
    for (size_t i = 0; i < count; i++) // These two also cover the options before them.
        if (!fnmatch("-XX:[+-]IgnoreUnrecognizedVMOptions", arguments[i], 0) ||
            !fnmatch("-XX:[+-]PrintWarnings", arguments[i], 0))
            flags_set(after_prefix(arguments[i], "-XX:"));
    for (size_t i = 0; i < count && !reading->was_answered; i++)
        if (!take_option(reading, arguments[i])) return false;
    options.vm_arguments.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_from_launcher(arguments[i]))
            free(arguments[i]);
        else
            arguments[options.vm_arguments.count++] = arguments[i];
    }
    return true;
}

OptionsVerdict options_parse(const char *const *arguments, size_t count, bool ignore_unrecognized) {
    Reading reading = {.ignores_nonstandard = ignore_unrecognized};
    bool is_well_formed = options_gather(arguments, count) && take_all(&reading);
    if (is_well_formed && reading.meaningless.length && options.print_warnings)
        console_error("rapidan warning: ignoring options that mean nothing here:%s\n", reading.meaningless.chars);
    text_free(&reading.meaningless);
    if (!is_well_formed) return reading.has_unknown ? OPTIONS_UNKNOWN : OPTIONS_MALFORMED;
    if (reading.was_answered) return OPTIONS_ANSWERED;

    OptionsVerdict verdict = options_settle();
    if (verdict != OPTIONS_ACCEPTED) return verdict;
    options.java_home = jdk_home_of_process(reading.chosen_jdk);
    if (!options.java_home) return OPTIONS_IMPOSSIBLE;
    options.jdk_version = jdk_home_version(options.java_home);
    options.own_home = own_home_for(options.java_home);
    properties_add_own();
    if (options.print_flags) flags_print_values();
    return OPTIONS_ACCEPTED;
}
