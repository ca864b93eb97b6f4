// The commands about the VM itself, and rapidan's own tools.
#include "classloading/cld_graph.h"
#include "classloading/probes.h"
#include "codecache/code_cache.h"
#include "gc/gc.h"
#include "logging/config.h"
#include "logging/recorder.h"
#include "vm/compiler/compiler.h"
#include "vm/diagnostics/leaks/leaks.h"
#include "vm/diagnostics/thread_dump.h"
#include "vm/runtime/options/changing.h"
#include "vm/runtime/options/flags.h"
#include "vm/runtime/safepoint.h"
#include "vm/tools/commands/commands.h"

#include <time.h>

bool run_thread_print(JavaThread *thread, const char *const *values, Text *answer) {
    thread_dump_append(thread, values[0], answer);
    return true;
}

bool run_flags(JavaThread *thread, const char *const *values, Text *answer) {
    for (size_t row = 0; row < flags_count(); row++) {
        FlagValue flag = flags_value(row);
        if (!values[0] && !flag.was_given && strcmp(flag.name, "MaxHeapSize") != 0) continue;
        flags_print_option(answer, flag);
        text_printf(answer, values[0] ? "\n" : " ");
    }
    text_printf(answer, "\n");
    return true;
}

bool run_set_flag(JavaThread *thread, const char *const *values, Text *answer) {
    if (flags_row_of(values[0]) == flags_count()) return command_refuse(answer, "no such flag '%s'", values[0]);
    if (!flags_may_change(values[0])) return command_refuse(answer, "flag '%s' cannot be changed", values[0]);
    return flags_change_at_safepoint(values[0], values[1]) ||
           command_refuse(answer, "flag value must be a boolean (1/0 or true/false)");
}

bool run_command_line(JavaThread *thread, const char *const *values, Text *answer) {
    text_printf(answer, "VM Arguments:\njvm_args:");
    for (size_t i = 0; i < options.vm_arguments.count; i++) text_printf(answer, " %s", options.vm_arguments.items[i]);
    text_printf(answer, "\njava_command: %s\njava_class_path (initial): %s\n",
                options_property("sun.java.command") ?: "<unknown>", options_property("java.class.path"));
    return true;
}

bool run_log(JavaThread *thread, const char *const *values, Text *answer) {
    if (values[5]) {
        log_print_enabled(answer);
        return true;
    }
    if (values[4]) return log_configure("-Xlog:disable");
    if (!values[0] && !values[1] && !values[2])
        return command_refuse(answer, "Give what, output, decorators, disable or list.");
    SCOPED_TEXT(option);
    const char *output = values[1] ?: "", *quote = strchr(output, ':') ? "\"" : "";
    text_printf(&option, "-Xlog:%s:%s%s%s:%s:%s", values[0] ?: "", quote, output, quote, values[2] ?: "",
                values[3] ?: "");
    return log_configure(option.chars) ||
           command_refuse(answer, "Invalid %s. The VM's own log says why.", option.chars);
}

bool run_version(JavaThread *thread, const char *const *values, Text *answer) {
    text_printf(answer, "rapidan version " RAPIDAN_VERSION "\nJDK %u\n", options.jdk_version);
    return true;
}

bool run_uptime(JavaThread *thread, const char *const *values, Text *answer) {
    char date[40];
    struct tm local;
    strftime(date, sizeof date, "%FT%T%z: ", localtime_r(&(time_t){time(NULL)}, &local));
    text_printf(answer, "%s%.3f s\n", values[0] ? date : "", (double)clock_uptime_ns() / NS_PER_SECOND);
    return true;
}

bool run_code_cache(JavaThread *thread, const char *const *values, Text *answer) {
    code_cache_describe_usage(answer);
    text_printf(answer, "\n");
    return true;
}

bool run_leak_report(JavaThread *thread, const char *const *values, Text *answer) {
    return leaks_report_on_request(values[0], values[1], values[2], answer);
}

typedef struct {
    const char *file_name;
    Text *answer;
    bool is_started;
} Start;

typedef VECTOR(Cld *) Clds;
static void gather(Cld *cld, void *clds) { VECTOR_PUSH((Clds *)clds, cld); }

// What is there already goes first, or its end would be that of something unknown.
static void start_recording(void *context) {
    Start *start = context;
    start->is_started = recorder_start(start->file_name, options_property("sun.java.command") ?: "An embedded VM",
                                       gc_record_sample, start->answer);
    if (!start->is_started) return;
    Clds clds = {0};
    cld_graph_each(gather, &clds);
    while (clds.count) probe_cld_created(VECTOR_POP(&clds));
    VECTOR_FREE(&clds);
    compiler_record_existing_code();
}

bool run_recording_start(JavaThread *thread, const char *const *values, Text *answer) {
    Start start = {values[0], answer, false};
    safepoint_run("StartRecording", start_recording, &start);
    text_printf(answer,
                start.is_started ? "Recording. Recording.save writes the file, and so does the VM's exit.\n" : "\n");
    return start.is_started;
}

bool run_recording_save(JavaThread *thread, const char *const *values, Text *answer) {
    BLOCKED_SCOPE(thread_mutator(thread));
    SCOPED_TEXT(said);
    bool is_saved = recorder_save("saved", &said);
    text_printf(answer, "%s\n", said.chars);
    return is_saved;
}
