// Every -XX flag: its name, its field of Options, its default, its lowest and highest value, and what it does. The
// field's type says how it is written. A default below the lowest value stands for one that is worked out.
//
// This one table gives the parser, --help and -XX:+PrintFlagsFinal; a test holds docs/flags.md to it.
#pragma once

#include "vm/runtime/options/options.h"

#include <limits.h>

// clang-format off
#define EACH_FLAG(X) \
    X(MaxHeapSize, max_heap_bytes, 0, 1, SIZE_MAX, "the largest heap (-Xmx)") \
    X(InitialHeapSize, initial_heap_bytes, 0, 0, SIZE_MAX, "no cycle starts while less is in use (-Xms)") \
    X(MaxRAM, memory_bytes, 0, 1, SIZE_MAX, "take the machine to have this much memory") \
    X(MaxRAMPercentage, max_memory_percentage, 25, 0, 100, "the largest heap, as a share of that memory") \
    X(InitialRAMPercentage, initial_memory_percentage, 0, 0, 100, "the initial heap, as a share of that memory") \
    X(MaxMetaspaceSize, max_metadata_bytes, SIZE_MAX, 0, SIZE_MAX, "the limit of class metadata") \
    X(MaxDirectMemorySize, max_direct_memory_bytes, 0, 0, INT64_MAX, "the limit of direct buffers; 0: as the heap") \
    X(ReservedCodeCacheSize, code_cache_bytes, 240 * MB, 256 * KB, GB, "room for compiled code") \
    X(UseCodeCacheFlushing, use_code_cache_flushing, true, 0, 1, "evict cold code when that room runs short") \
    X(ActiveProcessorCount, processor_count, 0, 1, 4096, "take the machine to have so many processors") \
    X(UseContainerSupport, use_container_limits, true, 0, 1, "respect the memory and CPU limits of control groups") \
    X(MaxFDLimit, raise_descriptor_limit, true, 0, 1, "raise the soft limit on open files to the hard one") \
    X(SoftRefLRUPolicyMSPerMB, soft_ms_per_free_mb, 1000, 0, INT64_MAX, "ms an unused soft referent lives, per free MiB") \
    X(ConcGCThreads, gc_worker_count, 0, 0, 256, "collector workers; 0: by the number of processors") \
    X(UseConcurrentCycles, concurrent_cycles, true, 0, 1, "if off, a filling heap gets a full collection, to compare with") \
    X(UseYoungGeneration, young_generation, true, 0, 1, "run young cycles; if off, each cycle traces the whole heap") \
    X(VerifyGC, verify_gc, false, 0, 1, "check the heap at each phase boundary, and poison freed regions") \
    X(StressGC, stress_gc, false, 0, 1, "run cycles back to back, evacuating every region") \
    X(EvacuateEveryRegion, evacuate_every_region, false, 0, 1, "move all that can move, in every cycle") \
    X(Break, broken_safeguard, NULL, 0, 0, "switch this safeguard off, for a lesson; turns VerifyGC on") \
    X(ClassUnloading, class_unloading, true, 0, 1, "unload classes (off: -Xnoclassgc)") \
    X(DirectCodeRootClosure, direct_code_root_closure, true, 0, 1, "unloading heals nmethods by the direct closure") \
    X(DisableExplicitGC, disable_explicit_gc, false, 0, 1, "make System.gc() do nothing") \
    X(ExitOnOutOfMemoryError, exit_on_out_of_memory, false, 0, 1, "exit with 3 at the first OutOfMemoryError") \
    X(StressClassUnloading, stress_class_unloading, false, 0, 1, "unload as early and as often as is legal") \
    X(StressSeed, stress_seed, 0, 1, INT_MAX, "the seed of its delays; by default, a new one each run") \
    X(Record, recording, NULL, 0, 0, "record the collector in this file (.html: a page; .json: for Perfetto)") \
    X(LeakReport, leak_report, NULL, 0, 0, "say why loaders are alive, in this file (.json; .html: a page; -: stderr)") \
    X(ExpectUnloaded, expect_unloaded, NULL, 0, 0, "loaders whose name or class matches this glob should be gone") \
    X(ExpectAlive, expect_alive, NULL, 0, 0, "those that match this glob are in use, unless closed or stopped") \
    X(FailOnLoaderLeak, fail_on_loader_leak, false, 0, 1, "exit with 3, not 0, if a loader that should be gone is held") \
    X(UseCompiler, use_compiler, true, 0, 1, "compile hot methods (off: -Xint)") \
    X(BackgroundCompilation, background_compilation, true, 0, 1, "run on while a method compiles (off: -Xbatch)") \
    X(CompileThreshold, compile_threshold, 300, 1, 1 << 24, "how hot a method must be to be compiled") \
    X(CompileOnly, compile_only, NULL, 0, 0, "compile only what matches this glob over pkg.Class::method") \
    X(StressDeoptimization, stress_deoptimization, false, 0, 1, "leave compiled code at every chance") \
    X(PrintCompilation, print_compilation, false, 0, 1, "print a line for each method compiled or invalidated") \
    X(PrintIR, print_ir, NULL, 0, 0, "print the compiler's graph of methods that match this glob") \
    X(PrintAssembly, print_assembly, false, 0, 1, "print the machine code of compiled methods") \
    X(PrintCodeCache, print_code_cache, false, 0, 1, "print the use of the code cache at exit") \
    X(WritePerfMap, write_perf_map, false, 0, 1, "name compiled code for perf, in /tmp/perf-PID.map") \
    X(BytecodeVerificationRemote, verify_bytecode, true, 0, 1, "verify all but boot classes (off: -Xverify:none)") \
    X(ShowCodeDetailsInExceptionMessages, show_null_pointer_details, true, 0, 1, "say what was null") \
    X(MaxJavaStackTraceDepth, max_trace_depth, 1024, 0, INT_MAX, "frames kept in a stack trace; 0: all") \
    X(ReduceSignalUsage, reduce_signals, false, 0, 1, "leave HUP, INT, TERM and QUIT alone (-Xrs)") \
    X(HeapDumpOnOutOfMemoryError, dump_heap_on_out_of_memory, false, 0, 1, "dump the heap at the first OutOfMemoryError") \
    X(HeapDumpGzipLevel, heap_dump_gzip_level, 0, 0, 9, "compress that dump at this level") \
    X(HeapDumpPath, heap_dump_path, NULL, 0, 0, "the file or folder for that, not java_pid%p.hprof") \
    X(DisableAttachMechanism, disable_attaching, false, 0, 1, "let no tool attach") \
    X(EnableDynamicAgentLoading, allow_late_agents, true, 0, 1, "let a tool that has attached load an agent") \
    X(UsePerfData, use_counters, true, 0, 1, "keep the counters that jps and jstat read") \
    X(PerfDisableSharedMem, hide_counters, false, 0, 1, "the same as turning that off") \
    X(ErrorFile, error_file, NULL, 0, 0, "save a crash report here, not as hs_err_pid%p.log") \
    X(TraceSafepointCleanupTime, trace_safepoint_cleanup, false, 0, 1, "the same as -Xlog:safepointcleanup") \
    X(PrintGC, print_gc, false, 0, 1, "the old name of -Xlog:gc") \
    X(PrintGCDetails, print_gc_details, false, 0, 1, "the old name of -Xlog:gc*") \
    X(AsyncLogBufferSize, async_log_buffer_bytes, 2 * MB, 100 * KB, 50 * MB, "the buffer of -Xlog:async") \
    X(PrintWarnings, print_warnings, true, 0, 1, "warn of options that mean nothing here") \
    X(IgnoreUnrecognizedVMOptions, ignore_unrecognized, false, 0, 1, "pass over unknown options") \
    X(PrintFlagsFinal, print_flags, false, 0, 1, "print the value of every flag at start")
// clang-format on

typedef enum { FLAG_SWITCH, FLAG_COUNT, FLAG_SIZE, FLAG_PERCENTAGE, FLAG_TEXT } FlagKind;

typedef struct {
    const char *name, *meaning;
    FlagKind kind;
    size_t offset; // In Options.
    uint64_t lowest, highest;
} Flag;

// clang-format off
#define FLAG_KIND(field) \
    _Generic(((Options *)0)->field, bool: FLAG_SWITCH, unsigned: FLAG_COUNT, size_t: FLAG_SIZE, \
             double: FLAG_PERCENTAGE, const char *: FLAG_TEXT)
// clang-format on
// static const Flag FLAGS[] = {EACH_FLAG(FLAG_ROW)};
#define FLAG_ROW(name, field, initial, lowest, highest, meaning) \
    {#name, meaning, FLAG_KIND(field), offsetof(Options, field), lowest, highest},

// What follows the name of a flag that is no switch.
static inline const char *flag_placeholder(const Flag *flag) {
    static const char *const BY_KIND[] = {"", "=<number>", "=<size>", "=<percent>", "=<text>"};
    return BY_KIND[flag->kind];
}
