#include "vm/diagnostics/leaks/leaks.h"

#include "classloading/cld_graph.h"
#include "gc/gc.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/console.h"
#include "support/faults.h"
#include "support/service_thread.h"
#include "support/unicode.h"
#include "vm/diagnostics/leaks/report.h"
#include "vm/diagnostics/leaks/report_file.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/safepoint.h"

#include <errno.h>
#include <fnmatch.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_LOADER_LEAK = 3, REPORT_SIGNAL = SIGUSR1 };

static AtomicByte has_noted_exit, has_noted_shortage;
static sem_t report_requests;

static bool is_closed(Ref loader) {
    if (!known.URLClassLoader || !class_is_subtype(object_class(loader), known.URLClassLoader)) return false;
    Ref path = get_ref(loader, known.URLClassLoader_ucp);
    return !ref_is_null(path) && FIELD(uint8_t, path, known.URLClassPath_closed);
}

// The interpreter prepares a method when it is first called.
static bool has_any_been_closed(void) {
    return known.URLClassLoader && pointer_load_acquire(&known.URLClassLoader_close->prepared);
}

static bool is_expected_to_unload(Ref loader) {
    if (!options.expect_unloaded) return false;
    if (fnmatch(options.expect_unloaded, class_java_name(object_class(loader)), 0) == 0) return true;
    Ref name = get_ref(loader, known.ClassLoader_name);
    if (ref_is_null(name)) return false;
    SCOPED_TEXT(modified);
    SCOPED_TEXT(standard);
    string_print(&modified, name);
    text_append_readable(&standard, text_chars(&modified));
    return fnmatch(options.expect_unloaded, text_chars(&standard), 0) == 0;
}

static bool covers_every_loader(void) { return !options.expect_unloaded && !has_any_been_closed(); }

// NULL if the report leaves the loader out. Reflection's own loaders live exactly as long as the class they serve.
static const char *why_covered(Ref loader) {
    const Cld *cld = cld_of_loader(loader);
    if ((cld && cld->is_permanent) || class_is_subtype(object_class(loader), known.BuiltinClassLoader)) return NULL;
    if (is_closed(loader)) return "closed";
    if (is_expected_to_unload(loader)) return "expected to unload";
    return covers_every_loader() && object_class(loader) != known.DelegatingClassLoader ? "could unload" : NULL;
}

static const char *why_asked(Ref loader) { return "asked about"; }

typedef struct {
    Report report;
    Handle reference; // To the one loader that is asked about, or left out.
} Request;

static bool is_suspect(Ref loader, void *context) {
    const Request *request = context;
    if (!request->reference.root) return why_covered(loader);
    return ref_same(loader, gc_load_weak(ref_slot(deref(request->reference), REFERENT_OFFSET), WEAK_PHANTOM_PEEK));
}

static void search_and_explain(void *context) {
    Request *request = context;
    Report *report = &request->report;
    int64_t start_ns = clock_now_ns();
    Search search = {0};
    if (search_heap(&search, is_suspect, request))
        report_build(report, &search, request->reference.root ? why_asked : why_covered);
    else
        LOG_WARNING(TAGS_CLASS_LEAK, "There is no native memory to search the heap with: the leak report is empty.");
    search_free(&search);
    report->scope = covers_every_loader()     ? "every loader that could unload"
                    : options.expect_unloaded ? "closed URLClassLoaders, and loaders that match -XX:ExpectUnloaded"
                                              : "closed URLClassLoaders";
    report->uptime_ms = clock_uptime_ns() / NS_PER_MS;
    report->duration_ms = (clock_now_ns() - start_ns) / NS_PER_MS;
}

// Returns how many loaders are held strongly.
static size_t write_report(const char *occasion) {
    Request request = {.report.occasion = occasion};
    safepoint_run("LeakReport", search_and_explain, &request);
    size_t leaked_count = request.report.strongly_held_count;
    if (options.leak_report || leaked_count > 0) report_file_write(&request.report);
    report_free(&request.report);
    return leaked_count;
}

void leaks_explain_referent(Handle reference, Text *explanation) {
    Request request = {.reference = reference};
    safepoint_run("LeakReport", search_and_explain, &request);
    if (request.report.leaks.count > 0) leak_print_text(explanation, &request.report.leaks.items[0]);
    report_free(&request.report);
}

// The launcher, not the VM, decides the status when main() returns.
static void fail_if_successful(int status, void *leaked_count) {
    if (status != 0) return;
    console_error("Exiting with %d: class loaders that should be gone are held strongly (%zu).\n", EXIT_LOADER_LEAK,
                  (size_t)leaked_count);
    fflush(NULL);
    _exit(EXIT_LOADER_LEAK);
}

// A cycle queues the references whose clean-up may free a loader in the next.
static void collect_until_nothing_unloads(void) {
    enum { MAX_CYCLES = 4 };
    uint64_t unloaded_before = UINT64_MAX;
    for (int i = 0; i < MAX_CYCLES && class_statistics().clds_unloaded != unloaded_before; i++) {
        unloaded_before = class_statistics().clds_unloaded;
        gc_collect(GC_CAUSE_EXPLICIT);
    }
}

void diagnostics_host_program_ends(void) {
    if (!options.leak_report && !options.fail_on_loader_leak) return;
    if (byte_exchange_acq_rel(&has_noted_exit, true)) return;
    collect_until_nothing_unloads();
    size_t leaked_count = write_report("exit");
    if (options.fail_on_loader_leak && leaked_count > 0) on_exit(fail_if_successful, (void *)leaked_count);
}

void diagnostics_host_out_of_metadata(void) {
    if (options.leak_report && !byte_exchange_acq_rel(&has_noted_shortage, true)) write_report("out of metadata");
}

static void request_report(int signal_number) {
    int saved_errno = errno;
    sem_post(&report_requests);
    errno = saved_errno;
}

static void *serve_report_requests(void *unused) {
    signal_unblock(REPORT_SIGNAL); // The process may have been started with it blocked.
    for (;;) {
        if (sem_wait(&report_requests) != 0) continue;
        JavaThread *thread = thread_attach_bare();
        if (!thread) continue;
        write_report("signal");
        thread_detach_bare(thread);
    }
    return NULL;
}

bool diagnostics_host_start_leak_report(Text *why_not) {
    if (!options.leak_report) return true;
    if (!report_file_open(options.leak_report, why_not)) return false;
    sem_init(&report_requests, 0, 0);
    int error = service_thread_start("Leak report", SERVICE_STACK_BYTES, serve_report_requests, NULL);
    if (error) {
        text_printf(why_not, "Cannot start the thread of the leak report: %s", strerror(error));
        return false;
    }
    sigaction(REPORT_SIGNAL, &(struct sigaction){.sa_handler = request_report, .sa_flags = SA_RESTART}, NULL);
    return true;
}

bool leaks_report_on_request(const char *file_name, const char *expect_unloaded, const char *expect_alive,
                             Text *answer) {
    Request request = {.report.occasion = "request"};
    safepoint_run("LeakReport", search_and_explain, &request);
    report_print_text(answer, &request.report);
    report_free(&request.report);
    return true;
}
