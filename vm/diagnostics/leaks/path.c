// From the nodes of a search to the steps of a path, with the names that a programmer knows.
#include "classloading/link/lookup.h"
#include "vm/diagnostics/leaks/report.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/continuations/segments.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

#include <string.h>

enum { STEPS_KEPT_AT_EACH_END = 12, RESOLVED_CLASSES_NAMED = 3 };

static void print_type(Text *text, const Class *class) {
    class_print_name(text, class_element(class));
    for (; class_is_array(class); class = class->component) text_printf(text, "[]");
}

static void print_quoted(Text *text, Ref string) {
    if (ref_is_null(string)) return;
    text_printf(text, " \"");
    string_print(text, string);
    text_printf(text, "\"");
}

static void print_object(Text *text, Ref object) {
    const Class *class = object_class(object);
    bool is_mirror = object_is(object, SHAPE_MIRROR);
    if (is_mirror) text_printf(text, "class ");
    print_type(text, is_mirror ? mirror_class(object) : class);
    if (object_is(object, SHAPE_LOADER)) print_quoted(text, get_ref(object, known.ClassLoader_name));
    if (class_is_subtype(class, known.Thread)) print_quoted(text, get_ref(object, known.Thread_name));
}

static void print_frame(Text *text, const JavaThread *thread, const JavaFrame *frame) {
    if (frame) {
        java_frame_print(text, *frame);
        text_printf(text, " in ");
    }
    Ref current = root_get(thread->current);
    bool is_virtual = object_class(current) == known.VirtualThread;
    text_printf(text, "%sthread", is_virtual ? "virtual " : "");
    print_quoted(text, get_ref(current, known.Thread_name));
}

static StepKind describe_running_method(Text *via, const HeapRoot *root) {
    StackWalk walk = stack_walk_start(root->thread);
    JavaFrame frame;
    bool is_found = false;
    while (!is_found && stack_walk_next(&walk, &frame)) is_found = frame.method->holder->cld == root->where;
    print_frame(via, root->thread, is_found ? &frame : NULL);
    return STEP_METHOD;
}

static StepKind describe_thread_root(Text *via, const HeapRoot *root) {
    JavaFrame frame;
    bool is_in_frame = stack_find_frame_holding(root->thread, root->where, &frame);
    print_frame(via, root->thread, is_in_frame ? &frame : NULL);
    return is_in_frame ? STEP_FRAME : STEP_LOCAL_HANDLE;
}

// The VM's own global handles hold the first thread groups, and references that are on their way to their
// queues.
static bool is_held_by_vm(Ref object) {
    const Class *class = object_class(object);
    return class == known.ThreadGroup || gc_shapes[class->id].kind >= SHAPE_SOFT_REFERENCE;
}

static StepKind describe_root(Text *via, const HeapRoot *root, Ref object) {
    switch (root->kind) {
    case ROOT_CLD_HANDLE:
        if (object_is(object, SHAPE_MIRROR) && mirror_class(object)->cld == root->where) return STEP_CLASS;
        text_printf(via, "of loader %s", ((const Cld *)root->where)->name->text);
        return STEP_CLD_HANDLE;
    case ROOT_THREAD: return STEP_THREAD;
    case ROOT_OF_THREAD: return describe_thread_root(via, root);
    case ROOT_METHOD: return describe_running_method(via, root);
    case ROOT_GLOBAL_HANDLE: break;
    }
    return is_held_by_vm(object) ? STEP_VM_HANDLE : STEP_JNI_HANDLE;
}

// The first of these made the dependency, and each would have.
static void print_resolved_classes(Text *via, const Cld *from, const Cld *to) {
    size_t count = 0;
    for (size_t i = 0; i < from->dictionary.capacity; i++) {
        const Class *class = from->dictionary.entries[i];
        if (class && class->cld == to && ++count <= RESOLVED_CLASSES_NAMED)
            text_printf(via, "%s%s", count == 1 ? "made by resolving " : ", ", class_java_name(class));
    }
    if (count > RESOLVED_CLASSES_NAMED) text_printf(via, " and %zu more", count - RESOLVED_CLASSES_NAMED);
}

