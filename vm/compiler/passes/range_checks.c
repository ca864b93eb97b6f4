// In a loop that counts up by one to an invariant limit, the index of `array[counter + offset]` is right throughout if
// it is right at both ends. Where that is not evident, two guards ahead of the loop make sure.
#include "vm/compiler/passes/passes.h"

typedef struct {
    Preheader preheader;
    Node *counter, *limit; // counter < limit, from `first_checked` on and in the blocks that its block dominates.
    Node *first_checked;
} CountedLoop;

static bool is_counter(const Block *header, const Node *node) {
    if (node->operation != IR_PHI || node->block != header || node->kind != KIND_INT) return false;
    const Node *next = node->inputs[1];
    return next->operation == IR_ADD && next->inputs[0] == node && is_number(next->inputs[1], 1);
}

static bool try_test(CountedLoop *loop, Test test, Node *first_checked) {
    Block *header = loop->preheader.header;
    if (test.predicate.relation == IS_GREATER) test = test_swapped(test);
    if (test.predicate.relation != IS_LESS || !is_counter(header, test.left) || loop_contains(header, test.right))
        return false;
    if (!block_dominates(first_checked->block, header->loop_end)) return false;
    *loop = (CountedLoop){loop->preheader, test.left, test.right, first_checked};
    return true;
}

// The test is in the header: a branch, or a guard if the loop has never been seen to end.
static bool find_limit(CountedLoop *loop) {
    Block *header = loop->preheader.header;
    EACH_NODE(node, header) if (node->operation == IR_GUARD && try_test(loop, node_test(node), node->next)) return true;
    for (unsigned i = 0; i < 2 && header->last->operation == IR_BRANCH; i++) {
        Block *successor = header->successors[i].to;
        Test test = i == 0 ? node_test(header->last) : test_negated(node_test(header->last));
        if (successor->predecessor_count == 1 && try_test(loop, test, successor->first)) return true;
    }
    return false;
}

static Node *add_ahead(CountedLoop *loop, IrOperation operation, Node *left, Node *right) {
    Node *node = node_new(loop->preheader.graph, operation, KIND_LONG, right ? 2 : 1);
    node->type = TYPE_LONG;
    node->inputs[0] = left;
    if (right) node->inputs[1] = right;
    preheader_add(&loop->preheader, node);
    return node;
}

static void guard_ahead(CountedLoop *loop, Relation relation, Node *left, Node *right) {
    preheader_add(&loop->preheader,
                  node_new_test(loop->preheader.graph, IR_GUARD, KIND_VOID, test_of(relation, left, right)));
}

static void guard_end(CountedLoop *loop, int64_t offset, Node *length) {
    Node *end = loop->limit;
    if (offset) { // As longs, which cannot overflow.
        end = add_ahead(loop, IR_ADD, add_ahead(loop, IR_CONVERT, end, NULL),
                        node_new_number(loop->preheader.graph, KIND_LONG, offset));
        length = add_ahead(loop, IR_CONVERT, length, NULL);
    }
    guard_ahead(loop, IS_LESS_EQUAL, end, length);
}

static void try_remove(CountedLoop *loop, Node *check) {
    Block *header = loop->preheader.header;
    if (check->operation != IR_GUARD || check->predicate.relation != IS_BELOW) return;
    Node *index = check->inputs[0], *length = check->inputs[1], *start = loop->counter->inputs[0];
    bool has_offset = index->operation == IR_ADD && is_constant(index->inputs[1]);
    int64_t offset = has_offset ? index->inputs[1]->number : 0;
    if ((has_offset ? index->inputs[0] : index) != loop->counter || loop_contains(header, length) ||
        offset == INT32_MIN)
        return;
    bool starts_right = node_range(start).low + offset >= 0;
    bool ends_right =
        (length == loop->limit && offset <= 0) || node_range(loop->limit).high + offset <= node_range(length).low;
    bool may_guard = block_dominates(check->block, header->loop_end) && preheader_may_guard(&loop->preheader);
    if (!(starts_right && ends_right) && !may_guard) return;
    if (!starts_right)
        guard_ahead(loop, IS_GREATER_EQUAL, start, node_new_number(loop->preheader.graph, KIND_INT, -offset));
    if (!ends_right) guard_end(loop, offset, length);
    block_remove(check);
}

void remove_range_checks(Graph *graph) {
    if (!graph->has_loops) return;
    EACH_BLOCK(header, graph) {
        CountedLoop loop = {.preheader = {graph, header, NULL}};
        if (!header->loop_end || !find_limit(&loop)) continue;
        Block *checked = loop.first_checked->block;
        for (uint32_t i = checked->index; i <= header->loop_end->index; i++) {
            Block *block = graph->blocks.items[i];
            if (!block_dominates(checked, block)) continue;
            for (Node *node = block == checked ? loop.first_checked : block->first; node; node = node->next)
                try_remove(&loop, node);
        }
    }
}
