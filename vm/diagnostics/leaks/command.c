#include "vm/diagnostics/leaks/command.h"

#include "support/clock.h"
#include "support/console.h"
#include "support/parse.h"
#include "vm/diagnostics/hprof/dump_file.h"
#include "vm/diagnostics/leaks/report_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char USAGE[] =
    "Usage: rapidan --leaks <dump> [-XX:LeakReport=<file>] [-XX:ExpectUnloaded=<glob>] [-XX:ExpectAlive=<glob>]";

typedef struct {
    const char *dump, *output;
    Question question;
} Request;

static bool try_take(Request *request, const char *argument) {
    const struct {
        const char *prefix, **value;
    } FLAGS[] = {{"-XX:LeakReport=", &request->output},
                 {"-XX:ExpectUnloaded=", &request->question.expect_unloaded},
                 {"-XX:ExpectAlive=", &request->question.expect_alive}};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (after_prefix(argument, FLAGS[i].prefix)) return (*FLAGS[i].value = after_prefix(argument, FLAGS[i].prefix));
    if (words_have(" --leaks -XX:+FailOnLoaderLeak ", argument)) return true;
    return argument[0] != '-' && !request->dump && (request->dump = argument);
}

static void show_progress(const char *work, double share) {
    static int64_t next_ns = NS_PER_SECOND;
    if (clock_uptime_ns() < next_ns) return;
    next_ns = clock_uptime_ns() + NS_PER_SECOND;
    console_error("%s: %.0f%%\n", work, 100 * share);
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool try_analyze(const Request *request, Report *report, Text *why_not) {
    text_printf(why_not, "Cannot read the heap dump '%s': ", request->dump);
    int file = open(request->dump, O_RDONLY | O_CLOEXEC);
    if (file < 0) text_printf(why_not, "%s", strerror(errno));
    Graph graph = {0};
    bool is_read = file >= 0 && dump_file_map(&graph, file, show_progress, why_not) &&
                   heap_graph_read(&graph, show_progress, why_not);
    if (is_read) {
        if (clock_uptime_ns() > NS_PER_SECOND) console_error("Searching %u objects\n", graph.node_limit - 1);
        report_build(report, &graph, &request->question, NULL);
        report->duration_ms = clock_uptime_ns() / NS_PER_MS;
        why_not->length = 0;
    }
    heap_graph_free(&graph);
    dump_file_unmap(&graph);
    if (file >= 0) close(file);
    return is_read;
}

static bool try_write(const char *output, const Report *report, Text *why_not) {
    bool is_stderr = output && strcmp(output, "-") == 0;
    ReportFile file = {.path = memory_copy_string("-"), .descriptor = dup(is_stderr ? STDERR_FILENO : STDOUT_FILENO)};
    if (output && !is_stderr) report_file_close(&file);
    bool is_written = (!output || is_stderr || report_file_open(&file, output, why_not)) &&
                      report_file_append(&file, report, why_not);
    report_file_close(&file);
    return is_written;
}

int rapidan_report_leaks(int count, char **arguments) {
    Request request = {0};
    SCOPED_TEXT(said);
    for (int i = 0; i < count && !said.length; i++)
        if (!try_take(&request, arguments[i]))
            text_printf(&said, "'%s' means nothing to --leaks.\n%s", arguments[i], USAGE);
    if (!said.length && !request.dump) text_printf(&said, "--leaks needs a heap dump.\n%s", USAGE);
    if (!said.length && request.output && is_same_file(request.output, request.dump))
        text_printf(&said, "The report would replace the dump.");
    Report report = {.occasion = "heap dump"};
    bool is_done = !said.length && try_analyze(&request, &report, &said) && try_write(request.output, &report, &said);
    if (is_done) report_print_verdict(&said, &report);
    // A dump cannot tell a loader that is gone from a name that is wrong.
    if (is_done && request.question.expect_unloaded && !report.has_match)
        text_printf(&said, "No loader in the dump matches -XX:ExpectUnloaded: all are gone, or the glob is wrong.\n");
    console_error(is_done ? "%s" : "Error: %s\n", said.chars);
    int code = !is_done ? 1 : report_passes(&report) ? 0 : EXIT_LOADER_LEAK;
    report_free(&report);
    return code;
}
