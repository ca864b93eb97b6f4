#include "vm/diagnostics/leaks/search.h"

#include "support/parse.h"
#include "vm/diagnostics/hprof/format.h"
#include <string.h>

// A soft or final reference, whose referent waits until everything stronger has been reached.
typedef struct {
    Hop hop;
    Suspect *territory;
} Postponed;

typedef struct {
    Search *search;
    Reachability reachability;
    Suspect *territory; // Whose objects the search has passed through to get here.
    size_t queue_end;
    VECTOR(Suspect *) waiting; // Those with unscanned objects.
    VECTOR(Postponed) postponed[NOT_REACHED];

    // A proof leaves out these edges, which are sorted.
    bool is_proof, has_reached_suspect;
    VECTOR(Hop) made_cuts;
} Walk;

static int compare_hops(const void *one, const void *other) { return memcmp(one, other, sizeof(Hop)); }

static bool lies_behind(const Suspect *territory, const Suspect *suspect) {
    while (territory && territory->depth > suspect->depth) territory = territory->entered_from;
    return territory == suspect;
}

static void note_cut(Walk *walk, Suspect *owner, Hop hop) {
    if (owner->reachability == NOT_REACHED) {
        owner->reachability = walk->reachability;
        owner->entered_from = walk->territory;
        owner->depth = walk->territory ? walk->territory->depth + 1 : 0;
    } else if (owner->reachability != walk->reachability || lies_behind(walk->territory, owner)) {
        return;
    }
    VECTOR_PUSH(&owner->cuts, hop);
}

static void reach_in_proof(Walk *walk, Hop hop, const Suspect *owner) {
    uint8_t *state = &walk->search->states[hop.target];
    if (owner)
        walk->has_reached_suspect |=
            !bsearch(&hop, walk->made_cuts.items, walk->made_cuts.count, sizeof hop, compare_hops);
    if (owner || *state & NODE_VISITED_IN_PROOF) return;
    *state |= NODE_VISITED_IN_PROOF;
    walk->search->queue[walk->queue_end++] = hop.target;
}

static bool is_of_test_framework(const GraphClass *class) {
    return class && (after_prefix(class->name, "org.junit.") || after_prefix(class->name, "org.mockito.") ||
                     after_prefix(class->name, "org.springframework.test."));
}

// A test's instance goes when its frames and its framework let go. If the program has kept it too, say in a lambda,
// then what it holds is a leak.
static bool ends_with_the_test(const Search *search, Hop hop) {
    uint32_t parent = hop.edge; // In the end, the index of a root.
    for (Node node = hop.holder; node; node = search->states[node] & NODE_ROOTED ? 0 : parent) {
        if (is_of_test_framework(node_class(search->graph, node))) return true;
        if (node_kind(search->graph, node) == NODE_CLASS) return false;
        parent = search->parents[node];
    }
    return search->roots.items[parent].tag != HPROF_ROOT_THREAD;
}

static void reach(Walk *walk, Hop hop) {
    Search *search = walk->search;
    if (!hop.target || (search->states[hop.target] & NODE_IGNORED && ends_with_the_test(search, hop))) return;
    Suspect *owner = search_owner_of(search, hop.target);
    if (walk->is_proof) return reach_in_proof(walk, hop, owner);
    bool enters = owner && owner != walk->territory;
    if (enters) note_cut(walk, owner, hop);
    if (search->states[hop.target] & NODE_VISITED) return;
    search->states[hop.target] |= NODE_VISITED | (hop.holder ? 0 : NODE_ROOTED);
    search->parents[hop.target] = hop.holder ?: hop.edge;
    search->object_count++;
    if (enters && owner->unscanned.count == 0) VECTOR_PUSH(&walk->waiting, owner);
    if (enters)
        VECTOR_PUSH(&owner->unscanned, hop.target);
    else
        search->queue[walk->queue_end++] = hop.target;
}

static void postpone_referent(Walk *walk, const GraphClass *class, Hop hop) {
    Reachability weakest = class->strength == SOFT_REFERENCE ? HELD_SOFTLY : HELD_FOR_FINALIZATION;
    if (!walk->is_proof && hop.target && class->strength != WEAK_REFERENCE &&
        hop.edge + class->referent_from_end == class->edge_count)
        VECTOR_PUSH(&walk->postponed[MAX(weakest, walk->reachability)], (Postponed){hop, walk->territory});
}

