#include "vm/tools/commands/commands.h"

#define FILE_NAME(kind, meaning) \
    { "filename", kind, meaning " %p is the process id." }
#define ALL \
    { "-all", PARAMETER_SWITCH, "Run no collection first." }
#define PARALLEL \
    { "-parallel", PARAMETER_NAMED, "Accepted. One thread does the work." }

// clang-format off
const Command COMMANDS[] = {
    {"Compiler.codecache", "Print how full the code cache is.", .run = run_code_cache},
    {"GC.class_histogram", "Count the reachable objects of each class.", run_class_histogram, false, {ALL, PARALLEL}},
    {"GC.heap_dump", "Write the heap in HPROF format.", run_heap_dump, false,
     {FILE_NAME(PARAMETER_NEEDED, "A file that does not exist yet."), ALL,
      {"-gz", PARAMETER_NAMED, "Compress it with gzip, at this level from 1 to 9."}, PARALLEL}},
    {"GC.heap_info", "Print how full the heap is.", .run = run_heap_info},
    {"GC.leak_report", "Say why class loaders are still alive.", run_leak_report, false,
     {FILE_NAME(PARAMETER_OPTIONAL, "Replace that file with it: as JSON if it ends in .json, as a page if in .html."),
      {"expect_unloaded", PARAMETER_NAMED, "As -XX:ExpectUnloaded."}, {"expect_alive", PARAMETER_NAMED, "As -XX:ExpectAlive."}}},
    {"GC.run", "Run a whole cycle.", .run = run_gc},
    {"GC.run_finalization", "Call System.runFinalization().", run_finalization, .calls_java = true},
    {"ManagementAgent.start", "Start remote JMX. Give its properties without com.sun.management, as in jmxremote.port=9010.",
     run_jmx_start, true, {{"...", PARAMETER_OPTIONAL, "The properties."}}},
    {"ManagementAgent.start_local", "Start JMX for this user's own tools.", run_jmx_start_local, .calls_java = true},
    {"ManagementAgent.status", "Print where JMX listens.", run_jmx_status, .calls_java = true},
    {"ManagementAgent.stop", "Stop remote JMX.", run_jmx_stop, .calls_java = true},
    {"Recording.save", "End the recording, and write its file.", .run = run_recording_save},
    {"Recording.start", "Record the collector, as -XX:Record does.", run_recording_start, false,
     {FILE_NAME(PARAMETER_NEEDED, "It ends in .html or .json, and is replaced.")}},
    {"Thread.print", "Print the stack of each thread.", run_thread_print, false,
     {{"-l", PARAMETER_SWITCH, "Also the locks of java.util.concurrent that each owns. Runs a cycle."},
      {"-e", PARAMETER_SWITCH, "Accepted. There is nothing more to print."}}},
    {"VM.classloader_stats", "Print the classes and the metadata of each class loader.", .run = run_loader_statistics},
    {"VM.classloaders", "Print the tree of class loaders.", run_class_loaders, false,
     {{"show-classes", PARAMETER_SWITCH, "Also the classes that each has defined."}}},
    {"VM.command_line", "Print how the VM was started.", .run = run_command_line},
    {"VM.flags", "Print the -XX flags that were given.", run_flags, false, {{"-all", PARAMETER_SWITCH, "Print all flags."}}},
    {"VM.log", "Change what is logged. The parts are those of -Xlog.", run_log, false,
     {{"what", PARAMETER_NAMED, "Tags and levels."}, {"output", PARAMETER_NAMED, "stdout, stderr or a file."},
      {"decorators", PARAMETER_NAMED, "What starts each line."}, {"output_options", PARAMETER_NAMED, "Such as filecount=5."},
      {"disable", PARAMETER_SWITCH, "Turn all logging off."}, {"list", PARAMETER_SWITCH, "Print the tags that are logged."}}},
    {"VM.metaspace", "Print how much class metadata there is.", run_metaspace, false,
     {{"basic", PARAMETER_SWITCH, "Accepted."}, {"show-loaders", PARAMETER_SWITCH, "Also for each class loader."}}},
    {"VM.set_flag", "Change HeapDumpOnOutOfMemoryError or HeapDumpPath.", run_set_flag, false,
     {{"name", PARAMETER_NEEDED, "The flag."}, {"value", PARAMETER_NEEDED, "Its new value."}}},
    {"VM.system_properties", "Print the system properties.", run_system_properties, .calls_java = true},
    {"VM.uptime", "Print how long the VM has run.", run_uptime, false, {{"-date", PARAMETER_SWITCH, "Also the time of day."}}},
    {"VM.version", "Print the versions of the VM and the JDK.", .run = run_version},
    {"help", "List the commands, or explain one.", run_help, false,
     {{"command", PARAMETER_OPTIONAL, "Its name."}, {"-all", PARAMETER_SWITCH, "Say what each does."}}},
};
// clang-format on
const size_t COMMAND_COUNT = COUNT_OF(COMMANDS);
