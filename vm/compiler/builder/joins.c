// A block is made only when all the ways into it are known. So its dominator is known at once, and it gets a phi only
// where the values really differ.
#include "classloading/verify/slot_maps.h"
#include "vm/compiler/builder/builder.h"

#include <string.h>

Block *end_block(Builder *builder, Node *last, unsigned successor_count) {
    Block *block = builder->block;
    if (!block) return NULL;
    if (last != block->last) add_node(builder, last);
    block->successor_count = successor_count;
    block->successors = BUILDER_NEW_ARRAY(builder, Edge, successor_count);
    builder->block = NULL;
    return block;
}

Arrival *arrive(Builder *builder, Join *join, Edge *edge, Block *from, Activation *frame, unsigned stack_depth,
                Node *pushed) {
    unsigned kept = frame->method->max_locals + stack_depth, added = pushed ? kind_slot_count(pushed->kind) : 0;
    Arrival *arrival = arena_allocate(&builder->graph->arena, sizeof(Arrival) + (kept + added) * sizeof(Node *));
    arrival->older = builder->newest_arrival;
    arrival->from = from;
    arrival->successor = (unsigned)(edge - from->successors);
    arrival->stack_depth = stack_depth + added;
    arrival->memory = builder->memory;
    memcpy(arrival->slots, frame->slots, kept * sizeof(Node *));
    if (pushed) arrival->slots[kept] = pushed;
    *(join->last ? &join->last->next : &join->first) = arrival;
    return join->last = builder->newest_arrival = arrival;
}

void jump_with(Builder *builder, Join *join, Activation *frame, unsigned stack_depth, Node *pushed) {
    if (!builder->block) return;
    Block *from = end_block(builder, node_new(builder->graph, IR_GOTO, KIND_VOID, 0), 1);
    from->successors[0].frequency = builder->frequency;
    arrive(builder, join, &from->successors[0], from, frame, stack_depth, pushed);
}

void jump(Builder *builder, Join *join) { jump_with(builder, join, builder->frame, builder->frame->stack_depth, NULL); }

void branch(Builder *builder, Test test, float probability, Join *if_holds, Join *otherwise) {
    Verdict verdict = decide(builder, &test);
    if (verdict != MAY_HOLD || !builder->block) {
        jump(builder, verdict == ALWAYS_HOLDS ? if_holds : otherwise);
        return;
    }
    Activation *frame = builder->frame;
    Block *from = end_block(builder, node_new_test(builder->graph, IR_BRANCH, KIND_VOID, test), 2);
    from->successors[0].frequency = builder->frequency * probability;
    from->successors[1].frequency = builder->frequency * (1 - probability);
    arrive(builder, if_holds, &from->successors[0], from, frame, frame->stack_depth, NULL)->known = test;
    arrive(builder, otherwise, &from->successors[1], from, frame, frame->stack_depth, NULL)->known = test_negated(test);
}

void continue_if(Builder *builder, Test test, float probability, Join *otherwise) {
    Join holds = {0};
    branch(builder, test, probability, &holds, otherwise);
    continue_at(builder, &holds, NULL);
}

Node *phi_new(Builder *builder, Kind kind) {
    return node_new(builder->graph, IR_PHI, kind, builder->block->predecessor_count);
}

static ReferenceType type_on_arrival(const Arrival *arrival, const Node *value) {
    ReferenceType type = type_in(arrival->from, value);
    const Test *known = &arrival->known;
    type.is_non_null |= known->left == value && known->predicate.relation == IS_NOT_EQUAL && is_number(known->right, 0);
    return type;
}

static ReferenceType merged_type(const Arrival *first, unsigned slot) {
    ReferenceType merged = {.is_exact = true, .is_non_null = true};
    bool is_first = true;
    for (const Arrival *arrival = first; arrival; arrival = arrival->next) {
        ReferenceType type = type_on_arrival(arrival, arrival->slots[slot]);
        merged.is_non_null &= type.is_non_null;
        if (is_number(arrival->slots[slot], 0)) continue;
        merged.class = is_first || merged.class == type.class ? type.class : NULL;
        merged.is_exact &= type.is_exact;
        is_first = false;
    }
    merged.is_exact &= merged.class != NULL;
    return merged;
}

