#include "vm/runtime/classes/unloading_stress.h"

#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "support/console.h"
#include "support/probe.h"
#include "vm/runtime/options/options.h"

void unloading_stress_start(void) {
    console_error("Stressing class unloading with -XX:StressSeed=%u\n", options.stress_seed);
    probes_start_delaying(options.stress_seed);
    memory_poisons_freed = true;
}

static void print_row(const char *name, uint64_t made, uint64_t freed) {
    console_error("  %-20s %14lu %14lu %14lu\n", name, made, freed, made - freed);
}

void unloading_stress_print_totals(void) {
    ClassStatistics classes = class_statistics();
    CodeCacheUsage code = code_cache_usage();
    console_error("Class unloading under -XX:StressSeed=%u\n  %-20s %14s %14s %14s\n", options.stress_seed, "", "made",
                  "freed", "alive");
    print_row("loaders", classes.loaders_created, classes.loaders_unloaded);
    print_row("class loader data", classes.clds_created, classes.clds_unloaded);
    print_row("classes", classes.classes_loaded, classes.classes_unloaded);
    print_row("nmethods", code.nmethods_installed, code.nmethods_freed);
    print_row("dependencies", classes.dependencies[DEPENDENCY_RECORDED], classes.dependencies_unloaded);
    print_row("metadata bytes", classes.metadata_reserved_bytes + classes.metadata_freed_bytes,
              classes.metadata_freed_bytes);
    print_row("code bytes", code.used_bytes + code.freed_bytes, code.freed_bytes);
}
