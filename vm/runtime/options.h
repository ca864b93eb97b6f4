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
    const char *java_home;
    VECTOR(Property) properties;           // All that JVM_GetProperties returns, the VM's own too. Keys are unique.
    VECTOR(char *) vm_arguments;           // As RuntimeMXBean.getInputArguments() shows them.
    VECTOR(char *) boot_class_path;        // -Xbootclasspath/a
    VECTOR(AssertionRule) assertion_rules; // In the order given.
    bool user_assertions, system_assertions;
    bool enable_preview;

    size_t max_heap_bytes, initial_heap_bytes;
    size_t thread_stack_bytes;
    size_t max_metadata_bytes; // SIZE_MAX if there is no limit.
    size_t code_cache_bytes;
    unsigned processor_count, gc_worker_count;

    bool verify_gc, stress_gc;
    bool class_unloading; // Off by -Xnoclassgc.
    bool direct_code_root_closure;
    bool disable_explicit_gc, exit_on_out_of_memory;
    bool verify_bytecode; // Off by -Xverify:none.
    bool reduce_signals;  // -Xrs
    bool show_null_pointer_details;
    unsigned max_trace_depth;

    bool use_compiler;           // Off by -Xint.
    bool background_compilation; // Off by -Xbatch and -Xcomp: a thread waits for the code it asks for.
    unsigned compile_threshold;  // -Xcomp makes it tiny.
    bool stress_deoptimization;  // Deoptimize at every chance.
    const char *compile_only;    // A glob over "package.Class::method", or NULL.
    const char *print_ir;        // The same.
    bool print_compilation, print_assembly, print_code_cache, write_perf_map;
} Options;

EXTERN Options options;

const char *options_property(const char *key); // NULL if it is not set.
