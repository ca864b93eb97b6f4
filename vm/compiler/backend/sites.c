// Tells the runtime, for each place where it may look at a frame, where the references and the interpreter's values
// are.
#include "vm/compiler/x86_64/emitter.h"

typedef struct {
    Emitter *emitter;
    const Node *node;
    bool lists_references; // A trap needs only those that its scopes name.
} Describer;

static Location locate(const Describer *describer, Node *value) {
    Emitter *emitter = describer->emitter;
    if (!value || is_number(value, 0)) return (Location){LOCATION_NONE, 0};
    if (is_object_constant(value)) return (Location){LOCATION_OOP, oop_index(emitter, value)};
    if (is_constant(value)) return (Location){LOCATION_NUMBER, value->number};
    if (value->is_virtual) {
        int64_t index = 0;
        for (const VirtualState *virtual = describer->node->virtuals; virtual->allocation != value;
             virtual = virtual->next)
            index++;
        return (Location){LOCATION_VIRTUAL, index};
    }
    Binding *binding = binding_of(emitter, value);
    Register which = register_of(emitter, value);
    ASSERT(which != NO_REGISTER || set_has(emitter->placement.in_frame, value->id), "value %u is nowhere", value->id);
    int32_t word = which == NO_REGISTER ? binding->frame_word : saved_register_word(which);
    if (describer->lists_references && value->kind == KIND_REFERENCE && binding->listed_in != emitter->site_count) {
        binding->listed_in = emitter->site_count;
        VECTOR_PUSH(&emitter->listed_words, word);
    }
    return (Location){LOCATION_FRAME, word};
}

static const Scope *describe_scope(const Describer *describer, const FrameState *state) {
    if (!state) return NULL;
    Scope *scope = arena_allocate(&describer->emitter->graph->arena, sizeof(Scope) + state->count * sizeof(Location));
    Location *slots = (Location *)(scope + 1);
    for (uint32_t i = 0; i < state->count; i++)
        if (state->values[i]) slots[i] = locate(describer, state->values[i]);
    *scope = (Scope){describe_scope(describer, state->caller),
                     state->method,
                     state->bci,
                     state->stack_depth,
                     slots,
                     slots[state->count - 1]};
    return scope;
}

static void describe_virtual_objects(const Describer *describer, SiteDraft *site) {
    for (const VirtualState *virtual = describer->node->virtuals; virtual; virtual = virtual->next)
        site->object_count++;
    VirtualObject *object = EMITTER_NEW_ARRAY(describer->emitter, VirtualObject, site->object_count);
    site->objects = object;
    for (const VirtualState *virtual = describer->node->virtuals; virtual; virtual = virtual->next) {
        const Node *allocation = virtual->allocation;
        VirtualField *fields = EMITTER_NEW_ARRAY(describer->emitter, VirtualField, virtual->count);
        for (uint32_t i = 0; i < virtual->count; i++)
            fields[i] = (VirtualField){(uint32_t) virtual->stores[i]->number, virtual->stores[i]->type,
                                       locate(describer, virtual->values[i])};
        int32_t length = allocation->operation == IR_NEW_ARRAY ? (int32_t)allocation->inputs[0]->number : 0;
        *object++ = (VirtualObject){allocation->reference.class, length, virtual->count, fields};
    }
}

static void list_all_references(Emitter *emitter) {
    const Placement *placement = &emitter->placement;
    EACH_REGISTER(which, placement->occupied) {
        if (placement->holders[which]->kind == KIND_REFERENCE)
            VECTOR_PUSH(&emitter->listed_words, saved_register_word(which));
    }
    EACH_MEMBER(id, &emitter->liveness, placement->in_frame[word_index] & emitter->references[word_index])
    VECTOR_PUSH(&emitter->listed_words, emitter->bindings[id].frame_word);
}

PendingSite *describe_site(Emitter *emitter, Node *node, SiteKind kind) {
    PendingSite *site = EMITTER_NEW(emitter, PendingSite);
    site->next = emitter->sites;
    emitter->sites = site;
    emitter->site_count++;
    if (kind != SITE_TRAP) emitter->fresh = NULL;
    emitter->listed_words.count = 0;

    Describer describer = {emitter, node, kind == SITE_TRAP};
    SiteDraft *draft = &site->draft;
    draft->kind = kind;
    draft->scope = describe_scope(&describer, node->state);
    if (node->virtuals) describe_virtual_objects(&describer, draft);
    if (kind == SITE_TRAP)
        draft->trap = (Trap){node->state->method, node->state->bci, node->reason};
    else
        list_all_references(emitter);
    draft->reference_count = (uint32_t)emitter->listed_words.count;
    draft->references =
        arena_copy(&emitter->graph->arena, emitter->listed_words.items, draft->reference_count * sizeof(int32_t));
    return site;
}

void end_site(Emitter *emitter, PendingSite *site) { site->draft.return_offset = emitter->code->size; }

SlowPath *add_slow_path(Emitter *emitter, Node *node, void (*emit)(Emitter *, SlowPath *)) {
    SlowPath *path = EMITTER_NEW(emitter, SlowPath);
    path->emit = emit;
    path->node = node;
    path->is_from_hot_code = emitter->is_hot;
    *emitter->slow_paths_end = path;
    emitter->slow_paths_end = &path->next;
    return path;
}

SlowPath *add_hot_slow_path(Emitter *emitter, Node *node, void (*emit)(Emitter *, SlowPath *)) {
    SlowPath *path = add_slow_path(emitter, node, emit);
    path->is_hot = emitter->is_hot;
    return path;
}
