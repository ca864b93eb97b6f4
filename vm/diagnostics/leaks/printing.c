// A report as text, for people, and as JSON, for scripts. docs/leaks.md describes both.
#include "support/unicode.h"
#include "vm/diagnostics/leaks/report.h"

#include <string.h>

static const char *const step_names[] = {
#define X(identifier, name) name,
    EACH_STEP_KIND(X)
#undef X
};
static const char *const reachability_names[REACHABILITY_COUNT] = {"strongly", "softly", "awaiting finalization"};

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void print_step(Text *text, const Step *step) {
    text_printf(text, "  %s %-17s ", step->is_cut ? "CUT>" : "    ", step_names[step->kind]);
    if (step->kind == STEP_OMITTED) text_printf(text, "%zu steps ", step->repeats);
    text_append_readable(text, step->via);
    if (step->kind != STEP_OMITTED && step->repeats > 1) text_printf(text, " (%zu times)", step->repeats);
    text_printf(text, "%s-> ", *step->via ? " " : "");
    text_append_readable(text, step->target);
    text_printf(text, "\n");
}

static void print_path(Text *text, const Path *path) {
    for (size_t i = 0; i < path->step_count; i++) print_step(text, &path->steps[i]);
    if (path->advice) text_printf(text, "  Advice: %s\n", path->advice->text);
}

// Calls `print` for each line of a trace.
static void print_lines(Text *text, const char *lines, void (*print)(Text *text, const char *line, bool is_first)) {
    for (const char *at = lines; *at;) {
        SCOPED_TEXT(line);
        text_append(&line, at, strcspn(at, "\n"));
        print(text, text_chars(&line), at == lines);
        at += line.length + (at[line.length] == '\n');
    }
}

static void print_origin_line(Text *text, const char *line, bool is_first) {
    text_printf(text, "  %s at ", is_first ? "Created" : "       ");
    text_append_readable(text, line);
    text_printf(text, "\n");
}

void leak_print_text(Text *text, const Leak *leak) {
    text_printf(text, "%zu x ", leak->loader_count);
    text_append_readable(text, leak->loader_class);
    if (*leak->loader_name) {
        text_printf(text, " %s\"", leak->loader_count > 1 ? "such as " : "");
        text_append_readable(text, leak->loader_name);
        text_printf(text, "\"");
    }
    text_printf(text, " (%s): %s%s\n", leak->covered_because,
                leak->reachability == HELD_FOR_FINALIZATION ? "" : "held ", reachability_names[leak->reachability]);
    print_path(text, &leak->paths[0]);
    if (leak->entry_count > 1)
        text_printf(text, "  Cutting that is not enough: %zu edges enter its objects%s\n", leak->entry_count,
                    leak->path_count > 1 ? "." : ", all of that kind.");
    for (size_t i = 1; i < leak->path_count; i++) {
        text_printf(text, "  Also held by:\n");
        print_path(text, &leak->paths[i]);
    }
    print_lines(text, leak->created_at, print_origin_line);
    text_printf(text, "  Retains %zu objects in %zu bytes, and %zu class%s in %zu bytes of metadata.\n",
                leak->retained_objects, leak->retained_bytes, leak->class_count, leak->class_count == 1 ? "" : "es",
                leak->metadata_bytes);
}

void report_print_text(Text *text, const Report *report) {
    text_printf(text, "Class loader leak report (%s, at %.3f s): %zu loader%s alive, %zu held strongly.\n",
                report->occasion, (double)report->uptime_ms / 1000, report->loader_count, plural(report->loader_count),
                report->strongly_held_count);
    text_printf(text, "It covers %s. Searched %zu objects in %ld ms.\n", report->scope, report->object_count,
                report->duration_ms);
    for (size_t i = 0; i < report->leaks.count; i++) {
        text_printf(text, "\n");
        leak_print_text(text, &report->leaks.items[i]);
    }
    if (report->unlisted_loader_count)
        text_printf(text, "\n%zu more loader%s, with other explanations, not listed.\n", report->unlisted_loader_count,
                    plural(report->unlisted_loader_count));
    text_printf(text, "\n");
}

static void json_member(Text *text, const char *before, const char *name, const char *value) {
    text_printf(text, "%s\"%s\": ", before, name);
    if (value)
        text_append_json(text, value);
    else
        text_printf(text, "null");
}

static void json_path(Text *text, const Path *path) {
    json_member(text, "{", "cause", path->advice ? path->advice->cause : NULL);
    json_member(text, ", ", "advice", path->advice ? path->advice->text : NULL);
    text_printf(text, ", \"steps\": [");
    for (const Step *step = path->steps; step < path->steps + path->step_count; step++) {
        json_member(text, step == path->steps ? "\n     {" : ",\n     {", "kind", step_names[step->kind]);
        json_member(text, ", ", "via", step->via);
        json_member(text, ", ", "target", step->target);
        text_printf(text, ", \"repeats\": %zu, \"cut\": %s}", step->repeats, step->is_cut ? "true" : "false");
    }
    text_printf(text, "]}");
}

static void json_origin_line(Text *text, const char *line, bool is_first) {
    text_printf(text, "%s", is_first ? "" : ", ");
    text_append_json(text, line);
}

static void json_leak(Text *text, const Leak *leak) {
    text_printf(text, "{\"count\": %zu", leak->loader_count);
    json_member(text, ", ", "loader_class", leak->loader_class);
    json_member(text, ", ", "loader_name", *leak->loader_name ? leak->loader_name : NULL);
    json_member(text, ", ", "covered_because", leak->covered_because);
    json_member(text, ", ", "held", reachability_names[leak->reachability]);
    text_printf(text, ",\n   \"created_at\": [");
    print_lines(text, leak->created_at, json_origin_line);
    text_printf(text,
                "],\n   \"retains\": {\"objects\": %zu, \"bytes\": %zu, \"classes\": %zu, \"metadata_bytes\": %zu}",
                leak->retained_objects, leak->retained_bytes, leak->class_count, leak->metadata_bytes);
    text_printf(text, ",\n   \"entering_edges\": %zu, \"paths\": [", leak->entry_count);
    for (size_t i = 0; i < leak->path_count; i++) {
        text_printf(text, "%s\n    ", i ? "," : "");
        json_path(text, &leak->paths[i]);
    }
    text_printf(text, "]}");
}

void report_print_json(Text *text, const Report *report) {
    json_member(text, "{", "occasion", report->occasion);
    json_member(text, ", ", "scope", report->scope);
    text_printf(text,
                ", \"uptime_ms\": %ld, \"duration_ms\": %ld, \"objects\": %zu,\n  \"loaders\": %zu, "
                "\"held_strongly\": %zu, \"unlisted_loaders\": %zu, \"leaks\": [",
                report->uptime_ms, report->duration_ms, report->object_count, report->loader_count,
                report->strongly_held_count, report->unlisted_loader_count);
    for (size_t i = 0; i < report->leaks.count; i++) {
        text_printf(text, "%s\n  ", i ? "," : "");
        json_leak(text, &report->leaks.items[i]);
    }
    text_printf(text, "]}");
}
