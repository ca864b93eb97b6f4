// The pipeline.
#include "logging/log.h"
#include "vm/compiler/backend/machine.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/passes/passes.h"
#include "vm/compiler/runtime/report.h"
#include "vm/runtime/options/options.h"

#include <string.h>

static const struct {
    const char *name;
    void (*run)(Graph *graph);
} passes[] = {
    {"removing redundant phis", remove_redundant_phis},
    {"hoisting loop invariants", hoist_loop_invariants},
    {"removing range checks", remove_range_checks},
    {"replacing scalars", replace_scalars},
    {"skipping empty loops", skip_empty_loops},
    {"removing dead code", remove_dead_code},
    {"vectorizing loops", vectorize_loops},
};

static void print_under_heading(const CompileTask *task, const char *stage, const Text *body) {
    log_print_plain("== %s::%s after %s", class_java_name(task->method->holder), task->method->name->text, stage);
    for (const char *line = text_chars(body); *line; line += strcspn(line, "\n") + 1)
        log_print_plain("%.*s", (int)strcspn(line, "\n"), line);
}

static void end_stage(Graph *graph, const char *stage) {
    if (RAPIDAN_CHECKED) graph_verify(graph, stage);
    if (!options.print_ir || !method_matches(graph->task->method, options.print_ir)) return;
    SCOPED_TEXT(text);
    graph_print(&text, graph);
    print_under_heading(graph->task, stage, &text);
}

static void print_code(const CompileTask *task) {
    SCOPED_TEXT(text);
    machine_print(&text, &task->code);
    print_under_heading(task, "emitting code", &text);
}

const char *compile_method(CompileTask *task) {
    __attribute__((cleanup(graph_free))) Graph graph = {.task = task};
    const char *failure = build_graph(&graph);
    if (failure) return failure;

    BLOCKED_SCOPE(thread_mutator(task->thread)); // The rest needs no heap, so no pause has to wait for it.
    end_stage(&graph, "building");
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        passes[i].run(&graph);
        end_stage(&graph, passes[i].name);
    }
    machine_emit(&graph);
    if (options.print_assembly) print_code(task);
    return NULL;
}
