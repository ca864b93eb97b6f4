// The order in which the class library must be brought up.
#include "vm/runtime/library/boot.h"

#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "gc/gc.h"
#include "logging/config.h"
#include "logging/log.h"
#include "logging/recorder.h"
#include "support/console.h"
#include "support/descriptors.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/classes/unloading_stress.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/host.h"
#include "vm/runtime/library/boot_classes.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/threads/monitor_table.h"
#include "vm/runtime/threads/threads.h"
#include "vm/runtime/tools_host.h"

#include <stdlib.h>
#include <unistd.h>

static AtomicByte is_booted, is_finishing;
static pid_t process_id;

bool vm_is_booted(void) { return byte_load_acquire(&is_booted); }

static void report_failure(const char *why) {
    console_output("Error occurred during initialization of VM\n%s%s", why ? why : "", why ? "\n" : "");
}

void vm_abort_boot(void) {
    tools_host_remove_files();
    log_flush();
    if (options.abort_hook) options.abort_hook();
    fflush(NULL);
    _exit(1);
}

void vm_abandon_boot(const char *why, const char *detail) {
    SCOPED_TEXT(text);
    text_printf(&text, "%s: %s", why, detail);
    report_failure(text_chars(&text));
    vm_abort_boot();
}

static _Noreturn void abandon_for_want_of_thread(const char *name) {
    vm_abandon_boot("The system refuses a thread", name);
}

static bool start_recorder(Text *why_not) {
    if (!options.recording) return true;
    const char *command = options_property("sun.java.command");
    if (!recorder_start(options.recording, command ? command : "An embedded VM", gc_record_sample, why_not))
        return false;
    recorder_name_thread("main", true);
    return true;
}

// Also runs if native code calls exit(), unless that is in a child, which has only copies of the buffers and locks.
static void save_output(void) {
    if (getpid() != process_id) return;
    tools_host_remove_files();
    recorder_finish("exit");
    log_flush();
}

#ifdef __SANITIZE_THREAD__
void AnnotateBenignRaceSized(const char *file, int line, const void *start, size_t size_bytes, const char *why);
// References are zero-based, so all that they can reach is the heap.
static __attribute__((constructor)) void allow_races_in_heap(void) {
    AnnotateBenignRaceSized(__FILE__, __LINE__, NULL, 32 * GB, "Java programs may race");
    AnnotateBenignRaceSized(__FILE__, __LINE__, &known, sizeof known, "a class that is being published equals none");
}
#endif

static JavaThread *start_machine(void) {
    process_id = getpid();
    atexit(save_output);
    if (options.raise_descriptor_limit) descriptors_raise_limit();
    SCOPED_TEXT(why_not);
    GcConfig config = {.max_bytes = options.max_heap_bytes,
                       .initial_bytes = options.initial_heap_bytes,
                       .soft_ms_per_free_mb = options.soft_ms_per_free_mb,
                       .worker_count = options.gc_worker_count,
                       .processor_count = options.processor_count,
                       .runs_young_cycles = options.young_generation && options.concurrent_cycles,
                       .stops_the_world = !options.concurrent_cycles,
                       .verify = options.verify_gc,
                       .stress = options.stress_gc,
                       .evacuates_all = options.evacuate_every_region,
                       .clears_all_soft = options.stress_class_unloading};
    if (options.stress_class_unloading) unloading_stress_start();
    const char *failure = diagnostics_host_break_safeguard(&why_not) && boot_classes_open(&why_not)
                              ? gc_initialize(&config)
                              : text_chars(&why_not);
    if (!failure && !start_recorder(&why_not)) failure = text_chars(&why_not);
    JavaThread *thread = failure ? NULL : thread_attach_bare();
    if (!thread) {
        report_failure(failure ? failure : "Could not reserve the stack of the main thread");
        return NULL;
    }
    monitor_table_initialize();
    if (!classloading_initialize(options.max_metadata_bytes, options.class_unloading)) {
        report_failure("Could not reserve the table of classes");
        return NULL;
    }
    failure = diagnostics_host_start_leak_report(&why_not) ? compiler_host_initialize() : text_chars(&why_not);
    if (failure) report_failure(failure);
    return failure ? NULL : thread;
}

static bool initialize_each(JavaThread *thread, const char *const *names) {
    for (; *names; names++) {
        Class *class = load_boot_class(thread, *names);
        if (!class || !initialize_class(thread, class)) return false;
    }
    return true;
}
#define INITIALIZE(thread, ...) initialize_each(thread, (const char *const[]){__VA_ARGS__, NULL})

