// Gathers suspects that are alive for the same reason into one entry each.
#include "vm/diagnostics/leaks/report.h"

#include "classloading/cld_graph.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

#include <string.h>

enum { MAX_LEAKS_LISTED = 100, MAX_PATHS_LISTED = 8 };

typedef struct {
    const Suspect *first;
    size_t order;
    uint64_t signature;
    Leak leak;
} Group;

typedef struct {
    NodeIndex entries[MAX_PATHS_LISTED];
    size_t count;
} DistinctEntries;

static DistinctEntries distinct_entries(const Search *search, const Suspect *suspect) {
    DistinctEntries distinct = {0};
    const Node *nodes = search->nodes.items;
    for (size_t i = 0; i < suspect->entries.count && distinct.count < MAX_PATHS_LISTED; i++) {
        NodeIndex entry = suspect->entries.items[i];
        size_t same = 0;
        while (same < distinct.count && nodes[distinct.entries[same]].signature != nodes[entry].signature) same++;
        if (same == distinct.count) distinct.entries[distinct.count++] = entry;
    }
    return distinct;
}

static uint64_t signature_of(const Search *search, const Suspect *suspect) {
    uint64_t signature =
        (uint64_t)object_class(root_get(suspect->loader))->name->hash * REACHABILITY_COUNT + suspect->reachability;
    DistinctEntries distinct = distinct_entries(search, suspect);
    for (size_t i = 0; i < distinct.count; i++) signature += search->nodes.items[distinct.entries[i]].signature;
    return signature;
}

static bool has_signature(const void *group, const void *signature) {
    return ((const Group *)group)->signature == *(const uint64_t *)signature;
}

static void count_class(Class *class, void *leak) { ((Leak *)leak)->class_count += class->kind == CLASS_INSTANCE; }

static void add_to_totals(Leak *leak, const Suspect *suspect) {
    leak->loader_count++;
    leak->retained_objects += suspect->retained_objects;
    leak->retained_bytes += suspect->retained_bytes;
    Cld *cld = cld_of_loader(root_get(suspect->loader));
    if (!cld) return;
    cld_each_class(cld, count_class, leak);
    leak->metadata_bytes += cld->metadata.arena.reserved_bytes;
}

static const char *keep_string(Arena *arena, Ref string) {
    SCOPED_TEXT(text);
    if (!ref_is_null(string)) string_print(&text, string);
    return arena_keep_text(arena, &text);
}

static void explain(Leak *leak, Arena *arena, const Search *search, const Suspect *suspect) {
    Ref loader = root_get(suspect->loader);
    const char *class_name = class_java_name(object_class(loader));
    leak->loader_class = arena_copy(arena, class_name, strlen(class_name) + 1);
    leak->loader_name = keep_string(arena, get_ref(loader, known.ClassLoader_name));
    leak->created_at = keep_string(arena, get_ref(loader, known.ClassLoader_vm_origin));
    leak->reachability = suspect->reachability;
    leak->entry_count = suspect->entry_count;
    DistinctEntries distinct = distinct_entries(search, suspect);
    leak->paths = ARENA_NEW_ARRAY(arena, Path, distinct.count);
    for (size_t i = 0; i < distinct.count; i++)
        leak->paths[leak->path_count++] = path_to_entry(arena, search, suspect, distinct.entries[i]);
}

static int compare_urgency(const void *one, const void *other) {
    const Group *a = *(Group *const *)one, *b = *(Group *const *)other;
    if (a->first->reachability != b->first->reachability)
        return a->first->reachability < b->first->reachability ? -1 : 1;
    if (a->leak.loader_count != b->leak.loader_count) return a->leak.loader_count > b->leak.loader_count ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void report_build(Report *report, const Search *search, const char *(*why_covered)(Ref loader)) {
    Table by_signature = {0};
    VECTOR(Group *) groups = {0};
    for (size_t i = 0; i < search->suspects.count; i++) {
        const Suspect *suspect = search->suspects.items[i];
        uint64_t signature = signature_of(search, suspect);
        uint32_t hash = (uint32_t)(signature >> 32);
        Group *group = table_find(&by_signature, hash, has_signature, &signature);
        if (!group) {
            group = arena_copy(&report->arena, &(Group){suspect, i, signature, {0}}, sizeof(Group));
            table_add(&by_signature, hash, group);
            VECTOR_PUSH(&groups, group);
        }
        add_to_totals(&group->leak, suspect);
        report->strongly_held_count += suspect->reachability == HELD_STRONGLY;
    }
    report->object_count = search->object_count;
    report->loader_count = report->unlisted_loader_count = search->suspects.count;
    if (groups.count) qsort(groups.items, groups.count, sizeof(Group *), compare_urgency);
    for (size_t i = 0; i < MIN(groups.count, MAX_LEAKS_LISTED); i++) {
        Group *group = groups.items[i];
        explain(&group->leak, &report->arena, search, group->first);
        group->leak.covered_because = why_covered(root_get(group->first->loader));
        report->unlisted_loader_count -= group->leak.loader_count;
        VECTOR_PUSH(&report->leaks, group->leak);
    }
    VECTOR_FREE(&groups);
    table_free(&by_signature);
}

void report_free(Report *report) {
    VECTOR_FREE(&report->leaks);
    arena_free(&report->arena);
}