static void scan(Walk *walk, Node node) {
    const Graph *graph = walk->search->graph;
    if (walk->territory) {
        walk->territory->retained_objects++;
        walk->territory->retained_bytes += node_size_bytes(graph, node);
    }
    const GraphClass *class = node_class(graph, node);
    bool is_instance = node_kind(graph, node) == NODE_INSTANCE;
    const Loader *loader = is_instance && class->is_loader ? loader_at(walk->search->loaders, node) : NULL;
    for (size_t i = 0; loader && i < loader->classes.count; i++)
        reach(walk, (Hop){node, EDGE_TO_DEFINED_CLASS, loader->classes.items[i]->node});
    Edges edges = node_edges(graph, node);
    for (uint32_t i = 0; i < edges.count; i++) {
        if (is_instance && class->strength && !edge_is_strong(class, i))
            postpone_referent(walk, class, (Hop){node, i, edges.targets[i]});
        else
            reach(walk, (Hop){node, i, edges.targets[i]});
    }
    if (class && node != class->node && (class->loader || class->is_hidden))
        reach(walk, (Hop){node, EDGE_TO_CLASS, class->node});
}

// Nodes at one distance may be scanned in any order. In the heap's own order, far fewer reads miss the caches.
static void sort_level(Search *search, Node *level, size_t count) {
    enum { LEAST_COUNT = 10000, LEAST_SHARE = 64 }; // It costs a pass over all nodes.
    if (count < MAX((size_t)LEAST_COUNT, search->graph->node_limit / LEAST_SHARE)) return;
    for (size_t i = 0; i < count; i++) search->states[level[i]] |= NODE_IN_LEVEL;
    for (Node node = 1; node < search->graph->node_limit; node++) {
        if (!(search->states[node] & NODE_IN_LEVEL)) continue;
        search->states[node] &= ~NODE_IN_LEVEL;
        *level++ = node;
    }
}

static void drain_queue(Walk *walk) {
    for (size_t next = 0; next < walk->queue_end;) {
        size_t level_end = walk->queue_end;
        sort_level(walk->search, &walk->search->queue[next], level_end - next);
        while (next < level_end) scan(walk, walk->search->queue[next++]);
    }
    walk->queue_end = 0;
}

static void pass_through_suspects(Walk *walk) {
    for (size_t next = 0; next < walk->waiting.count; next++) {
        Suspect *suspect = walk->territory = walk->waiting.items[next];
        for (size_t i = 0; i < suspect->unscanned.count; i++)
            walk->search->queue[walk->queue_end++] = suspect->unscanned.items[i];
        VECTOR_FREE(&suspect->unscanned);
        drain_queue(walk);
    }
    walk->waiting.count = 0;
}

// More may be postponed meanwhile: what a soft reference holds can have soft references of its own.
static void follow_postponed(Walk *walk) {
    for (size_t next = 0; next < walk->postponed[walk->reachability].count;) {
        while (next < walk->postponed[walk->reachability].count) {
            Postponed postponed = walk->postponed[walk->reachability].items[next++];
            walk->territory = postponed.territory;
            reach(walk, postponed.hop);
            drain_queue(walk);
        }
        pass_through_suspects(walk);
    }
}

// What lasts comes first, so that a registry is blamed on its static field, and not on a worker that is looking at it.
static int turn_of(const GraphRoot *root) {
    if (root->tag == HPROF_ROOT_CLASS || root->tag == HPROF_ROOT_THREAD) return 0;
    return root->is_running_method ? 1 : root->thread ? 3 : 2;
}

static void follow_roots(Walk *walk) {
    for (int turn = 0; turn <= 3; turn++) {
        for (uint32_t i = 0; i < walk->search->roots.count; i++)
            if (turn_of(&walk->search->roots.items[i]) == turn)
                reach(walk, (Hop){0, i, walk->search->roots.items[i].node});
        drain_queue(walk);
    }
}

static void gather_roots(Search *search) {
    const Loaders *loaders = search->loaders;
    for (const Loader *loader = loaders->items; loader < loaders->items + loaders->count; loader++)
        for (size_t i = 0; loader->is_permanent && i < loader->classes.count; i++)
            VECTOR_PUSH(&search->roots, (GraphRoot){.node = loader->classes.items[i]->node, .tag = HPROF_ROOT_CLASS});
    for (size_t i = 0; i < search->graph->roots.count; i++) VECTOR_PUSH(&search->roots, search->graph->roots.items[i]);
}

