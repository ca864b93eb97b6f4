// While no other code can reach a new object, its fields hold what this code has stored, or zero: no call changes
// them, and a first store needs no marking barrier. What a trusted final field was given stays known for ever.
//
// Invariant: this goes by the order of building, which is the order of running except around a loop. So what it knows
// of an object counts only in the very loop that has made the object.
#include "vm/compiler/builder/builder.h"

typedef struct StoredField {
    struct StoredField *older;
    Block *block;
    Node *value;
    int32_t offset;
} StoredField;

typedef struct Allocation {
    Block *loop;
    StoredField *newest;
    unsigned store_count;
    bool has_escaped;
} Allocation;

enum { MAX_STORES_RECORDED = 64 };

static Allocation *allocation_of(const Node *node) {
    return node && (node->operation == IR_NEW || node->operation == IR_NEW_ARRAY) ? node->allocation : NULL;
}

Node *allocate(Builder *builder, Class *class, Node *length) {
    Node *node = node_new(builder->graph, length ? IR_NEW_ARRAY : IR_NEW, KIND_REFERENCE, length ? 1 : 0);
    if (length) node->inputs[0] = length;
    node->reference = (ReferenceType){class, true, true};
    node->state = state_before(builder);
    node->allocation = BUILDER_NEW(builder, Allocation);
    node->allocation->loop = builder->loop;
    builder->graph->has_allocations = true;
    return add_node(builder, node);
}

static bool lets_escape(const Node *user, unsigned input_index) {
    switch (user->operation) {
    case IR_GUARD:
    case IR_BRANCH:
    case IR_LOAD:
    case IR_MIRROR: return false;
    case IR_SELECT: return input_index >= 2;
    case IR_STORE: return input_index > 0 || user->inputs[1] || user->alias == ALIAS_ANY;
    default: return true;
    }
}

void note_uses(Node *user) {
    for (unsigned i = 0; i < user->input_count; i++) {
        Allocation *allocation = allocation_of(user->inputs[i]);
        if (allocation && lets_escape(user, i)) allocation->has_escaped = true;
    }
}

Node *recall_field(Builder *builder, Place place) {
    Allocation *allocation = allocation_of(place.base);
    if (!allocation || place.index || place.alias >= ALIAS_COUNT || !builder->block) return NULL;
    if (allocation->store_count == MAX_STORES_RECORDED) return NULL;
    bool is_private = !allocation->has_escaped && allocation->loop == builder->loop;
    for (StoredField *field = allocation->newest; field; field = field->older) {
        if (field->offset != place.offset) continue;
        return (is_private || place.is_final) && block_dominates(field->block, builder->block) ? field->value : NULL;
    }
    return is_private ? number(builder, kind_of_type(place.type), 0) : NULL;
}

void record_field(Builder *builder, Place place, Node *value) {
    Allocation *allocation = allocation_of(place.base);
    if (!allocation || place.index || place.alias >= ALIAS_COUNT || !builder->block) return;
    if (allocation->store_count == MAX_STORES_RECORDED) return;
    StoredField *field = BUILDER_NEW(builder, StoredField);
    *field = (StoredField){allocation->newest, builder->block, value, place.offset};
    allocation->newest = field;
    allocation->store_count++;
}
