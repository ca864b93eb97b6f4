// In a counted loop, the index of `array[counter + offset]` is right throughout if it is right at both ends. Where that
// is not evident, guards ahead of the loop make sure.
#include "vm/compiler/passes/passes.h"
#include <stdlib.h>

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

static void guard_end(CountedLoop *loop, Node *end, int64_t offset, Node *length) {
    if (offset) { // As longs, which cannot overflow.
        end = add_ahead(loop, IR_ADD, add_ahead(loop, IR_CONVERT, end, NULL),
                        node_new_number(loop->preheader.graph, KIND_LONG, offset));
        length = add_ahead(loop, IR_CONVERT, length, NULL);
    }
    guard_ahead(loop, IS_LESS_EQUAL, end, length);
}

static void try_remove(CountedLoop *loop, Node *check) {
    Block *header = loop->preheader.header;
    Graph *graph = loop->preheader.graph;
    int64_t offset;
    if (check->operation != IR_GUARD || check->predicate.relation != IS_BELOW) return;
    Node *length = check->inputs[1], *start = loop->counter->inputs[0];
    if (!counted_loop_index_offset(loop, check->inputs[0], &offset) || loop_contains(header, length)) return;

    // The indexes are those from low + low_offset, up to but without high + high_offset.
    bool rises = loop->step > 0;
    Node *low = rises ? start : loop->limit, *high = rises ? loop->limit : start;
    int64_t low_offset = offset + (!rises && !loop->is_inclusive),
            high_offset = offset + (!rises || loop->is_inclusive);
    bool is_low_right = node_range(low).low + low_offset >= 0;
    bool is_high_right =
        (length == high && high_offset <= 0) || node_range(high).high + high_offset <= node_range(length).low;
    int64_t extreme = rises ? INT32_MAX : INT32_MIN; // Past such a limit the counter would wrap round.
    bool ends = !loop->is_inclusive || (rises ? node_range(loop->limit).high : node_range(loop->limit).low) != extreme;
    bool may_guard = block_dominates(check->block, header->loop_end) && preheader_may_guard(&loop->preheader);
    if (!(is_low_right && is_high_right && ends) && !may_guard) return;
    if (!ends) guard_ahead(loop, IS_NOT_EQUAL, loop->limit, node_new_number(graph, KIND_INT, extreme));
    if (!is_low_right) guard_ahead(loop, IS_GREATER_EQUAL, low, node_new_number(graph, KIND_INT, -low_offset));
    if (!is_high_right) guard_end(loop, high, high_offset, length);
    block_remove(check);
}

void remove_range_checks(Graph *graph) {
    if (!graph->has_loops) return;
    EACH_BLOCK(header, graph) {
        CountedLoop loop;
        if (!counted_loop_find(&loop, graph, header) || abs(loop.step) != 1) continue;
        Block *checked = loop.first_checked->block;
        for (uint32_t i = checked->index; i <= header->loop_end->index; i++) {
            Block *block = graph->blocks.items[i];
            if (!block_dominates(checked, block)) continue;
            for (Node *node = block == checked ? loop.first_checked : block->first; node; node = node->next)
                try_remove(&loop, node);
        }
    }
}