// The errors that are thrown without running Java are only loaded: their initializers have nothing they need.
static bool prepare_core_classes(JavaThread *thread) {
    if (!load_primordial_classes(thread) || !load_boot_class(thread, "java/lang/String")) return false;
    if (!load_boot_class(thread, "java/lang/StackOverflowError")) return false;
    if (!load_boot_class(thread, "java/lang/OutOfMemoryError")) return false;
    out_of_memory_prepare(thread);
    if (!gc_start()) abandon_for_want_of_thread("GC Driver");
    host_open_class_library(thread);
    return !has_exception(thread) && INITIALIZE(thread, "java/lang/String", "java/lang/System", "java/lang/Class");
}

// Its initializer zeroes the constants, so they are set after it, and before Unsafe reads them.
static bool describe_machine_to_unsafe(JavaThread *thread) {
    if (!KNOWN(thread, UnsafeConstants)) return false;
    Ref statics = class_mirror(known.UnsafeConstants);
    FIELD(int32_t, statics, known.UnsafeConstants_ADDRESS_SIZE0) = sizeof(void *);
    FIELD(int32_t, statics, known.UnsafeConstants_PAGE_SIZE) = getpagesize();
    FIELD(uint8_t, statics, known.UnsafeConstants_UNALIGNED_ACCESS) = true;
    return true;
}

// The main thread, the reference threads, the properties and the standard streams.
static bool run_phase_1(JavaThread *thread) {
    threads_create_main(thread);
    if (has_exception(thread) || !KNOWN(thread, Module) || !describe_machine_to_unsafe(thread)) return false;
    if (!INITIALIZE(thread, "java/lang/reflect/Method", "java/lang/ref/Finalizer")) return false;
    call_method(thread, known.System_initPhase1, &NO_VALUE);
    if (has_exception(thread) || !KNOWN(thread, OutOfMemoryError) || !KNOWN(thread, StackOverflowError)) return false;
    host_start_signal_thread(thread);
    // Left to the program's threads, these initializers could deadlock, as each needs the others.
    return !has_exception(thread) &&
           INITIALIZE(thread, "java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName",
                      "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives");
}

// The module system. It reports its own failure.
static bool run_phase_2(JavaThread *thread) {
    return CALL(thread, known.System_initPhase2, int_value(false), int_value(false)).as_int == 0 &&
           !has_exception(thread);
}

// The security manager and the system class loader, which may be the program's own.
static bool run_phase_3(JavaThread *thread) {
    call_method(thread, known.System_initPhase3, &NO_VALUE);
    if (has_exception(thread)) return false;
    cld_make_permanent(loader_cld(get_ref(class_mirror(known.ClassLoader), known.ClassLoader_scl)));
    return true;
}

JavaThread *vm_boot(void) {
    JavaThread *thread = start_machine();
    if (!thread) return NULL;
    HANDLE_SCOPE(thread);
    if (prepare_core_classes(thread) && run_phase_1(thread) && run_phase_2(thread) && run_phase_3(thread)) {
        if (!safepoint_start_periodic_thread()) abandon_for_want_of_thread("Cleanup");
        metadata_restart_growth(); // What the library needs to boot never unloads.
        compiler_host_start();
        byte_store_release(&is_booted, true);
        if (tools_host_start(thread)) return thread;
    }
    if (has_exception(thread)) {
        report_failure(NULL);
        exception_print(pending_exception(thread));
    }
    mutator_block(thread_mutator(thread));
    return NULL;
}

// The caller is blocked, or no mutator. If two threads exit at once, the second waits here for the end.
static void finish(void) {
    if (byte_exchange_acq_rel(&is_finishing, true))
        for (;;) pause();
    gc_shut_down();
    diagnostics_host_vm_exits();
    safepoint_for_exit();
    gc_show_heap_to_leak_checker();
    class_statistics_log_totals();
    if (options.stress_class_unloading) unloading_stress_print_totals();
    if (options.print_code_cache) {
        SCOPED_TEXT(usage);
        code_cache_describe_usage(&usage);
        for (char *rest = usage.chars; rest;) log_print_plain("%s", strsep(&rest, "\n"));
    }
    save_output();
}

void vm_destroy(JavaThread *thread) {
    threads_wait_until_last(thread);
    take_exception(thread);
    diagnostics_host_program_ends();
    if (KNOWN(thread, Shutdown)) call_method(thread, known.Shutdown_shutdown, &NO_VALUE);
    take_exception(thread);
    tools_host_program_has_ended(thread);
    thread_end(thread);
    finish();
}

void vm_destroy_without_hooks(void) {
    console_error("Warning: the shutdown hooks cannot run, as no thread could be made for them.\n");
    JavaThread *thread = thread_attach_bare();
    if (thread) {
        diagnostics_host_program_ends();
        thread_detach_bare(thread);
    }
    finish();
}

void vm_exit(int status) {
    if (current_mutator && u32_load(&current_mutator->state) == MUTATOR_RUNNING) mutator_block(current_mutator);
    finish();
    if (options.exit_hook) options.exit_hook(status);
    exit(status);
}
