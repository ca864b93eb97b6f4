// Which loaders should be gone. Each verdict rests on evidence about that one loader, which the report gives.
#pragma once

#include "vm/diagnostics/hprof/graph.h"

typedef enum {
    OF_THE_JDK, // Its own, or one that never unloads.
    IN_USE,
    UNSETTLED, // There is no evidence either way.
    RETIRED,
    VERDICT_COUNT,
} Verdict;

typedef struct {
    Node node;
    Verdict verdict;
    const char *because, *evidence; // A few words, and a sentence.
    const char *name, *identity;    // Either may be empty.
    uint32_t class_path_hash;       // The identity names only its start.
    bool is_permanent;
    int64_t made_ns, closed_ns; // As uptimes; 0 if unknown.
    VECTOR(const GraphClass *) classes;
    uint32_t suspect_number; // In the search that is under way, from 1; else 0.
} Loader;

// What a report is asked. All zeroes is every loader, with no word from the user.
typedef struct {
    const char *expect_unloaded, *expect_alive; // Globs.
    uint64_t only_id;                           // If not 0, this loader alone.
    int64_t made_since_ns;                      // If not 0, those alone that are younger.
    const uint64_t *ignored_ids;                // The instances of a test, which may hold its loaders.
    size_t ignored_count;
} Question;

typedef struct {
    Graph *graph;
    Loader *items; // In the order of Graph.loaders.
    size_t count;
    bool has_match; // For expect_unloaded.
} Loaders;

Loaders loaders_judge(Graph *graph, const Question *question);
void loaders_free(Loaders *loaders);
Loader *loader_at(const Loaders *loaders, Node node); // NULL if it is none.
bool loader_class_is_of_jdk(const char *name, bool is_boot_class);
bool glob_names_loader(const char *glob, const char *class_name, const char *name); // The name is modified UTF-8.

// In identity.c: which deployment it is, in the container's own terms if that is a known one. Returns a hash of its
// class path.
uint32_t loader_print_identity(Text *text, const Graph *graph, Node loader);
bool name_is_of_jdk(const char *class_name);

static inline const char *arena_keep_text(Arena *arena, const Text *text) {
    return arena_copy(arena, text_chars(text), text->length + 1);
}
