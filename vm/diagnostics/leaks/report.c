// Searches for the loaders that should be gone, and gathers those that are alive for the same reason into one entry.
#include "support/clock.h"
#include "support/table.h"
#include "vm/diagnostics/hprof/reader.h"
#include "vm/diagnostics/leaks/holders.h"
#include <string.h>

enum { MAX_LEAKS_LISTED = 100, MAX_HOLDERS_LISTED = 200, MAX_DEPLOYMENTS_LISTED = 10, LONGEST_ORIGIN = 4096 };

typedef struct {
    const Suspect *first;
    size_t order;
    uint64_t signature;
    Leak leak;
} Group;

typedef struct {
    Report *report;
    Search search;
    const History *earlier; // Or NULL.
    History now;
} Builder;

void tallies_add(Tallies *tallies, const char *name) {
    size_t i = 0;
    while (i < tallies->count && strcmp(tallies->items[i].name, name) != 0) i++;
    if (i == tallies->count) VECTOR_PUSH(tallies, (Tally){.name = name});
    tallies->items[i].count++;
}

static const char *keep(Builder *builder, const char *text) {
    return arena_copy(&builder->report->arena, text, strlen(text) + 1);
}

static uint64_t signature_of(Search *search, const Suspect *suspect) {
    const char *class_name = node_class(search->graph, suspect->loader->node)->name,
               *because = suspect->loader->because;
    uint64_t signature = ((uint64_t)hash_bytes(class_name, strlen(class_name)) << 32) +
                         hash_bytes(because, strlen(because)) + suspect->reachability;
    Holders holders = holders_of(search, suspect);
    for (size_t i = 0; i < holders.count; i++) signature += holders.items[i].signature * 0x9e3779b97f4a7c15U;
    VECTOR_FREE(&holders);
    return signature;
}

static bool has_signature(const void *group, const void *signature) {
    return ((const Group *)group)->signature == *(const uint64_t *)signature;
}

static int64_t milliseconds_of(int64_t uptime_ns) { return uptime_ns ? uptime_ns / NS_PER_MS : -1; }

static void add_to_leak(Builder *builder, Leak *leak, const Suspect *suspect) {
    const Loader *loader = suspect->loader;
    bool is_new = builder->earlier && !KEYED_FIND(builder->earlier, (uint64_t)loader->made_ns);
    VECTOR_PUSH(&builder->now, (uint64_t)loader->made_ns);
    if (!leak->loader_count++)
        leak->deployments = ARENA_NEW_ARRAY(&builder->report->arena, Deployment, MAX_DEPLOYMENTS_LISTED);
    if (leak->deployment_count < MAX_DEPLOYMENTS_LISTED)
        leak->deployments[leak->deployment_count++] =
            (Deployment){keep(builder, loader->name), keep(builder, loader->identity), milliseconds_of(loader->made_ns),
                         milliseconds_of(loader->closed_ns), is_new};
    leak->new_count += is_new;
    builder->report->new_count += is_new;
    leak->retained_objects += suspect->retained_objects;
    leak->retained_bytes += suspect->retained_bytes;
    leak->class_count += loader->classes.count;
    leak->metadata_bytes += (size_t)node_number(builder->search.graph, loader->node, HPROF_METADATA_BYTES);
}

// Keeps the causes in the order of their nearest paths.
static void group_by_cause(Path *paths, size_t count) {
    for (size_t placed = 1; placed < count; placed++) {
        size_t next = placed;
        while (next < count && (!paths[next].advice || paths[next].advice != paths[placed - 1].advice)) next++;
        if (next == count) continue;
        Path moved = paths[next];
        memmove(&paths[placed + 1], &paths[placed], (next - placed) * sizeof(Path));
        paths[placed] = moved;
    }
}

// A loader whose static field holds a retired one is doing a host's work.
static void note_host(Search *search, const Suspect *suspect, const Trail *trail) {
    Node start = trail->items[0].holder;
    Loader *host = start ? loader_at(search->loaders, node_class(search->graph, start)->loader) : NULL;
    if (!host || host->verdict != UNSETTLED || suspect->loader->verdict != RETIRED ||
        suspect->reachability != HELD_STRONGLY)
        return;
    host->verdict = IN_USE;
    host->evidence = "It is the host of a loader that is retired.";
}

static void find_paths(Builder *builder, Leak *leak, const Suspect *suspect) {
    Search *search = &builder->search;
    Holders holders = holders_of(search, suspect);
    leak->path_count = MIN(holders.count, MAX_HOLDERS_LISTED);
    leak->unlisted_holder_count = holders.count - leak->path_count;
    leak->paths = ARENA_NEW_ARRAY(&builder->report->arena, Path, leak->path_count + 1);
    for (size_t i = 0; i < leak->path_count; i++) {
        Trail trail = trail_to(search, holders.items[i].cut);
        leak->paths[i] = path_along(&builder->report->arena, search, suspect, &trail);
        leak->paths[i].cut_count = holders.items[i].cut_count;
        note_host(search, suspect, &trail);
        VECTOR_FREE(&trail);
    }
    advice_join_threads(leak->paths, leak->path_count);
    group_by_cause(leak->paths, leak->path_count);
    VECTOR_FREE(&holders);
}

static void explain(Builder *builder, Leak *leak, const Suspect *suspect) {
    const Graph *graph = builder->search.graph;
    const Loader *loader = suspect->loader;
    SCOPED_TEXT(origin);
    node_print_string(&origin, graph, node_follow(graph, loader->node, "<vm_origin>"), LONGEST_ORIGIN);
    leak->loader_class = keep(builder, node_class(graph, loader->node)->name);
    leak->loader_name = keep(builder, loader->name);
    leak->created_at = keep(builder, text_chars(&origin));
    leak->covered_because = loader->because;
    leak->evidence = loader->evidence;
    leak->reachability = suspect->reachability;
    leak->entry_count = suspect->cuts.count;
    find_paths(builder, leak, suspect);
}

