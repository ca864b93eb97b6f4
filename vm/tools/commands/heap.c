// The commands about the heap. Their lines keep to HotSpot's forms, which scripts read.
#include "classloading/cld_graph.h"
#include "classloading/modules.h"
#include "gc/gc.h"
#include "gc/walk.h"
#include "logging/file.h"
#include "support/parse.h"
#include "support/unicode.h"
#include "vm/diagnostics/hprof/dump.h"
#include "vm/runtime/safepoint.h"
#include "vm/tools/commands/commands.h"

bool run_gc(JavaThread *thread, const char *const *values, Text *answer) {
    gc_collect(GC_CAUSE_EXPLICIT);
    return true;
}

bool run_heap_info(JavaThread *thread, const char *const *values, Text *answer) {
    GcUsage heap = gc_usage();
    ClassStatistics classes = class_statistics();
    text_printf(answer, "Shenandoah Heap\n %zuM max, %zuM soft max, %zuM committed, %zuK used, of which %zuK young\n",
                heap.max_bytes / MB, heap.max_bytes / MB, heap.committed_bytes / MB, heap.used_bytes / KB,
                heap.young_bytes / KB);
    text_printf(answer, " Metaspace       used %zuK, committed %zuK, reserved %zuK\n", classes.metadata_used_bytes / KB,
                classes.metadata_reserved_bytes / KB, classes.metadata_reserved_bytes / KB);
    return true;
}

bool run_heap_dump(JavaThread *thread, const char *const *values, Text *answer) {
    uint64_t level = 0;
    if (values[2] && (!parse_size(values[2], &level) || level < 1 || level > 9))
        return command_refuse(answer, "Compression level out of range (1-9): %s", values[2]);
    char *path = file_name_expand(values[0]);
    text_printf(answer, "Dumping heap to %s ...\n", path);
    int error = heap_dump_to_file(path, !values[1], (int)level, answer);
    free(path);
    return !error;
}

typedef struct {
    const Class *class;
    size_t count, size_bytes;
} Row;

typedef struct {
    HeapWalk walk;
    VECTOR(Root) uncounted;
    Table areas;
    VECTOR(Row) rows;
    VECTOR(uint32_t) row_numbers; // By ClassId, from 1.
    Text *answer;
} Histogram;

static void reach(Histogram *histogram, Ref object) {
    if (!ref_is_null(object) && walk_try_visit(&histogram->walk, object))
        VECTOR_PUSH(&histogram->uncounted, root_of(object));
}

static void follow(HeapWalk *walk, const HeapEdge *edge) {
    Histogram *histogram = CONTAINER_OF(walk, Histogram, walk);
    switch (edge->kind) {
    case EDGE_FIELD:
    case EDGE_HANDLE: return reach(histogram, gc_load(edge->location));
    case EDGE_REFERENT: return reach(histogram, gc_load_weak(edge->location, WEAK_PHANTOM_PEEK));
    case EDGE_THREAD_ROOT: return reach(histogram, root_get(*(Root *)edge->location));
    case EDGE_WEAK_HANDLE:
    case EDGE_EMBEDDED_OOP: return;
    case EDGE_AREA_OF_CLASS:
    case EDGE_AREA_NAMED:
    case EDGE_AREA_OF_FRAME:
    case EDGE_AREA_ROOT:
        if (table_has_pointer(&histogram->areas, edge->location)) return;
        table_add(&histogram->areas, hash_pointer(edge->location), edge->location);
        return walk_area(walk, edge->location);
    }
}

static void count_object(Histogram *histogram, Ref object) {
    ClassId id = object_class_id(object);
    while (histogram->row_numbers.count <= id) VECTOR_PUSH(&histogram->row_numbers, 0);
    if (!histogram->row_numbers.items[id]) {
        VECTOR_PUSH(&histogram->rows, (Row){.class = object_class(object)});
        histogram->row_numbers.items[id] = (uint32_t)histogram->rows.count;
    }
    Row *row = &histogram->rows.items[histogram->row_numbers.items[id] - 1];
    row->count++;
    row->size_bytes += object_size_bytes(object);
}

static int compare_sizes(const void *one, const void *other) {
    const Row *a = one, *b = other;
    return a->size_bytes != b->size_bytes ? (a->size_bytes < b->size_bytes ? 1 : -1)
                                          : strcmp(a->class->name->text, b->class->name->text);
}

static void print_rows(Text *text, Row *rows, size_t count) {
    qsort(rows, count, sizeof *rows, compare_sizes);
    text_printf(text, " num     #instances         #bytes  class name (module)\n"
                      "-------------------------------------------------------\n");
    Row total = {0};
    for (size_t i = 0; i < count; i++) {
        const Module *module = class_module(rows[i].class);
        text_printf(text, "%4zu: %13zu %14zu  ", i + 1, rows[i].count, rows[i].size_bytes);
        text_append_one_line(text, class_java_name(rows[i].class));
        if (module->name)
            text_printf(text, " (%s%s%s)", module->name->text, module->version ? "@" : "",
                        module->version ? module->version->text : "");
        text_printf(text, "\n");
        total.count += rows[i].count;
        total.size_bytes += rows[i].size_bytes;
    }
    text_printf(text, "Total %13zu %14zu\n", total.count, total.size_bytes);
}

static void process_roots(Mutator *mutator, void *unused) { gc_thread_process_roots(&((JavaThread *)mutator)->gc); }

static void take_histogram(void *context) {
    Histogram *histogram = context;
    if (!walk_try_begin(&histogram->walk)) return;
    handshake_all(process_roots, NULL);
    walk_roots(&histogram->walk);
    while (histogram->uncounted.count) {
        Ref object = root_get(VECTOR_POP(&histogram->uncounted));
        count_object(histogram, object);
        walk_object(&histogram->walk, object);
    }
    walk_end(&histogram->walk);
    print_rows(histogram->answer, histogram->rows.items, histogram->rows.count);
}

bool run_class_histogram(JavaThread *thread, const char *const *values, Text *answer) {
    if (!values[0]) gc_collect(GC_CAUSE_EXPLICIT);
    Histogram histogram = {.walk.follow = follow, .answer = answer};
    safepoint_run("GC_HeapInspection", take_histogram, &histogram);
    bool is_taken = histogram.rows.count;
    VECTOR_FREE(&histogram.uncounted);
    VECTOR_FREE(&histogram.rows);
    VECTOR_FREE(&histogram.row_numbers);
    table_free(&histogram.areas);
    return is_taken || command_refuse(answer, "There is no native memory to walk the heap with.");
}
