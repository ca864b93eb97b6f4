#include "vm/diagnostics/leaks/leaks.h"

#include "classloading/cld_graph.h"
#include "gc/gc.h"
#include "logging/log.h"
#include "support/console.h"
#include "vm/diagnostics/leaks/live.h"
#include "vm/diagnostics/leaks/report_file.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/options/options.h"

#include <stdio.h>
#include <unistd.h>

static AtomicByte has_noted_exit, has_noted_shortage;
static Lock file_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static ReportFile file; // Of -XX:LeakReport. With no path, reports go to stderr.

static LiveRequest usual_request(void) {
    return (LiveRequest){.question = {.expect_unloaded = options.expect_unloaded, .expect_alive = options.expect_alive},
                         .joins_history = true};
}

static void print_to_stderr(const Text *text) { console_write(STDERR_FILENO, text->chars, text->length); }

static void write_report(const Report *report) {
    BLOCKED_SCOPE(current_mutator);
    LOCKED_SCOPE(&file_lock);
    SCOPED_TEXT(why_not);
    if (file.path && report_file_append(&file, report, &why_not)) return;
    if (file.path) LOG_WARNING(TAGS_CLASS_LEAK, "%s", why_not.chars);
    SCOPED_TEXT(text);
    report_print_text(&text, report);
    print_to_stderr(&text);
}

static void report_now(const char *occasion, bool shows_metadata) {
    Report report = {.occasion = occasion};
    LiveRequest request = usual_request();
    request.shows_metadata = shows_metadata;
    report_on_live_heap(&report, request);
    write_report(&report);
    report_free(&report);
}

void leaks_report_on_signal(void) { report_now("signal", false); }

void diagnostics_host_out_of_metadata(void) {
    if (options.leak_report && !byte_exchange_acq_rel(&has_noted_shortage, true)) report_now("out of metadata", true);
}

bool leaks_report_on_request(const char *file_name, const char *expect_unloaded, const char *expect_alive,
                             Text *answer) {
    LiveRequest request = usual_request();
    if (expect_unloaded) request.question.expect_unloaded = expect_unloaded;
    if (expect_alive) request.question.expect_alive = expect_alive;
    Report report = {.occasion = "request"};
    report_on_live_heap(&report, request);
    BLOCKED_SCOPE(current_mutator);
    bool is_written = true;
    if (file_name) {
        ReportFile asked;
        is_written = report_file_open(&asked, file_name, answer) && report_file_append(&asked, &report, answer);
        text_printf(answer, is_written ? "Wrote %s\n" : "\n", asked.path);
        report_file_close(&asked);
    } else {
        report_print_text(answer, &report);
    }
    report_print_verdict(answer, &report);
    report_free(&report);
    return is_written;
}

static void explain(LiveRequest request, Reachability weakest, Text *explanation) {
    Report report = {0};
    report_on_live_heap(&report, request);
    if (report.complaint) text_printf(explanation, "%s\n", report.complaint);
    for (size_t i = 0; i < report.leaks.count; i++)
        if (report.leaks.items[i].reachability <= weakest) leak_print_text(explanation, &report.leaks.items[i]);
    report_free(&report);
}

void leaks_explain_referent(Handle reference, Text *explanation) {
    explain((LiveRequest){.only = reference}, NOT_REACHED, explanation);
}

void leaks_explain_younger(int64_t since_ns, Handle ignored, Text *explanation) {
    LiveRequest request = {.question = usual_request().question, .ignored = ignored};
    request.question.made_since_ns = since_ns;
    explain(request, HELD_STRONGLY, explanation);
}

bool leaks_have_younger(int64_t since_ns) { return origins_newest_ns() > since_ns; }

// The launcher, not the VM, decides the status when main() returns.
static void fail_if_successful(int status, void *leaked_count) {
    if (status != 0) return;
    if (leaked_count)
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

static void apply_gate(const Report *report) {
    SCOPED_TEXT(verdict);
    report_print_verdict(&verdict, report);
    BLOCKED_SCOPE(current_mutator);
    print_to_stderr(&verdict);
    if (!report_passes(report)) on_exit(fail_if_successful, (void *)report->strongly_held_count);
}

void diagnostics_host_program_ends(void) {
    if (!options.leak_report && !options.fail_on_loader_leak) return;
    if (byte_exchange_acq_rel(&has_noted_exit, true)) return;
    collect_until_nothing_unloads();
    Report report = {.occasion = "exit"};
    report_on_live_heap(&report, usual_request());
    if (options.expect_unloaded && !report.has_match && !origins_have_expected_loader() && !report.complaint)
        report.complaint = "-XX:ExpectUnloaded names no loader of this run, so it checks nothing.";
    if (options.leak_report || report.strongly_held_count) write_report(&report);
    if (options.fail_on_loader_leak) apply_gate(&report);
    report_free(&report);
}

bool diagnostics_host_start_leak_report(Text *why_not) {
    return !options.leak_report || strcmp(options.leak_report, "-") == 0 ||
           report_file_open(&file, options.leak_report, why_not);
}
