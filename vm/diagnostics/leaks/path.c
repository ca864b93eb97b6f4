// From the edges of a trail to the steps of a path, with the names that a programmer knows.
//
// A program's data can be secret. So a path has names of threads and loaders, and short keys, but never a value.
#include "support/parse.h"
#include "vm/diagnostics/hprof/format.h"
#include "vm/diagnostics/leaks/holders.h"
#include <string.h>

enum { STEPS_KEPT_AT_EACH_END = 12, LONGEST_KEY = 80, LONGEST_NAME = 2000 };

typedef struct {
    Arena *arena;
    Search *search;
    const Graph *graph;
    VECTOR(Step) steps;
    Node virtual_thread; // The last that the path has passed.
} Builder;

static bool try_print_quoted(Text *text, const Graph *graph, const char *before, Node string, size_t max_length) {
    SCOPED_TEXT(value);
    if (!node_print_string(&value, graph, string, max_length)) return false;
    text_printf(text, "%s\"%s\"", before, text_chars(&value));
    return true;
}

static void print_object(Text *text, const Graph *graph, Node node) {
    node_print_type(text, graph, node);
    if (node_is_a(graph, node, "java.lang.ClassLoader") || node_is_a(graph, node, "java.lang.Thread"))
        try_print_quoted(text, graph, " ", node_follow(graph, node, "name"), LONGEST_NAME);
}

static void print_thread(Text *text, const Graph *graph, Node thread) {
    if (node_is_a(graph, thread, "java.lang.VirtualThread"))
        text_printf(text, "virtual thread #%ld", node_number(graph, thread, "tid"));
    else
        text_printf(text, "thread");
    try_print_quoted(text, graph, " ", node_follow(graph, thread, "name"), LONGEST_NAME);
}

static void print_frame(Text *text, const GraphFrame *frame) {
    text_printf(text, "%s.%s(%s", frame->class ? frame->class->name : "?", frame->method,
                frame->line == HPROF_NATIVE_LINE ? "Native Method" : frame->file);
    if (frame->line > 0) text_printf(text, ":%d", frame->line);
    text_printf(text, ") in ");
}

static StepKind describe_root(Text *via, const Graph *graph, const GraphRoot *root) {
    if (root->tag == HPROF_ROOT_CLASS) return STEP_CLASS;
    if (root->tag == HPROF_ROOT_THREAD) return STEP_THREAD;
    if (root->frame) print_frame(via, root->frame);
    if (root->thread) print_thread(via, graph, root->thread);
    if (root->thread)
        return root->is_running_method ? STEP_METHOD : root->tag == HPROF_ROOT_FRAME ? STEP_FRAME : STEP_LOCAL_HANDLE;
    // The VM's own global handles hold the first thread groups, and references that are on their way to their queues.
    bool is_vms = node_is_a(graph, root->node, "java.lang.ThreadGroup") ||
                  node_is_a(graph, root->node, "java.lang.ref.Reference");
    return root->tag == HPROF_ROOT_JNI_GLOBAL && !is_vms ? STEP_JNI_HANDLE : STEP_VM_HANDLE;
}

static void print_field(Text *via, const GraphField *field) {
    bool is_of_mirror = field->name[0] == '<' && !after_prefix(field->name, "<vm_");
    const char *name = field->name + (field->name[0] == '<');
    text_printf(via, "%s.%.*s", is_of_mirror ? "java.lang.Class" : field->declarer->name, (int)strcspn(name, ">"),
                name);
}

static StepKind describe_edge(Text *via, const Graph *graph, Hop hop) {
    static const char *const OF_CLASS[FIRST_STATIC_EDGE] = {"", "its superclass", "its signers",
                                                            "its protection domain"};
    if (hop.edge == EDGE_TO_CLASS) return STEP_INSTANCE_TO_CLASS;
    const GraphField *field = edge_field(graph, hop.holder, hop.edge);
    const GraphClass *class = node_class(graph, hop.holder);
    if (!field) {
        text_printf(via, "%s", hop.edge < FIRST_STATIC_EDGE ? OF_CLASS[hop.edge] : "a class that it defined");
        return hop.edge == EDGE_TO_LOADER ? STEP_CLASS_TO_LOADER : STEP_CLD_HANDLE;
    }
    bool is_static = node_kind(graph, hop.holder) == NODE_CLASS;
    if (!is_static && class->strength && !edge_is_strong(class, hop.edge))
        return class->strength == SOFT_REFERENCE ? STEP_SOFT_REFERENCE : STEP_FINALIZER;
    print_field(via, field);
    return is_static && field->name[0] != '<' ? STEP_STATIC_FIELD : STEP_FIELD;
}

