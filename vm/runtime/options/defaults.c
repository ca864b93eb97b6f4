#include "vm/runtime/options/defaults.h"

#include "gc/gc.h"
#include "logging/config.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/machine.h"
#include "support/text.h"
#include "vm/runtime/options/flags.h"

#include <limits.h>

#ifdef __SANITIZE_ADDRESS__
#define LARGEST_DEFAULT_HEAP_BYTES GB // The sanitizer leaves little room where 32-bit references reach.
#else
#define LARGEST_DEFAULT_HEAP_BYTES (28 * GB)
#endif

enum { SMALLEST_HEAP_BYTES = 2 * MB, SMALL_MACHINE_HEAP_BYTES = 128 * MB, SMALLEST_STACK_BYTES = 136 * KB };

enum { STRESS_COMPILE_THRESHOLD = 100 }; // Soon enough that short-lived classes have code when they die.

static size_t share_of_memory(double percentage) {
    double bytes = (double)options.memory_bytes * percentage / 100;
    // Stacks, compiled code, the collector's tables and malloc() need address space too.
    size_t largest_bytes = MIN(LARGEST_DEFAULT_HEAP_BYTES, machine_address_space_bytes() / 4);
    return align_down((size_t)MIN(bytes, (double)largest_bytes), MB);
}

static void size_from_machine(void) {
    Machine machine = options.use_container_limits ? machine_in_container() : machine_hardware();
    options.processor_count_was_given = options.processor_count;
    if (!options.processor_count) options.processor_count = machine.processor_count;
    if (!options.memory_bytes) options.memory_bytes = machine.memory_bytes;

    if (options.initial_heap_bytes <= options.max_heap_bytes || !options.max_heap_bytes) { // Else they are refused.
        flags_cap("MaxHeapSize", &options.max_heap_bytes, MAX_HEAP_BYTES);
        flags_cap("InitialHeapSize", &options.initial_heap_bytes, MAX_HEAP_BYTES);
    }
    if (!options.max_heap_bytes) {
        // A small machine gives up to half of what it has.
        size_t least_bytes = MAX(MIN(share_of_memory(50), SMALL_MACHINE_HEAP_BYTES), options.initial_heap_bytes);
        options.max_heap_bytes = MAX(share_of_memory(options.max_memory_percentage), least_bytes);
    }
    if (!options.initial_heap_bytes)
        options.initial_heap_bytes = MIN(share_of_memory(options.initial_memory_percentage), options.max_heap_bytes);
}

static const char *heap_complaint(void) {
    if (options.initial_heap_bytes > options.max_heap_bytes)
        return "Initial heap size set to a larger value than the maximum heap size";
    if (options.max_heap_bytes < SMALLEST_HEAP_BYTES) return "Too small maximum heap";
    if (options.initial_heap_bytes && options.initial_heap_bytes < MB) return "Too small initial heap";
    return NULL;
}

static bool apply_old_logging_flags(void) {
    if (options.trace_safepoint_cleanup) log_select_on_stdout("safepointcleanup");
    if (options.print_gc) LOG_WARNING(TAGS_GC, "-XX:+PrintGC is deprecated. Will use -Xlog:gc instead.");
    if (options.print_gc_details)
        LOG_WARNING(TAGS_GC, "-XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* instead.");
    const char *selectors = options.print_gc_details ? "gc*" : "gc";
    if (!options.gc_log_file) {
        if (options.print_gc || options.print_gc_details) log_select_on_stdout(selectors);
        return true;
    }
    LOG_WARNING(TAGS_GC, "-Xloggc is deprecated. Will use -Xlog:gc:%s instead.", options.gc_log_file);
    SCOPED_TEXT(option);
    text_printf(&option, "-Xlog:%s:file=\"%s\"", selectors, options.gc_log_file);
    return log_configure(option.chars);
}

static void settle_unloading_stress(void) {
    options.compile_threshold = MIN(options.compile_threshold, STRESS_COMPILE_THRESHOLD);
    if (!options.stress_seed) options.stress_seed = 1 + (unsigned)(clock_wall_ns() / NS_PER_US % 999999);
}

OptionsVerdict options_settle(void) {
    if (!apply_old_logging_flags()) return OPTIONS_MALFORMED;
    if (options.thread_stack_bytes < SMALLEST_STACK_BYTES) {
        log_print_plain("%s", "");
        log_print_plain("The Java thread stack size specified is too small. Specify at least %zuk",
                        SMALLEST_STACK_BYTES / KB);
        return OPTIONS_MALFORMED;
    }
    size_from_machine();
    const char *complaint = heap_complaint();
    if (complaint) {
        log_print_plain("Error occurred during initialization of VM");
        log_print_plain("%s", complaint);
        return OPTIONS_IMPOSSIBLE;
    }
    if (options.stress_class_unloading) settle_unloading_stress();
    if (options.broken_safeguard) options.verify_gc = true;
    if (!options.max_trace_depth) options.max_trace_depth = INT_MAX;
    if (options.log_asynchronously) log_start_async(options.async_log_buffer_bytes);
    return OPTIONS_ACCEPTED;
}
