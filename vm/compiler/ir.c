#include "vm/compiler/ir.h"

void graph_free(Graph *graph) {
    VECTOR_FREE(&graph->blocks);
    arena_free(&graph->arena);
}

static void resolve_value(Node **value, void *context) { *value = node_resolved(*value); }

void graph_apply_replacements(Graph *graph) {
    uint32_t visit = ++graph->visit;
    EACH_BLOCK(block, graph) {
        EACH_NODE(node, block) {
            if (node->replacement) {
                block_remove(node);
                continue;
            }
            node_each_input(node, resolve_value, NULL);
            node_each_state_value(node, visit, resolve_value, NULL);
        }
    }
}

// The far dominators are the jump pointers of Myers, "An applicative random-access stack": any ancestor is a
// logarithmic number of steps away, and the tree can be asked while it grows.
Block *block_new(Graph *graph, Block *dominator) {
    Block *block = ARENA_NEW(&graph->arena, Block);
    block->index = (uint32_t)graph->blocks.count;
    block->far_dominator = block;
    VECTOR_PUSH(&graph->blocks, block);
    if (!dominator) return block;
    Block *far = dominator->far_dominator, *farther = far->far_dominator;
    bool are_equal_steps =
        dominator->dominator_depth - far->dominator_depth == far->dominator_depth - farther->dominator_depth;
    block->dominator = dominator;
    block->far_dominator = are_equal_steps ? farther : dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    return block;
}

bool block_dominates(const Block *dominator, const Block *block) {
    while (block->index > dominator->index)
        block = block->far_dominator->index >= dominator->index ? block->far_dominator : block->dominator;
    return block == dominator;
}

Block *block_common_dominator(Block *one, Block *other) {
    while (one != other) {
        if (one->index > other->index)
            one = one->dominator;
        else
            other = other->dominator;
    }
    return one;
}

void block_insert(Block *block, Node *node, Node *before) {
    node->block = block;
    node->next = before;
    node->previous = before ? before->previous : block->last;
    *(node->previous ? &node->previous->next : &block->first) = node;
    *(before ? &before->previous : &block->last) = node;
}

void block_remove(Node *node) {
    *(node->previous ? &node->previous->next : &node->block->first) = node->next;
    *(node->next ? &node->next->previous : &node->block->last) = node->previous;
}

Node *node_new(Graph *graph, IrOperation operation, Kind kind, unsigned input_count) {
    Node *node = arena_allocate(&graph->arena, sizeof(Node) + input_count * sizeof(Node *));
    node->operation = operation;
    node->kind = kind;
    node->id = graph->node_count++;
    node->input_count = input_count;
    node->inputs = (Node **)(node + 1);
    return node;
}

Node *node_new_number(Graph *graph, Kind kind, int64_t bits) {
    Node *node = node_new(graph, IR_CONSTANT, kind, 0);
    node->number = bits;
    return node;
}

Node *node_new_test(Graph *graph, IrOperation operation, Kind kind, Test test) {
    Node *node = node_new(graph, operation, kind, operation == IR_SELECT ? 4 : 2);
    node->predicate = test.predicate;
    node->inputs[0] = test.left;
    node->inputs[1] = test.right;
    return node;
}

FrameState *frame_state_new(Graph *graph, Method *method, unsigned bci, unsigned stack_depth, FrameState *caller) {
    unsigned count = method->max_locals + stack_depth + 1;
    FrameState *state = arena_allocate(&graph->arena, sizeof(FrameState) + count * sizeof(Node *));
    *state = (FrameState){.caller = caller, .method = method, .bci = bci, .stack_depth = stack_depth, .count = count};
    return state;
}

unsigned ir_properties(IrOperation operation) {
    static const uint8_t properties[] = {
#define X(name, bits) bits,
        EACH_IR_OPERATION(X)
#undef X
    };
    return properties[operation];
}

uint32_t node_killed_aliases(const Node *node) {
    switch (node->operation) {
    case IR_STORE:
    case IR_LEAF_CALL: return node->alias == ALIAS_ANY ? UINT32_MAX : (uint32_t)((uint64_t)1 << node->alias);
    case IR_EXCHANGE:
    case IR_FETCH_AND_ADD:
    case IR_COMPARE_AND_EXCHANGE:
    case IR_FENCE:
    case IR_LOCK:
    case IR_CALL: return UINT32_MAX;
    default: return 0;
    }
}

static Range range_of_type(BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return (Range){0, 1};
    case TYPE_BYTE: return (Range){INT8_MIN, INT8_MAX};
    case TYPE_CHAR: return (Range){0, UINT16_MAX};
    case TYPE_SHORT: return (Range){INT16_MIN, INT16_MAX};
    case TYPE_LONG: return (Range){INT64_MIN, INT64_MAX};
    default: return (Range){INT32_MIN, INT32_MAX};
    }
}

Range node_range(const Node *node) {
    Range whole = range_of_type(node->kind == KIND_INT ? TYPE_INT : TYPE_LONG);
    const Node *right =
        node->input_count == 2 && node->inputs[1] && is_constant(node->inputs[1]) ? node->inputs[1] : NULL;
    switch (node->operation) {
    case IR_CONSTANT: return (Range){node->number, node->number};
    case IR_LENGTH: return (Range){0, INT32_MAX};
    case IR_COMPARE: return (Range){-1, 1};
    case IR_LOAD: return range_of_type(node->type);
    case IR_CALL: return range_of_type(node->call->result_type);
    case IR_CONVERT:
        return node->type == TYPE_LONG && node->inputs[0]->kind == KIND_INT ? node_range(node->inputs[0])
                                                                            : range_of_type(node->type);
    case IR_AND: return right && right->number >= 0 ? (Range){0, right->number} : whole;
    case IR_SHIFT_RIGHT_UNSIGNED:
        if (!right || right->number <= 0 || right->number >= (node->kind == KIND_INT ? 32 : 64)) return whole;
        return (Range){0, whole.high >> (right->number - 1)};
    case IR_SELECT:
        if (!is_constant(node->inputs[2]) || !is_constant(node->inputs[3])) return whole;
        return (Range){MIN(node->inputs[2]->number, node->inputs[3]->number),
                       MAX(node->inputs[2]->number, node->inputs[3]->number)};
    default: return whole;
    }
}

Kind kind_of_type(BasicType type) {
    switch (type) {
    case TYPE_VOID: return KIND_VOID;
    case TYPE_LONG: return KIND_LONG;
    case TYPE_FLOAT: return KIND_FLOAT;
    case TYPE_DOUBLE: return KIND_DOUBLE;
    case TYPE_REFERENCE: return KIND_REFERENCE;
    default: return KIND_INT;
    }
}

Test test_negated(Test test) {
    test.predicate.relation ^= 1;
    if (kind_is_float(test.left->kind)) test.predicate.holds_if_unordered ^= true;
    return test;
}

Test test_swapped(Test test) {
    static const uint8_t mirrored[] = {IS_EQUAL,         IS_NOT_EQUAL, IS_GREATER,     IS_LESS_EQUAL, IS_LESS,
                                       IS_GREATER_EQUAL, IS_ABOVE,     IS_BELOW_EQUAL, IS_BELOW,      IS_ABOVE_EQUAL};
    test.predicate.relation = mirrored[test.predicate.relation];
    return (Test){test.predicate, test.right, test.left};
}
