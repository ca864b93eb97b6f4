// A report as JSON, for scripts and for the page. Within a version, members may be added and none may change.
#include "support/unicode.h"
#include "vm/diagnostics/leaks/report.h"
#include <string.h>

static const char *truth(bool is_so) { return is_so ? "true" : "false"; }

static void member(Text *text, const char *before, const char *name, const char *value) {
    text_printf(text, "%s\"%s\": ", before, name);
    if (value)
        text_append_json(text, value);
    else
        text_printf(text, "null");
}

static void time_member(Text *text, const char *name, int64_t milliseconds) {
    if (milliseconds < 0) return member(text, ", ", name, NULL);
    text_printf(text, ", \"%s\": %ld", name, milliseconds);
}

static void print_path(Text *text, const Path *path) {
    member(text, "{", "cause", path->advice ? path->advice->cause : NULL);
    member(text, ", ", "advice", path->advice ? path->advice->text : NULL);
    text_printf(text, ", \"edges\": %zu, \"steps\": [", path->cut_count);
    for (const Step *step = path->steps; step < path->steps + path->step_count; step++) {
        member(text, step == path->steps ? "\n     {" : ",\n     {", "kind", step_name(step->kind));
        member(text, ", ", "via", step->via);
        member(text, ", ", "target", step->target);
        text_printf(text, ", \"repeats\": %zu, \"cut\": %s}", step->repeats, truth(step->is_cut));
    }
    text_printf(text, "]}");
}

static void print_origin(Text *text, const char *lines) {
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", lines);
    for (char *rest = copy.chars, *line; (line = strtok_r(rest, "\n", &rest));) {
        text_printf(text, "%s", line == copy.chars + strspn(lines, "\n") ? "" : ", ");
        text_append_json(text, line);
    }
}

static void print_deployments(Text *text, const Leak *leak) {
    for (const Deployment *each = leak->deployments; each < leak->deployments + leak->deployment_count; each++) {
        member(text, each == leak->deployments ? "{" : ",\n    {", "name", *each->name ? each->name : NULL);
        member(text, ", ", "identity", *each->identity ? each->identity : NULL);
        time_member(text, "made_ms", each->made_ms);
        time_member(text, "closed_ms", each->closed_ms);
        text_printf(text, ", \"new\": %s}", truth(each->is_new));
    }
}

static void print_leak(Text *text, const Leak *leak) {
    text_printf(text, "{\"count\": %zu, \"new\": %zu", leak->loader_count, leak->new_count);
    member(text, ", ", "loader_class", leak->loader_class);
    member(text, ", ", "loader_name", *leak->loader_name ? leak->loader_name : NULL);
    member(text, ", ", "covered_because", leak->covered_because);
    member(text, ", ", "evidence", leak->evidence);
    member(text, ", ", "held", reachability_name(leak->reachability));
    text_printf(text, ",\n   \"deployments\": [");
    print_deployments(text, leak);
    text_printf(text, "],\n   \"created_at\": [");
    print_origin(text, leak->created_at);
    text_printf(text,
                "],\n   \"retains\": {\"objects\": %zu, \"bytes\": %zu, \"classes\": %zu, \"metadata_bytes\": %zu}",
                leak->retained_objects, leak->retained_bytes, leak->class_count, leak->metadata_bytes);
    text_printf(text, ",\n   \"entering_edges\": %zu, \"unlisted_holders\": %zu, \"paths\": [", leak->entry_count,
                leak->unlisted_holder_count);
    for (size_t i = 0; i < leak->path_count; i++) {
        text_printf(text, "%s\n    ", i ? "," : "");
        print_path(text, &leak->paths[i]);
    }
    text_printf(text, "]}");
}

static void print_tallies(Text *text, const char *name, const Tallies *tallies) {
    text_printf(text, ",\n  \"%s\": [", name);
    for (size_t i = 0; i < tallies->count; i++) {
        member(text, i ? ", {" : "{", "name", tallies->items[i].name);
        if (tallies->items[i].size_bytes) text_printf(text, ", \"bytes\": %zu", tallies->items[i].size_bytes);
        text_printf(text, ", \"count\": %zu}", tallies->items[i].count);
    }
    text_printf(text, "]");
}

void report_print_json(Text *text, const Report *report) {
    member(text, "{", "occasion", report->occasion);
    member(text, ", ", "scope", report->scope);
    member(text, ", ", "complaint", report->complaint);
    text_printf(
        text,
        ", \"uptime_ms\": %ld, \"duration_ms\": %ld, \"objects\": %zu,\n  \"loaders\": %zu, \"held_strongly\": %zu, "
        "\"unlisted_loaders\": %zu, \"passes\": %s, \"cuts_are_complete\": %s",
        report->uptime_ms, report->duration_ms, report->object_count, report->loader_count, report->strongly_held_count,
        report->unlisted_loader_count, truth(report_passes(report)), truth(report->is_proven));
    if (report->follows_another)
        text_printf(text, ", \"new\": %zu, \"gone\": %zu", report->new_count, report->gone_count);
    print_tallies(text, "in_use", &report->in_use);
    print_tallies(text, "largest_loaders", &report->largest_loaders);
    print_tallies(text, "largest_families", &report->largest_families);
    text_printf(text, ",\n  \"leaks\": [");
    for (size_t i = 0; i < report->leaks.count; i++) {
        text_printf(text, "%s\n  ", i ? "," : "");
        print_leak(text, &report->leaks.items[i]);
    }
    text_printf(text, "]}");
}