static void gather_suspects(Search *search, Verdict verdict) {
    const Graph *graph = search->graph;
    for (Loader *loader = search->loaders->items; loader < search->loaders->items + search->loaders->count; loader++) {
        if (loader->verdict == verdict)
            VECTOR_PUSH(&search->suspects, (Suspect){.loader = loader, .reachability = NOT_REACHED});
        loader->suspect_number = loader->verdict == verdict ? (uint32_t)search->suspects.count : 0;
    }
    search->class_traits = NEW_ARRAY(uint8_t, graph->classes.count + 1);
    search->class_suspects = NEW_ARRAY(uint32_t, graph->classes.count + 1);
    for (size_t i = 0; i < graph->classes.count; i++) {
        const Loader *loader = loader_at(search->loaders, graph->classes.items[i].loader);
        search->class_traits[i] = traits_of_class(&graph->classes.items[i]);
        search->class_suspects[i] = loader ? loader->suspect_number : 0;
    }
}

// Five words and a byte for each node. Most of three of the words are never touched.
static size_t table_bytes(const Search *search) {
    return (size_t)search->graph->node_limit * (5 * sizeof(uint32_t) + 1);
}

static bool try_reserve_tables(Search *search) {
    size_t count = search->graph->node_limit;
    if (!(search->parents = memory_try_reserve(table_bytes(search)))) return false;
    search->queue = search->parents + count;
    search->wrapper_suspects = search->queue + count;
    search->wrapped = search->wrapper_suspects + count;
    search->signatures = search->wrapped + count;
    search->states = (uint8_t *)(search->signatures + count);
    return true;
}

bool search_graph(Search *search, const Loaders *loaders, Verdict verdict, const Question *question) {
    *search = (Search){.graph = loaders->graph, .loaders = loaders};
    if (!try_reserve_tables(search)) return false;
    gather_roots(search);
    gather_suspects(search, verdict);
    for (size_t i = 0; i < question->ignored_count; i++)
        search->states[graph_node_of(search->graph, question->ignored_ids[i])] |= NODE_IGNORED;
    Walk walk = {.search = search};
    follow_roots(&walk);
    pass_through_suspects(&walk);
    for (walk.reachability = HELD_SOFTLY; walk.reachability < NOT_REACHED; walk.reachability++) {
        follow_postponed(&walk);
        VECTOR_FREE(&walk.postponed[walk.reachability]);
    }
    VECTOR_FREE(&walk.waiting);
    return true;
}

bool search_prove(Search *search) {
    Walk walk = {.search = search, .is_proof = true};
    for (const Suspect *suspect = search->suspects.items; suspect < search->suspects.items + search->suspects.count;
         suspect++)
        for (size_t i = 0; suspect->reachability == HELD_STRONGLY && i < suspect->cuts.count; i++)
            VECTOR_PUSH(&walk.made_cuts, suspect->cuts.items[i]);
    if (!walk.made_cuts.count) return true;
    qsort(walk.made_cuts.items, walk.made_cuts.count, sizeof(Hop), compare_hops);
    follow_roots(&walk);
    VECTOR_FREE(&walk.made_cuts);
    return !walk.has_reached_suspect;
}

Hop search_hop_between(const Search *search, Node holder, Node target) {
    const GraphClass *class = node_class(search->graph, holder);
    bool is_instance = node_kind(search->graph, holder) == NODE_INSTANCE;
    Edges edges = node_edges(search->graph, holder);
    uint32_t edge = target == class->node ? EDGE_TO_CLASS : EDGE_TO_DEFINED_CLASS;
    for (uint32_t i = 0; i < edges.count; i++) {
        if (edges.targets[i] != target) continue;
        edge = i;
        if (!is_instance || edge_is_strong(class, i)) break;
    }
    return (Hop){holder, edge, target};
}

Hop search_hop_to(const Search *search, Node node) {
    if (search->states[node] & NODE_ROOTED) return (Hop){0, search->parents[node], node};
    return search_hop_between(search, search->parents[node], node);
}

void search_free(Search *search) {
    for (size_t i = 0; i < search->suspects.count; i++) VECTOR_FREE(&search->suspects.items[i].cuts);
    VECTOR_FREE(&search->suspects);
    VECTOR_FREE(&search->roots);
    free(search->class_traits);
    free(search->class_suspects);
    if (search->parents) memory_unreserve(search->parents, table_bytes(search));
}
