// Fuzzes the command line. The first line is JAVA_TOOL_OPTIONS, and each further one an argument. They are refused
// with a reason, or leave every flag within its range.
#include "logging/outputs.h"
#include "support/check.h"
#include "support/memory.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/target.h"
#include "vm/runtime/library/jdk_home.h"
#include "vm/runtime/library/own_home.h"
#include "vm/runtime/options/flag_list.h"

#include <string.h>

static const Flag FLAGS[] = {EACH_FLAG(FLAG_ROW)};

// In place of the search for a JDK, which parses nothing.
char *jdk_home_of_process(const char *chosen) { return "/jdk"; }
unsigned jdk_home_version(const char *home) { return 17; }
const char *own_home_for(const char *jdk) { return jdk; }

// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming)
void __wrap_log_start_async(size_t buffer_bytes) {} // Its thread would outlive the input.

static uint64_t number_in(const Options *values, const Flag *flag) {
    const void *field = (const char *)values + flag->offset;
    switch (flag->kind) {
    case FLAG_COUNT: return *(const unsigned *)field;
    case FLAG_SIZE: return *(const size_t *)field;
    case FLAG_PERCENTAGE: return (uint64_t) * (const double *)field;
    case FLAG_SWITCH:
    case FLAG_TEXT: break;
    }
    return flag->lowest;
}

static void check_ranges(const Options *defaults) {
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
        uint64_t value = number_in(&options, flag);
        CHECK(value == number_in(defaults, flag) || (value >= flag->lowest && value <= flag->highest), "%s is %lu",
              flag->name, value);
    }
    CHECK(options.max_heap_bytes >= MAX(options.initial_heap_bytes, MB), "a heap of %zu bytes, at most %zu",
          options.initial_heap_bytes, options.max_heap_bytes);
    CHECK(options.thread_stack_bytes <= GB, "stacks of %zu bytes", options.thread_stack_bytes);
}

static void free_options(void) {
    for (size_t i = 0; i < options.properties.count; i++) {
        free(options.properties.items[i].key);
        free(options.properties.items[i].value);
    }
    for (size_t i = 0; i < options.vm_arguments.count; i++) free(options.vm_arguments.items[i]);
    for (size_t i = 0; i < options.boot_class_path.count; i++) free(options.boot_class_path.items[i]);
    for (size_t i = 0; i < options.assertion_rules.count; i++) free(options.assertion_rules.items[i].name);
    VECTOR_FREE(&options.properties);
    VECTOR_FREE(&options.vm_arguments);
    VECTOR_FREE(&options.boot_class_path);
    VECTOR_FREE(&options.assertion_rules);
    while (options.agents.count) free(VECTOR_POP(&options.agents).library);
    VECTOR_FREE(&options.agents);
}

// setenv() would keep a copy of every value for ever.
static void set_tool_options(const char *value) {
    static Text variable;
    unsetenv("JAVA_TOOL_OPTIONS");
    text_free(&variable);
    text_printf(&variable, "JAVA_TOOL_OPTIONS=%s", value);
    putenv(variable.chars);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    SCOPED_TEXT(input);
    text_append(&input, (const char *)data, size_bytes);
    char *rest = input.chars;
    const char *tool_options = strsep(&rest, "\n");
    set_tool_options(tool_options);
    VECTOR(const char *) arguments = {0};
    while (rest) VECTOR_PUSH(&arguments, strsep(&rest, "\n"));

    Options defaults = options;
    sandbox_enter();
    OptionsVerdict verdict = options_parse(arguments.items, arguments.count, false);
    size_t echo_bytes = *tool_options ? strlen("Picked up JAVA_TOOL_OPTIONS: \n") + strlen(tool_options) : 0;
    bool has_spoken = sandbox_written_bytes() > echo_bytes;
    sandbox_leave();
    if (verdict == OPTIONS_ACCEPTED) check_ranges(&defaults);
    CHECK(verdict == OPTIONS_ACCEPTED || has_spoken, "verdict %d without a word", verdict);

    free_options();
    options = defaults;
    VECTOR_FREE(&arguments);
    return 0;
}
