// Any bytes, as a heap dump: the reader refuses them with a reason, or the search makes a report of them.
#include "support/check.h"
#include "tests/fuzz/target.h"
#include "vm/diagnostics/leaks/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    Graph graph = {.bytes = data, .size_bytes = size_bytes};
    SCOPED_TEXT(text);
    if (heap_graph_read(&graph, NULL, &text)) {
        Report report = {.occasion = "heap dump"};
        report_build(&report, &graph, &(Question){0}, NULL);
        report_print_json(&text, &report);
        report_print_text(&text, &report);
        report_free(&report);
    }
    CHECK(text.length, "neither a report nor a reason");
    heap_graph_free(&graph);
    return 0;
}