static int compare_urgency(const void *one, const void *other) {
    const Group *a = *(Group *const *)one, *b = *(Group *const *)other;
    if (a->first->reachability != b->first->reachability)
        return a->first->reachability < b->first->reachability ? -1 : 1;
    if (a->leak.loader_count != b->leak.loader_count) return a->leak.loader_count > b->leak.loader_count ? -1 : 1;
    if (a->first->loader->made_ns != b->first->loader->made_ns)
        return a->first->loader->made_ns < b->first->loader->made_ns ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static int compare_ages(const void *one, const void *other) {
    const Suspect *a = *(Suspect *const *)one, *b = *(Suspect *const *)other;
    return a->loader->made_ns != b->loader->made_ns ? (a->loader->made_ns < b->loader->made_ns ? -1 : 1)
                                                    : (a > b) - (a < b);
}

// rapidan's dumps have every edge, so what is not reached there is garbage.
static void add_leaks(Builder *builder) {
    Report *report = builder->report;
    Search *search = &builder->search;
    VECTOR(const Suspect *) alive = {0};
    for (const Suspect *suspect = search->suspects.items; suspect < search->suspects.items + search->suspects.count;
         suspect++)
        if (suspect->reachability != NOT_REACHED || !search->graph->is_from_rapidan) VECTOR_PUSH(&alive, suspect);
    if (!alive.count) return;
    qsort((void *)alive.items, alive.count, sizeof(Suspect *), compare_ages);
    Table by_signature = {0};
    VECTOR(Group *) groups = {0};
    for (size_t i = 0; i < alive.count; i++) {
        const Suspect *suspect = alive.items[i];
        uint64_t signature = signature_of(search, suspect);
        Group *group = table_find(&by_signature, (uint32_t)(signature >> 32), has_signature, &signature);
        if (!group) {
            group =
                VECTOR_PUSH(&groups, arena_copy(&report->arena, &(Group){suspect, i, signature, {0}}, sizeof(Group)));
            table_add(&by_signature, (uint32_t)(signature >> 32), group);
        }
        add_to_leak(builder, &group->leak, suspect);
        report->verdict_counts[suspect->loader->verdict]++;
        report->strongly_held_count += suspect->reachability == HELD_STRONGLY;
        report->unsettled_held_count += suspect->reachability == HELD_STRONGLY && suspect->loader->verdict == UNSETTLED;
    }
    report->loader_count += alive.count;
    qsort((void *)groups.items, groups.count, sizeof(Group *), compare_urgency);
    for (size_t i = 0; i < groups.count; i++) {
        Group *group = groups.items[i];
        if (report->leaks.count == MAX_LEAKS_LISTED) {
            report->unlisted_loader_count += group->leak.loader_count;
            continue;
        }
        explain(builder, &group->leak, group->first);
        VECTOR_PUSH(&report->leaks, group->leak);
    }
    VECTOR_FREE(&groups);
    VECTOR_FREE(&alive);
    table_free(&by_signature);
}

static void search_for(Builder *builder, const Loaders *loaders, Verdict verdict, const Question *question) {
    size_t first = 0;
    while (first < loaders->count && loaders->items[first].verdict != verdict) first++;
    if (first == loaders->count) return;
    if (search_graph(&builder->search, loaders, verdict, question)) {
        add_leaks(builder);
        builder->report->is_proven &= search_prove(&builder->search);
    } else {
        builder->report->complaint = "There is not enough memory to search the heap with.";
    }
    search_free(&builder->search);
}

static void describe_scope(Report *report) {
    const size_t *counts = report->verdict_counts;
    SCOPED_TEXT(scope);
    text_printf(
        &scope,
        "all class loaders: %zu that should be gone, %zu with no evidence either way, %zu in use, %zu of the JDK",
        counts[RETIRED], counts[UNSETTLED], counts[IN_USE], counts[OF_THE_JDK]);
    report->scope = arena_keep_text(&report->arena, &scope);
}

// Those with no evidence are searched for apart, as they may well stay, and so must not hide a retired one's holders.
void report_build(Report *report, Graph *graph, const Question *question, History *history) {
    Builder builder = {.report = report, .earlier = history && history->exists ? history : NULL, .now.exists = true};
    Loaders loaders = loaders_judge(graph, question);
    report->is_proven = true;
    report->has_match = loaders.has_match;
    report->object_count = graph->node_limit - 1;
    search_for(&builder, &loaders, RETIRED, question);
    search_for(&builder, &loaders, UNSETTLED, question);
    for (const Loader *loader = loaders.items; loader < loaders.items + loaders.count; loader++) {
        if (loader->verdict < UNSETTLED) report->verdict_counts[loader->verdict]++;
        if (loader->verdict == IN_USE) tallies_add(&report->in_use, loader->evidence);
    }
    describe_scope(report);
    loaders_free(&loaders);

    report->follows_another = builder.earlier;
    if (builder.earlier)
        report->gone_count = history->count - MIN(history->count, builder.now.count - report->new_count);
    KEYED_SORT(&builder.now);
    if (history) free(history->items), *history = builder.now;
    if (!history) VECTOR_FREE(&builder.now);
}

void report_free(Report *report) {
    VECTOR_FREE(&report->leaks);
    VECTOR_FREE(&report->in_use);
    VECTOR_FREE(&report->largest_loaders);
    VECTOR_FREE(&report->largest_families);
    arena_free(&report->arena);
}
