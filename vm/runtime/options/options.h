// What the command line asked for.
//
// Invariant: filled in, defaults too, before the VM boots, and never changed afterwards.
#pragma once

#include "support/vector.h"

typedef struct {
    char *key, *value;
} Property;

typedef struct {
    char *name; // A class, or a package without its "..."; dotted.
    bool is_package, is_enabled;
} AssertionRule;

typedef struct {
    char *library;         // A path if it has a slash; else a name, such as "instrument".
    const char *arguments; // Or NULL.
} AgentOption;

typedef struct {
    const char *java_home;          // The JDK itself.
    const char *own_home;           // What the property java.home names: see own_home.h.
    unsigned jdk_version;           // 17, 21 or 25. Only known_list.h and vm/jdk/versions/ go by it.
    VECTOR(Property) properties;    // All that JVM_GetProperties returns, the VM's own too. Keys are unique.
    VECTOR(char *) vm_arguments;    // As RuntimeMXBean.getInputArguments() shows them.
    VECTOR(char *) boot_class_path; // -Xbootclasspath/a
    VECTOR(AgentOption) agents;
    VECTOR(AssertionRule) assertion_rules; // In the order given.
    bool user_assertions, system_assertions;
    bool enable_preview, disable_finalization;

    size_t max_heap_bytes;
    size_t initial_heap_bytes; // Zero unless it was asked for.
    size_t thread_stack_bytes;
    size_t max_metadata_bytes; // SIZE_MAX if there is no limit.
    size_t code_cache_bytes;
    unsigned processor_count; // At the start.
    bool processor_count_was_given;
    unsigned gc_worker_count; // Zero leaves it to the collector.
    size_t soft_ms_per_free_mb;
    bool use_code_cache_flushing;
    bool raise_descriptor_limit;
    bool use_container_limits;

    bool concurrent_cycles, young_generation, verify_gc, stress_gc, evacuate_every_region;
    const char *broken_safeguard; // Its name, or NULL.
    bool class_unloading;         // Off by -Xnoclassgc.
    bool direct_code_root_closure;
    bool disable_explicit_gc, exit_on_out_of_memory;
    bool verify_bytecode; // Off by -Xverify:none.
    bool reduce_signals;  // -Xrs
    bool show_null_pointer_details;
    unsigned max_trace_depth;

    bool stress_class_unloading;
    unsigned stress_seed;
    const char *leak_report, *expect_unloaded, *expect_alive; // Each may be NULL.
    bool fail_on_loader_leak;
    const char *recording; // NULL if there is none.

    bool use_compiler;           // Off by -Xint.
    bool background_compilation; // Off by -Xbatch and -Xcomp: a thread waits for the code it asks for.
    unsigned compile_threshold;  // -Xcomp makes it tiny.
    bool stress_deoptimization;  // Deoptimize at every chance.
    const char *compile_only;    // A glob over "package.Class::method", or NULL.
    const char *print_ir;        // The same.
    bool print_compilation, print_assembly, print_code_cache, write_perf_map;

    bool starts_management_agent;
    bool disable_attaching, allow_late_agents, use_counters, hide_counters;
    bool dump_heap_on_out_of_memory; // These two may be changed while the program runs: see flags_change().
    const char *heap_dump_path;
    unsigned heap_dump_gzip_level;

    const char *error_file;        // Where a crash report goes, or NULL.
    void (*exit_hook)(int status); // From a program that embeds the VM, or NULL. Called just before exit.
    void (*abort_hook)(void);      // The same, for a crash or a boot that fails.

    // What follows matters only while the rest is worked out.
    size_t memory_bytes, max_direct_memory_bytes, async_log_buffer_bytes;
    double max_memory_percentage, initial_memory_percentage;
    const char *gc_log_file;
    bool ignore_unrecognized, print_warnings, print_flags, log_asynchronously;
    bool print_gc, print_gc_details, trace_safepoint_cleanup;
} Options;

EXTERN Options options;

typedef enum {
    OPTIONS_ACCEPTED,
    OPTIONS_ANSWERED,   // They only asked for help, which is printed: exit with 0.
    OPTIONS_MALFORMED,  // The reason is printed, and the launcher adds that no VM could be created.
    OPTIONS_UNKNOWN,    // The same, for an option that there is not.
    OPTIONS_IMPOSSIBLE, // Well formed, but no VM can start so. All is said: exit with 1.
} OptionsVerdict;

// Reads JAVA_TOOL_OPTIONS, then `arguments`, then _JAVA_OPTIONS; configures logging, and finds the JDK.
MUST_USE OptionsVerdict options_parse(const char *const *arguments, size_t count, bool ignore_unrecognized);

const char *options_property(const char *key); // NULL if it is not set.