static void add_step(Builder *builder, StepKind kind, const Text *via, Node target) {
    SCOPED_TEXT(name);
    print_object(&name, builder->graph, target);
    Step *last = builder->steps.count ? &builder->steps.items[builder->steps.count - 1] : NULL;
    if (last && kind == STEP_FIELD && last->kind == kind && !last->is_cut && !strcmp(last->via, text_chars(via)) &&
        !strcmp(last->target, text_chars(&name))) {
        last->repeats++;
        return;
    }
    VECTOR_PUSH(&builder->steps, (Step){kind, arena_keep_text(builder->arena, via),
                                        arena_keep_text(builder->arena, &name), .repeats = 1});
}

// A ThreadLocal has no name but that of the field which holds it.
static bool try_print_owner(Text *via, const Builder *builder, Node key) {
    if (!node_is_a(builder->graph, key, "java.lang.ThreadLocal") || !(builder->search->states[key] & NODE_VISITED))
        return false;
    Hop hop = search_hop_to(builder->search, key);
    const GraphField *field = edge_field(builder->graph, hop.holder, hop.edge);
    if (field) text_printf(via, "the ThreadLocal in "), print_field(via, field);
    return field;
}

static void print_key(Text *via, const Builder *builder, Node entry) {
    const Graph *graph = builder->graph;
    Node key = node_follow(graph, entry, "key") ?: node_follow(graph, entry, "k") ?: node_follow(graph, entry, "k0") ?: node_follow(graph, entry, "referent");
    const char *absent = node_is_a(graph, entry, "java.lang.ref.Reference") ? "a key that is gone" : "null";
    Node name = node_is_a(graph, key, "java.lang.Enum") ? node_follow(graph, key, "name") : node_follow(graph, key, "_canonicalName") ?: key;
    text_printf(via, "[");
    if (node_is_a(graph, key, "java.lang.Integer") || node_is_a(graph, key, "java.lang.Long")) {
        text_printf(via, "%ld", node_number(graph, key, "value"));
    } else if (!try_print_quoted(via, graph, "", name, LONGEST_KEY) && !try_print_owner(via, builder, key)) {
        text_printf(via, "%s", !key ? absent : node_kind(graph, key) == NODE_CLASS ? "" : "a ");
        print_object(via, graph, key);
    }
    text_printf(via, "]");
}

static bool is_inside_collection(const Builder *builder, Hop hop) {
    const GraphField *field = node_kind(builder->graph, hop.holder) == NODE_INSTANCE
                                  ? edge_field(builder->graph, hop.holder, hop.edge)
                                  : NULL;
    if (field) return search_traits(builder->search, field->declarer) & CLASS_IS_COLLECTION;
    return node_kind(builder->graph, hop.holder) == NODE_OBJECT_ARRAY && hop.edge != EDGE_TO_CLASS;
}

static void describe_inside(Text *via, const Builder *builder, Hop hop) {
    const GraphField *field = edge_field(builder->graph, hop.holder, hop.edge);
    const GraphClass *target = node_class(builder->graph, hop.target);
    bool is_bucket = search_traits(builder->search, target) & CLASS_IS_COLLECTION && !target->is_array &&
                     (strstr(target->name, "Entry") || strstr(target->name, "Node") || strstr(target->name, "Bin"));
    if (!field && !is_bucket) text_printf(via, "[%u]", edge_array_index(builder->graph, hop.holder, hop.edge));
    if (field && words_have(" value val v v0 ", field->name)) print_key(via, builder, hop.holder);
    if (field && words_have(" key k k0 item element e0 e1 ", field->name))
        text_printf(via, field->name[0] == 'k' ? "[a key]" : "[an element]");
}

// Each fold makes one step of several edges, and returns how many it took.

static size_t fold_collection(Builder *builder, const Hop *hops, size_t count) {
    SCOPED_TEXT(via);
    size_t taken = 0;
    for (; taken < count && is_inside_collection(builder, hops[taken]); taken++)
        describe_inside(&via, builder, hops[taken]);
    if (taken)
        add_step(builder, via.length ? STEP_ELEMENT : describe_edge(&via, builder->graph, hops[taken - 1]), &via,
                 hops[taken - 1].target);
    return taken;
}

static bool has_name(const Builder *builder, Hop hop, const char *names) {
    const GraphField *field = edge_field(builder->graph, hop.holder, hop.edge);
    return field && strstr(names, field->name) && field->name[0] == '<';
}

static const char *note_on(const Builder *builder, Hop hop) {
    return edge_note(builder->graph, hop.holder, edge_array_index(builder->graph, hop.holder, hop.edge));
}