static StepKind describe_handle(Text *via, const Cld *from, Ref target) {
    const Cld *to = cld_held_by(target);
    if (object_is(target, SHAPE_MIRROR) && mirror_class(target)->cld == from) {
        text_printf(via, "a class that it defined");
    } else if (to && to == from->loader_cld) {
        text_printf(via, "its loader");
    } else if (to && to == from->parent && !table_has_pointer(&from->dependencies, to)) {
        text_printf(via, "its first parent, whose classes it has resolved");
    } else if (to) {
        print_resolved_classes(via, from, to);
        return STEP_DEPENDENCY;
    } else {
        text_printf(via, "a resolved constant");
    }
    return STEP_CLD_HANDLE;
}

static void print_field_at(Text *via, const Class *class, size_t offset, bool is_static) {
    const Field *field = class_field_at(class, offset, is_static);
    if (field) text_printf(via, "%s.%s", class_java_name(field->holder), field->name->text);
}

static StepKind describe_edge(Text *via, Ref holder, uint32_t edge, Ref target) {
    if (edge == EDGE_TO_CLASS) return STEP_INSTANCE_TO_CLASS;
    if (edge == EDGE_CLD_HANDLE) return describe_handle(via, cld_held_by(holder), target);
    size_t offset = (size_t)edge * SLOT_BYTES;
    if (object_is(holder, SHAPE_REF_ARRAY)) {
        text_printf(via, "[%zu]", (offset - ARRAY_DATA_OFFSET) / SLOT_BYTES);
        return STEP_ELEMENT;
    }
    if (object_is(holder, SHAPE_MIRROR) && offset == known.Class_classLoader) return STEP_CLASS_TO_LOADER;
    if (object_is(holder, SHAPE_SOFT_REFERENCE) && offset == REFERENT_OFFSET) return STEP_SOFT_REFERENCE;
    if (object_is(holder, SHAPE_FINAL_REFERENCE) && offset == REFERENT_OFFSET) return STEP_FINALIZER;
    bool is_static = object_is(holder, SHAPE_MIRROR) && offset >= known.Class->instance_bytes;
    print_field_at(via, is_static ? mirror_class(holder) : object_class(holder), offset, is_static);
    return is_static ? STEP_STATIC_FIELD : STEP_FIELD;
}

typedef struct {
    Arena *arena;
    VECTOR(Step) steps;
} PathBuilder;

static void add_step(PathBuilder *builder, StepKind kind, const Text *via, Ref target) {
    SCOPED_TEXT(name);
    print_object(&name, target);
    Step *last = builder->steps.count ? &builder->steps.items[builder->steps.count - 1] : NULL;
    if (last && kind == STEP_FIELD && last->kind == kind && strcmp(last->via, text_chars(via)) == 0 &&
        strcmp(last->target, name.chars) == 0) {
        last->repeats++;
        return;
    }
    if (last && last->kind == STEP_CLASS && kind == STEP_STATIC_FIELD) builder->steps.count--;
    VECTOR_PUSH(&builder->steps, (Step){kind, arena_keep_text(builder->arena, via),
                                        arena_keep_text(builder->arena, &name), .repeats = 1});
}

// Where a path is among the objects in which a continuation keeps its frames.
typedef struct {
    Root virtual_thread; // The last that the path has passed.
    bool is_in_segment;
} SavedFrames;

