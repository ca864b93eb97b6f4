#include "vm/diagnostics/leaks/holders.h"

#include "support/parse.h"
#include "support/table.h"
#include "vm/diagnostics/hprof/format.h"
#include <string.h>

enum { LONGEST_THREAD_NAME = 200 };

// Never zero, which means that a node's is not yet known.
static uint32_t mix(uint32_t hash, const char *text) {
    return ((hash ^ hash >> 15) * 0x9e3779b1U + hash_bytes(text, strlen(text))) | 1;
}

// A hidden class's name ends in an address, which would tell apart what is alike.
static uint32_t mix_class(uint32_t hash, const GraphClass *class) {
    return mix(hash, !class || class->is_hidden ? "" : class->name);
}

// The threads of a pool differ only in their numbers.
static uint32_t root_signature(const Search *search, const GraphRoot *root) {
    if (!root->thread) return mix_class(root->tag, node_class(search->graph, root->node));
    SCOPED_TEXT(name);
    node_print_string(&name, search->graph, node_follow(search->graph, root->thread, "name"), LONGEST_THREAD_NAME);
    uint32_t hash = root->tag == HPROF_ROOT_THREAD;
    for (const char *at = text_chars(&name); *at; at++)
        if (*at < '0' || *at > '9') hash = hash * 31 + (uint8_t)*at;
    return mix(hash, "");
}

// A static field says more than whatever keeps its class alive, unless that class should be gone too.
bool hop_starts_trail(Search *search, Hop hop) {
    if (!hop.holder) return true;
    const GraphField *field =
        node_kind(search->graph, hop.holder) == NODE_CLASS ? edge_field(search->graph, hop.holder, hop.edge) : NULL;
    return field && field->name[0] != '<' && !search_owner_of(search, hop.holder);
}

// An array's edges are all alike, and it may have millions, so which one it is does not matter here.
static Hop rough_hop_to(const Search *search, Node node) {
    bool is_element =
        !(search->states[node] & NODE_ROOTED) && node_kind(search->graph, search->parents[node]) == NODE_OBJECT_ARRAY;
    return is_element ? (Hop){search->parents[node], 0, node} : search_hop_to(search, node);
}

// A ThreadLocal is known by the field that holds it.
static uint32_t mix_thread_local(const Search *search, uint32_t hash, Node key) {
    if (!key || !(search->states[key] & NODE_VISITED)) return hash;
    Hop hop = rough_hop_to(search, key);
    const GraphField *field = edge_field(search->graph, hop.holder, hop.edge);
    return field ? mix(mix_class(hash, field->declarer), field->name) : hash;
}

static uint32_t signature_after(Search *search, Hop hop) {
    const Graph *graph = search->graph;
    if (!hop.holder) return root_signature(search, &search->roots.items[hop.edge]);
    uint32_t before = hop_starts_trail(search, hop) ? 0 : search->signatures[hop.holder];
    const GraphField *field = edge_field(graph, hop.holder, hop.edge);
    if (!field) return before;
    bool is_static = node_kind(graph, hop.holder) == NODE_CLASS;
    // Each ThreadLocal is a holder of its own.
    if (!is_static && strcmp(field->declarer->name, "java.lang.ThreadLocal$ThreadLocalMap$Entry") == 0)
        return mix_class(mix_thread_local(search, before, node_follow(graph, hop.holder, "referent")),
                         node_class(graph, hop.target));
    // So is each kind of collection that lies in another.
    if (!is_static && words_have(" value val item ", field->name) &&
        search_traits(search, node_class(graph, hop.target)) & CLASS_IS_COLLECTION)
        return mix_class(before, node_class(graph, hop.target));
    bool is_link_of_list = node_class(graph, hop.holder) == node_class(graph, hop.target);
    if (!is_static &&
        (is_link_of_list || search_traits(search, field->declarer) & (CLASS_IS_COLLECTION | CLASS_IS_MACHINERY)))
        return before;
    return mix(mix_class(before, field->declarer), field->name);
}

static uint32_t signature_of(Search *search, Hop cut) {
    Trail unknown = {0};
    for (Node node = cut.holder; node && !search->signatures[node];)
        node = VECTOR_PUSH(&unknown, rough_hop_to(search, node)).holder;
    while (unknown.count) {
        Hop hop = VECTOR_POP(&unknown);
        search->signatures[hop.target] = signature_after(search, hop);
    }
    VECTOR_FREE(&unknown);
    return signature_after(search, cut);
}

static bool is_any(const void *entry, const void *key) { return true; }

Holders holders_of(Search *search, const Suspect *suspect) {
    Holders holders = {0};
    Table numbers = {0}; // By signature, from 1.
    for (size_t i = 0; i < suspect->cuts.count; i++) {
        uint32_t signature = signature_of(search, suspect->cuts.items[i]);
        size_t number = (size_t)table_find(&numbers, signature, is_any, NULL);
        if (!number) {
            VECTOR_PUSH(&holders, (Holder){suspect->cuts.items[i], signature, 0});
            table_add(&numbers, signature, (void *)(number = holders.count));
        }
        holders.items[number - 1].cut_count++;
    }
    table_free(&numbers);
    return holders;
}

Trail trail_to(Search *search, Hop cut) {
    Trail trail = {0};
    for (Hop hop = cut; !hop_starts_trail(search, VECTOR_PUSH(&trail, hop));) hop = search_hop_to(search, hop.holder);
    for (size_t low = 0, high = trail.count - 1; low < high; low++, high--) {
        Hop kept = trail.items[low];
        trail.items[low] = trail.items[high];
        trail.items[high] = kept;
    }
    return trail;
}

Node trail_thread(const Search *search, const Trail *trail) {
    return trail->items[0].holder ? 0 : search->roots.items[trail->items[0].edge].thread;
}