static size_t fold_handles(Builder *builder, const Hop *hops, size_t count) {
    const Graph *graph = builder->graph;
    bool is_root = !hops->holder && builder->search->roots.items[hops->edge].tag == HPROF_ROOT_OTHER;
    if (count < 2 || node_kind(graph, hops->target) != NODE_OBJECT_ARRAY || hops[1].edge == EDGE_TO_CLASS) return 0;
    if (!is_root && !has_name(builder, *hops, HPROF_LOADER_DATA "<resolved_references>")) return 0;
    Node target = hops[1].target;
    bool is_loader = node_is_a(graph, target, "java.lang.ClassLoader");
    bool is_own =
        is_loader && node_kind(graph, hops->holder) == NODE_CLASS && node_class(graph, hops->holder)->loader == target;
    SCOPED_TEXT(via);
    text_printf(&via, "%s",
                note_on(builder, hops[1])
                    ?: is_own                               ? "its loader"
                   : is_loader                              ? "made by resolving a class"
                   : node_kind(graph, target) == NODE_CLASS ? "a class that it keeps"
                                                            : "a resolved constant");
    add_step(builder, is_loader && !is_own ? STEP_DEPENDENCY : STEP_CLD_HANDLE, &via, target);
    return 2;
}

// The arrays in which a continuation keeps its frames are the VM's own. The first element of each is an older one.
static size_t fold_saved_frames(Builder *builder, const Hop *hops, size_t count) {
    if (!has_name(builder, *hops, "<vm_frames>")) return 0;
    size_t last = 1;
    while (last < count && is_inside_collection(builder, hops[last]) &&
           node_kind(builder->graph, hops[last].holder) == NODE_OBJECT_ARRAY &&
           edge_array_index(builder->graph, hops[last].holder, hops[last].edge) == 0)
        last++;
    if (last == count || node_kind(builder->graph, hops[last].holder) != NODE_OBJECT_ARRAY ||
        hops[last].edge == EDGE_TO_CLASS)
        return 0;
    SCOPED_TEXT(via);
    const char *frame = note_on(builder, hops[last]);
    text_printf(&via, "%s%sof %s", frame ?: "", frame ? " " : "", builder->virtual_thread ? "" : "a continuation");
    if (builder->virtual_thread) print_thread(&via, builder->graph, builder->virtual_thread);
    add_step(builder, STEP_FRAME, &via, hops[last].target);
    return last + 1;
}

static void add_steps(Builder *builder, const Hop *hops, size_t count) {
    for (size_t taken; count > 0; hops += taken, count -= taken) {
        if (node_is_a(builder->graph, hops->holder, "java.lang.VirtualThread")) builder->virtual_thread = hops->holder;
        taken = fold_handles(builder, hops, count) ?: fold_saved_frames(builder, hops, count) ?: fold_collection(builder, hops, count);
        if (taken) continue;
        SCOPED_TEXT(via);
        StepKind kind = hops->holder ? describe_edge(&via, builder->graph, *hops)
                                     : describe_root(&via, builder->graph, &builder->search->roots.items[hops->edge]);
        add_step(builder, kind, &via, hops->target);
        taken = 1;
    }
}

static void add_steps_to_loader(Builder *builder, Node node, Node loader) {
    for (Node inner; (inner = builder->search->wrapped[node]); node = inner) {
        Hop hop = search_hop_between(builder->search, node, inner);
        add_steps(builder, &hop, 1);
    }
    if (node == loader) return;
    if (node_kind(builder->graph, node) != NODE_CLASS)
        add_step(builder, STEP_INSTANCE_TO_CLASS, &(Text){0}, node_class(builder->graph, node)->node);
    add_step(builder, STEP_CLASS_TO_LOADER, &(Text){0}, loader);
}

// The start and the end stay, and so does the cut.
static void shorten(Builder *builder) {
    Step *steps = builder->steps.items;
    size_t count = builder->steps.count, kept_count = 0;
    if (count <= 2 * STEPS_KEPT_AT_EACH_END + 1) return;
    for (size_t i = 0; i < count; i++) {
        Step step = steps[i];
        if (i < STEPS_KEPT_AT_EACH_END || i >= count - STEPS_KEPT_AT_EACH_END || step.is_cut) {
            steps[kept_count++] = step;
            continue;
        }
        if (steps[kept_count - 1].kind == STEP_OMITTED) step.repeats += steps[--kept_count].repeats;
        steps[kept_count++] = (Step){STEP_OMITTED, "", step.target, .repeats = step.repeats};
    }
    builder->steps.count = kept_count;
}

Path path_along(Arena *arena, Search *search, const Suspect *suspect, const Trail *trail) {
    Builder builder = {.arena = arena, .search = search, .graph = search->graph};
    add_steps(&builder, trail->items, trail->count);
    builder.steps.items[builder.steps.count - 1].is_cut = true;
    add_steps_to_loader(&builder, trail->items[trail->count - 1].target, suspect->loader->node);
    shorten(&builder);
    Path path = {arena_copy(arena, builder.steps.items, builder.steps.count * sizeof(Step)), builder.steps.count,
                 advice_for(search, suspect, trail), .thread = trail_thread(search, trail)};
    VECTOR_FREE(&builder.steps);
    return path;
}