// Those objects are the VM's own, so a path goes from the continuation straight to what a frame holds.
static bool try_pass_saved_frames(PathBuilder *builder, SavedFrames *saved, Ref holder, uint32_t edge, Ref object) {
    size_t offset = (size_t)edge * SLOT_BYTES;
    if (object_class(holder) == known.VirtualThread) saved->virtual_thread = root_of(holder);
    if (!saved->is_in_segment) {
        bool is_continuation = known.Continuation && class_is_subtype(object_class(holder), known.Continuation);
        return saved->is_in_segment = is_continuation && offset == known.Continuation_vm_frames;
    }
    JavaFrame frame;
    size_t index = (offset - ARRAY_DATA_OFFSET) / SLOT_BYTES;
    if (index == SEGMENT_OLDER) return true;
    SCOPED_TEXT(via);
    Ref thread = root_get(saved->virtual_thread);
    if (segment_find_frame(holder, index, &frame)) java_frame_print(&via, frame);
    text_printf(&via, "%sof ", via.length ? " " : "");
    if (ref_is_null(thread)) {
        text_printf(&via, "a continuation");
    } else {
        text_printf(&via, "virtual thread #%ld", FIELD(int64_t, thread, known.Thread_tid));
        print_quoted(&via, get_ref(thread, known.Thread_name));
    }
    add_step(builder, STEP_FRAME, &via, object);
    saved->is_in_segment = false;
    return true;
}

static void add_steps_from_root(PathBuilder *builder, const Search *search, NodeIndex end) {
    VECTOR(const Node *) backwards = {0};
    for (NodeIndex at = end; at != NO_NODE; at = search->nodes.items[at].parent)
        VECTOR_PUSH(&backwards, &search->nodes.items[at]);
    for (SavedFrames saved = {0}; backwards.count > 0;) {
        const Node *node = VECTOR_POP(&backwards);
        Ref object = root_get(node->object);
        Ref holder = node->parent == NO_NODE ? NULL_REF : root_get(search->nodes.items[node->parent].object);
        if (!ref_is_null(holder) && try_pass_saved_frames(builder, &saved, holder, node->edge, object)) continue;
        SCOPED_TEXT(via);
        StepKind kind = node->parent == NO_NODE ? describe_root(&via, &search->roots.items[node->edge], object)
                                                : describe_edge(&via, holder, node->edge, object);
        add_step(builder, kind, &via, object);
    }
    VECTOR_FREE(&backwards);
}

static void add_steps_to_loader(PathBuilder *builder, Ref object, Ref loader) {
    if (ref_same(object, loader)) return;
    if (!object_is(object, SHAPE_MIRROR))
        add_step(builder, STEP_INSTANCE_TO_CLASS, &(Text){0}, class_mirror(object_class(object)));
    add_step(builder, STEP_CLASS_TO_LOADER, &(Text){0}, loader);
}

static void shorten(PathBuilder *builder) {
    Step *steps = builder->steps.items;
    size_t count = builder->steps.count, kept = STEPS_KEPT_AT_EACH_END, omitted = 0;
    if (count <= 2 * kept + 1) return;
    for (size_t i = kept; i < count - kept; i++) omitted += steps[i].repeats;
    steps[kept] = (Step){STEP_OMITTED, "", steps[count - kept - 1].target, .repeats = omitted};
    memmove(&steps[kept + 1], &steps[count - kept], kept * sizeof(Step));
    builder->steps.count = 2 * kept + 1;
}

Path path_to_entry(Arena *arena, const Search *search, const Suspect *suspect, NodeIndex entry) {
    PathBuilder builder = {.arena = arena};
    add_steps_from_root(&builder, search, entry);
    builder.steps.items[builder.steps.count - 1].is_cut = true;
    const Advice *advice = advice_for(builder.steps.items, builder.steps.count);
    add_steps_to_loader(&builder, root_get(search->nodes.items[entry].object), root_get(suspect->loader));
    shorten(&builder);
    Path path = {arena_copy(arena, builder.steps.items, builder.steps.count * sizeof(Step)), builder.steps.count,
                 advice};
    VECTOR_FREE(&builder.steps);
    return path;
}
