// A report as text, for people. docs/leaks.md describes it.
#include "support/unicode.h"
#include "vm/diagnostics/leaks/report.h"
#include <string.h>

const char *step_name(StepKind kind) {
    static const char *const NAMES[] = {
#define X(identifier, name) name,
        EACH_STEP_KIND(X)
#undef X
    };
    return NAMES[kind];
}

const char *reachability_name(Reachability reachability) {
    static const char *const NAMES[] = {"strongly", "softly", "awaiting finalization", "no path is visible"};
    return NAMES[reachability];
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void print_between(Text *text, const char *before, const char *name, const char *after) {
    text_printf(text, "%s", before);
    text_append_readable(text, name);
    text_printf(text, "%s", after);
}

static void print_step(Text *text, const Step *step) {
    text_printf(text, "  %s %-17s ", step->is_cut ? "CUT>" : "    ", step_name(step->kind));
    if (step->kind == STEP_OMITTED) text_printf(text, "%zu steps ", step->repeats);
    text_append_readable(text, step->via);
    if (step->kind != STEP_OMITTED && step->repeats > 1) text_printf(text, " (%zu times)", step->repeats);
    print_between(text, *step->via ? " -> " : "-> ", step->target, "\n");
}

static void print_paths(Text *text, const Leak *leak) {
    for (const Path *path = leak->paths, *end = path + leak->path_count; path < end; path++) {
        if (path > leak->paths) text_printf(text, "  Also held by:\n");
        for (size_t i = 0; i < path->step_count; i++) print_step(text, &path->steps[i]);
        if (path->cut_count > 1)
            text_printf(text, "       and %zu more edge%s like that cut\n", path->cut_count - 1,
                        plural(path->cut_count - 1));
        if (path->advice && (path + 1 == end || path[1].advice != path->advice))
            text_printf(text, "  Advice: %s\n", path->advice->text);
    }
    if (leak->unlisted_holder_count)
        text_printf(text, "  %zu more holders are not listed.\n", leak->unlisted_holder_count);
    if (leak->entry_count > 1)
        text_printf(text, "  One cut is not enough: %zu edges enter its objects, from %zu holder%s.\n",
                    leak->entry_count, leak->path_count + leak->unlisted_holder_count,
                    plural(leak->path_count + leak->unlisted_holder_count));
    if (leak->reachability == NOT_REACHED)
        text_printf(
            text,
            "  It may be garbage, if no collection came before the dump. Otherwise an edge holds it that HotSpot's\n"
            "  dumps lack: a ClassValue or a cache on a Class, or a loader that has resolved one of its classes.\n");
}

static void print_deployments(Text *text, const Leak *leak) {
    for (const Deployment *each = leak->deployments; each < leak->deployments + leak->deployment_count; each++) {
        SCOPED_TEXT(facts);
        if (*each->name && leak->loader_count > 1) print_between(&facts, ", \"", each->name, "\"");
        if (*each->identity) print_between(&facts, ", ", each->identity, "");
        if (each->made_ms >= 0) text_printf(&facts, ", made at %.3f s", (double)each->made_ms / 1000);
        if (each->closed_ms >= 0) text_printf(&facts, ", closed at %.3f s", (double)each->closed_ms / 1000);
        if (each->is_new) text_printf(&facts, ", new");
        if (facts.length) text_printf(text, "  Loader:%s\n", facts.chars + 1);
    }
    if (leak->loader_count > leak->deployment_count)
        text_printf(text, "  And %zu more loaders.\n", leak->loader_count - leak->deployment_count);
}

static void print_origin(Text *text, const char *lines) {
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", lines);
    for (char *rest = copy.chars, *line; (line = strtok_r(rest, "\n", &rest));)
        print_between(text, line == copy.chars ? "  Created at " : "          at ", line, "\n");
}

void leak_print_text(Text *text, const Leak *leak) {
    text_printf(text, "%zu x ", leak->loader_count);
    text_append_readable(text, leak->loader_class);
    if (*leak->loader_name)
        print_between(text, leak->loader_count > 1 ? " such as \"" : " \"", leak->loader_name, "\"");
    text_printf(text, " (%s): %s%s\n", leak->covered_because, leak->reachability < HELD_FOR_FINALIZATION ? "held " : "",
                reachability_name(leak->reachability));
    print_paths(text, leak);
    if (*leak->evidence) text_printf(text, "  Evidence: %s\n", leak->evidence);
    print_deployments(text, leak);
    print_origin(text, leak->created_at);
    text_printf(text, "  Retains %zu objects in %zu bytes, and %zu class%s", leak->retained_objects,
                leak->retained_bytes, leak->class_count, leak->class_count == 1 ? "" : "es");
    if (leak->metadata_bytes) text_printf(text, " in %zu bytes of metadata", leak->metadata_bytes);
    text_printf(text, ".\n");
}

static void print_metadata(Text *text, const Report *report) {
    if (!report->largest_loaders.count) return;
    text_printf(text, "\nThe loaders with the most metadata:\n");
    for (const Tally *each = report->largest_loaders.items;
         each < report->largest_loaders.items + report->largest_loaders.count; each++) {
        text_printf(text, "  %9zu KiB %8zu classes", each->size_bytes / KB, each->count);
        print_between(text, "  ", each->name, "\n");
    }
    text_printf(text, "The largest families of classes, with # for a number:\n");
    for (const Tally *each = report->largest_families.items;
         each < report->largest_families.items + report->largest_families.count; each++) {
        text_printf(text, "  %8zu", each->count);
        print_between(text, " x ", each->name, "\n");
    }
}

void report_print_verdict(Text *text, const Report *report) {
    size_t unsettled = report->unsettled_held_count, retired = report->strongly_held_count - unsettled;
    text_printf(text, "The loader leak check %s. It covers %s.", report_passes(report) ? "passes" : "fails",
                report->scope);
    if (retired) text_printf(text, " Held strongly, though retired: %zu.", retired);
    if (unsettled)
        text_printf(text, " Held strongly, with no evidence: %zu. Name each in -XX:ExpectAlive or -XX:ExpectUnloaded.",
                    unsettled);
    text_printf(text, "%s%s\n", report->complaint ? " " : "", report->complaint ?: "");
}

void report_print_text(Text *text, const Report *report) {
    text_printf(text, "Class loader leak report (%s", report->occasion);
    if (report->uptime_ms) text_printf(text, ", at %.3f s", (double)report->uptime_ms / 1000);
    text_printf(text, "): %zu loader%s alive, %zu held strongly.\n", report->loader_count, plural(report->loader_count),
                report->strongly_held_count);
    text_printf(text, "It covers %s. Searched %zu objects in %ld ms.\n", report->scope, report->object_count,
                report->duration_ms);
    if (report->complaint) text_printf(text, "%s\n", report->complaint);
    for (size_t i = 0; i < report->in_use.count; i++)
        text_printf(text, "%zu in use: %s\n", report->in_use.items[i].count, report->in_use.items[i].name);
    if (report->follows_another)
        text_printf(text, "Since the last report: %zu new, %zu gone.\n", report->new_count, report->gone_count);
    if (report->strongly_held_count)
        text_printf(text, "%s Paths show names and short keys, and never a value.\n",
                    report->is_proven ? "With every cut made, a second search reaches none of them."
                                      : "A second search shows that these cuts are not all.");
    print_metadata(text, report);
    for (size_t i = 0; i < report->leaks.count; i++) {
        text_printf(text, "\n");
        leak_print_text(text, &report->leaks.items[i]);
    }
    if (report->unlisted_loader_count)
        text_printf(text, "\n%zu more loader%s, with other explanations, not listed.\n", report->unlisted_loader_count,
                    plural(report->unlisted_loader_count));
    text_printf(text, "\n");
}
