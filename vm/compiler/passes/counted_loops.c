// What the passes on counted loops share.
#include "vm/compiler/passes/passes.h"

Node *loop_step_of(const Block *header, const Node *phi) {
    if (phi->operation != IR_PHI || phi->block != header || (phi->kind != KIND_INT && phi->kind != KIND_LONG))
        return NULL;
    const Node *next = phi->inputs[1];
    return next->operation == IR_ADD && next->inputs[0] == phi && !loop_contains(header, next->inputs[1])
               ? next->inputs[1]
               : NULL;
}

static bool try_test(CountedLoop *loop, Node *node, Test goes_on, Node *first_checked) {
    Block *header = loop->preheader.header;
    if (goes_on.predicate.relation < IS_LESS || goes_on.predicate.relation > IS_LESS_EQUAL) return false;
    if (!loop_contains(header, goes_on.left)) goes_on = test_swapped(goes_on);
    Relation relation = goes_on.predicate.relation;
    const Node *gain = loop_step_of(header, goes_on.left);
    if (!gain || !is_constant(gain) || gain->number != (int16_t)gain->number || loop_contains(header, goes_on.right))
        return false;
    int step = (int)gain->number;
    if (relation == IS_LESS || relation == IS_LESS_EQUAL ? step <= 0 : step >= 0) return false;
    if (!block_dominates(first_checked->block, header->loop_end)) return false;
    bool is_inclusive = relation == IS_LESS_EQUAL || relation == IS_GREATER_EQUAL;
    *loop = (CountedLoop){loop->preheader, goes_on.left, goes_on.right, node, first_checked, step, is_inclusive};
    return true;
}

// The test is a branch, or a guard if the loop has never been seen to end.
bool counted_loop_find(CountedLoop *loop, Graph *graph, Block *header) {
    if (!header->loop_end) return false;
    loop->preheader = (Preheader){graph, header, NULL};
    EACH_NODE(node, header)
    if (node->operation == IR_GUARD && try_test(loop, node, node_test(node), node->next)) return true;
    for (unsigned i = 0; i < 2 && header->last->operation == IR_BRANCH; i++) {
        Block *successor = header->successors[i].to;
        Test test = i == 0 ? node_test(header->last) : test_negated(node_test(header->last));
        if (successor->predecessor_count == 1 && try_test(loop, header->last, test, successor->first)) return true;
    }
    return false;
}

bool counted_loop_index_offset(const CountedLoop *loop, const Node *index, int64_t *offset) {
    bool has_offset = index->operation == IR_ADD && is_constant(index->inputs[1]);
    *offset = has_offset ? index->inputs[1]->number : 0;
    return (has_offset ? index->inputs[0] : index) == loop->counter && loop->counter->kind == KIND_INT &&
           *offset != INT32_MIN;
}

Node *loop_add_at_end(const CountedLoop *loop, IrOperation operation, Kind kind, Node *left, Node *right) {
    Node *node = node_new(loop->preheader.graph, operation, kind, right ? 2 : 1);
    node->type = kind == KIND_LONG ? TYPE_LONG : TYPE_INT;
    node->inputs[0] = left;
    if (right) node->inputs[1] = right;
    Block *end = loop->preheader.header->loop_end;
    block_insert(end, node, end->last);
    return node;
}
