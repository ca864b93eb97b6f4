#include "vm/diagnostics/leaks/live.h"

#include "gc/gc.h"
#include "support/clock.h"
#include "vm/diagnostics/hprof/dump.h"
#include "vm/diagnostics/hprof/dump_file.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/safepoint.h"

#include <string.h>
#include <unistd.h>

// A larger heap's outline goes to a file, whose pages the system can take back.
#define LARGEST_HEAP_IN_MEMORY (64 * MB)

typedef struct {
    Report *report;
    LiveRequest request;
    DumpTarget target;
    VECTOR(uint64_t) ignored_ids;
    int error;
} Outline;

static Lock history_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static History history;

static void take_outline(void *context) {
    Outline *outline = context;
    LiveRequest *request = &outline->request;
    gc_thread_process_roots(&current_thread()->gc);
    if (request->only.root) { // If it is dead, an id that nothing has stands for it.
        Ref loader = gc_load_weak(ref_slot(deref(request->only), REFERENT_OFFSET), WEAK_PHANTOM_PEEK);
        request->question.only_id = ref_is_null(loader) ? 1 : heap_dump_id(loader);
    }
    for (int32_t i = 0; request->ignored.root && i < array_length(deref(request->ignored)); i++)
        VECTOR_PUSH(&outline->ignored_ids, heap_dump_id(array_get(deref(request->ignored), i)));
    if (request->shows_metadata) report_metadata(outline->report);
    outline->error = heap_dump_write(&outline->target);
}

static bool try_read(Outline *outline, Graph *graph, Text *why_not) {
    DumpTarget *target = &outline->target;
    *graph = (Graph){.bytes = target->bytes, .size_bytes = target->size_bytes};
    if (outline->error)
        text_printf(why_not, "%s%s", target->descriptor < 0 ? "" : "in $TMPDIR: ", strerror(outline->error));
    if (outline->error) return false;
    return (target->descriptor < 0 || dump_file_map(graph, target->descriptor, NULL, why_not)) &&
           heap_graph_read(graph, NULL, why_not);
}

static void search_outline(Outline *outline) {
    Question *question = &outline->request.question;
    question->ignored_ids = outline->ignored_ids.items;
    question->ignored_count = outline->ignored_ids.count;
    Graph graph;
    SCOPED_TEXT(why_not);
    text_printf(&why_not, "The heap cannot be searched: ");
    if (!try_read(outline, &graph, &why_not)) {
        outline->report->scope = "nothing";
        outline->report->complaint = arena_keep_text(&outline->report->arena, &why_not);
    } else if (outline->request.joins_history) {
        LOCKED_SCOPE(&history_lock);
        report_build(outline->report, &graph, question, &history);
    } else {
        report_build(outline->report, &graph, question, NULL);
    }
    heap_graph_free(&graph);
    dump_file_unmap(&graph);
}

void report_on_live_heap(Report *report, LiveRequest request) {
    int64_t start_ns = clock_now_ns();
    int file = gc_usage().used_bytes > LARGEST_HEAP_IN_MEMORY ? dump_file_open_temporary() : -1;
    Outline outline = {.report = report, .request = request, .target = {.descriptor = file, .is_outline = true}};
    safepoint_run("LeakReport", take_outline, &outline);
    report->uptime_ms = clock_uptime_ns() / NS_PER_MS;
    BLOCKED_SCOPE(current_mutator);
    if (file >= 0) lseek(file, 0, SEEK_SET);
    search_outline(&outline);
    if (file >= 0) close(file);
    free(outline.target.bytes);
    VECTOR_FREE(&outline.ignored_ids);
    report->duration_ms = (clock_now_ns() - start_ns) / NS_PER_MS;
}
