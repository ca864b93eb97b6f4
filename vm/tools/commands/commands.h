// Diagnostic commands. One table serves jcmd, the older tools that attach, and the DiagnosticCommand bean.
#pragma once

#include "vm/runtime/threads/thread.h"

enum { MAX_PARAMETERS = 6 };

typedef enum {
    PARAMETER_SWITCH, // -name, or name=true
    PARAMETER_NAMED,  // name=value
    PARAMETER_NEEDED, // value
    PARAMETER_OPTIONAL,
} ParameterKind;

typedef struct {
    const char *name;
    ParameterKind kind;
    const char *meaning;
} Parameter;

// `values` are in the order of the parameters, and NULL where one is left out or is off. Returns false, having said why
// in `answer` or thrown, if the command cannot be carried out.
typedef bool CommandRun(JavaThread *thread, const char *const *values, Text *answer);

typedef struct {
    const char *name, *meaning;
    CommandRun *run;
    bool calls_java; // If not, it works on a bare thread, and so with the heap full.
    Parameter parameters[MAX_PARAMETERS];
} Command;

EXTERN const Command COMMANDS[];
EXTERN const size_t COMMAND_COUNT;

const Command *command_named(const char *line); // By the first word. NULL if there is none.
size_t command_parameter_count(const Command *command);
// `line` is the name and the arguments, with spaces between them and quotes around any that has one.
bool command_execute(JavaThread *thread, const char *line, Text *answer);
PRINTF_LIKE(2) bool command_refuse(Text *answer, const char *format, ...); // Returns false.

CommandRun run_help;
CommandRun run_gc, run_heap_info, run_class_histogram, run_heap_dump;
CommandRun run_class_loaders, run_loader_statistics, run_metaspace;
CommandRun run_thread_print, run_flags, run_set_flag, run_command_line, run_log, run_version, run_uptime,
    run_code_cache;
CommandRun run_system_properties, run_agent_properties, run_finalization;
CommandRun run_jmx_start, run_jmx_start_local, run_jmx_stop, run_jmx_status;
CommandRun run_leak_report, run_recording_start, run_recording_save;