static Node *merge_slot(Builder *builder, const Arrival *first, unsigned slot) {
    Node *value = first->slots[slot];
    bool differs = false;
    for (const Arrival *arrival = first->next; arrival && value; arrival = arrival->next) {
        if (!arrival->slots[slot] || arrival->slots[slot]->kind != value->kind) return NULL;
        differs |= arrival->slots[slot] != value;
    }
    if (!differs) return value;
    Node *phi = phi_new(builder, value->kind), **input = phi->inputs;
    for (const Arrival *arrival = first; arrival; arrival = arrival->next) *input++ = arrival->slots[slot];
    if (phi->kind == KIND_REFERENCE) phi->reference = merged_type(first, slot);
    return add_node(builder, phi);
}

static void merge_memory(Builder *builder, const Arrival *first) {
    uint32_t differing = 0;
    for (const Arrival *arrival = first->next; arrival; arrival = arrival->next)
        for (unsigned i = 0; i < ALIAS_COUNT; i++)
            differing |= (uint32_t)(arrival->memory.versions[i] != first->memory.versions[i]) << i;
    builder->memory = first->memory;
    forget_memory(builder, differing);
}

static Block *start_block(Builder *builder, const Arrival *first) {
    Block *dominator = first->from;
    unsigned count = 0;
    for (const Arrival *arrival = first; arrival; arrival = arrival->next, count++)
        dominator = block_common_dominator(dominator, arrival->from);
    Block *block = block_new(builder->graph, dominator);
    block->predecessors = BUILDER_NEW_ARRAY(builder, Block *, count);
    for (const Arrival *arrival = first; arrival; arrival = arrival->next) {
        Edge *edge = &arrival->from->successors[arrival->successor];
        edge->to = block;
        edge->predecessor_index = block->predecessor_count;
        block->frequency += edge->frequency;
        block->predecessors[block->predecessor_count++] = arrival->from;
    }
    return block;
}

// A lone goto from the newest block needs no new one.
static Block *try_reopen_block(Builder *builder, Arrival *only) {
    Block *block = only->from;
    if (block->last->operation != IR_GOTO || block->index + 1 != builder->graph->blocks.count) return NULL;
    block_remove(block->last);
    block->successor_count = 0;
    only->from = NULL;
    return block;
}

bool continue_at(Builder *builder, Join *join, const uint64_t *live) {
    ASSERT(!builder->block, "block %u has not ended", builder->block->index);
    Arrival *first = join->first;
    if (!first) return false;
    *join = (Join){0};
    Block *reopened = first->next ? NULL : try_reopen_block(builder, first);
    builder->block = reopened ? reopened : start_block(builder, first);
    builder->frequency = builder->block->frequency;
    merge_memory(builder, first);

    Activation *frame = builder->frame;
    unsigned local_count = frame->method->max_locals;
    frame->stack_depth = first->stack_depth;
    if (!first->next) {
        memcpy(frame->slots, first->slots, (local_count + first->stack_depth) * sizeof(Node *));
        if (first->known.left) learn(builder, first->known);
        return true;
    }
    builder->merge = builder->block;
    builder->merged = first;
    for (unsigned slot = 0; slot < local_count + first->stack_depth; slot++)
        frame->slots[slot] =
            live && slot < local_count && !slot_bit(live, slot) ? NULL : merge_slot(builder, first, slot);
    return true;
}

bool try_unmerge(Builder *builder, Join *ways) {
    enum { MAX_WAYS = 8 };
    Block *block = builder->block;
    if (!block || block != builder->merge || block->predecessor_count > MAX_WAYS) return false;
    if (block->last && block->last->operation != IR_PHI) return false;
    Activation *frame = builder->frame;
    for (Arrival *old = builder->merged; old; old = old->next) {
        Edge *edge = &old->from->successors[old->successor];
        Arrival *way = arrive(builder, ways, edge, old->from, frame, frame->stack_depth, NULL);
        way->known = old->known;
        way->memory = old->memory;
        for (Node **value = way->slots; value < way->slots + frame->method->max_locals + way->stack_depth; value++)
            if (*value && (*value)->block == block) *value = (*value)->inputs[edge->predecessor_index];
        edge->to = NULL;
        old->from = NULL;
    }
    builder->graph->blocks.count--;
    builder->block = builder->merge = NULL;
    return true;
}
