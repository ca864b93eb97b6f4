// Moves ahead of its loop what every iteration computes alike: arithmetic, loads that the loop does not change, and
// guards. Inner loops come first, so a node may rise through several.
//
// A load is safe only behind the tests of its inputs. Those that stay in the loop pin their inputs, and nothing that
// reads memory through a pinned value moves. Constants are pinned too: an index or a length may have become one only
// after its test was built.
#include "vm/compiler/passes/passes.h"

static Node *poll_of(const Block *header) {
    Node *node = header->first;
    while (node->operation != IR_POLL) node = node->next;
    return node;
}

bool preheader_may_guard(const Preheader *preheader) {
    const FrameState *state = poll_of(preheader->header)->state;
    return preheader->graph->task->may_speculate && !trap_has_happened(state->method, state->bci, TRAP_LOOP_GUARD);
}

static FrameState *state_on_entry(Graph *graph, const Block *header) {
    const FrameState *looping = poll_of(header)->state;
    FrameState *state = frame_state_new(graph, looping->method, looping->bci, looping->stack_depth, looping->caller);
    for (uint32_t i = 0; i < state->count; i++) {
        Node *value = looping->values[i];
        state->values[i] = value && value->block == header ? value->inputs[0] : value;
    }
    return state;
}

void preheader_add(Preheader *preheader, Node *node) {
    Block *block = preheader->header->predecessors[0];
    block_insert(block, node, block->last);
    if (node->operation != IR_GUARD) return;
    if (!preheader->entry_state) preheader->entry_state = state_on_entry(preheader->graph, preheader->header);
    node->state = preheader->entry_state;
    node->reason = TRAP_LOOP_GUARD;
}

typedef struct {
    Preheader preheader;
    uint32_t killed_aliases;
    bool may_guard;
    VECTOR(Node *) pinned;
} Loop;

static bool is_movable(const Loop *loop, const Node *node) {
    switch (node->operation) {
    case IR_GUARD: return loop->may_guard && node->predicate.relation < IS_LAST_LOCK;
    case IR_LENGTH:
    case IR_MIRROR: return true;
    case IR_LOAD:
        if (node->length && node_resolved(node->length)->is_marked) return false;
        return node->alias == ALIAS_IMMUTABLE ||
               (node->alias < ALIAS_COUNT && !(loop->killed_aliases >> node->alias & 1));
    default: return ir_properties(node->operation) & PURE;
    }
}

static bool is_invariant(const Loop *loop, const Node *node) {
    bool is_test = node->operation == IR_GUARD || node->operation == IR_SELECT;
    bool reads_memory = is_test ? node->predicate.relation >= IS_EXACTLY : !(ir_properties(node->operation) & PURE);
    for (uint32_t i = 0; i < node->input_count; i++) {
        const Node *input = node->inputs[i];
        if (!input) continue;
        if (loop_contains(loop->preheader.header, input) || (reads_memory && input->is_marked)) return false;
        if (is_object_constant(input) && loop->preheader.graph->has_foreign_code) return false;
    }
    return true;
}

static void pin_inputs(Loop *loop, const Node *test) {
    Node *right = test->inputs[1];
    bool compares_objects =
        test->predicate.relation <= IS_NOT_EQUAL && right->kind == KIND_REFERENCE && !is_number(right, 0);
    for (unsigned i = 0; i < 2 && !compares_objects; i++) {
        Node *input = test->inputs[i];
        if (!input || input->is_marked) continue;
        input->is_marked = true;
        VECTOR_PUSH(&loop->pinned, input);
    }
}

static void hoist_from(Graph *graph, Block *header) {
    Loop loop = {.preheader = {graph, header, NULL}};
    loop.may_guard = preheader_may_guard(&loop.preheader);
    Block **first = &graph->blocks.items[header->index], **last = &graph->blocks.items[header->loop_end->index];
    for (Block **block = first; block <= last; block++)
        if ((*block)->successor_count) EACH_NODE(node, *block) loop.killed_aliases |= node_killed_aliases(node);
    for (Block **block = first; block <= last; block++) {
        bool always_runs = block_dominates(*block, header->loop_end);
        EACH_NODE(node, *block) {
            if (always_runs && is_movable(&loop, node) && is_invariant(&loop, node)) {
                block_remove(node);
                preheader_add(&loop.preheader, node);
            } else if (node->operation == IR_GUARD || node->operation == IR_BRANCH) {
                pin_inputs(&loop, node);
            }
        }
    }
    while (loop.pinned.count) VECTOR_POP(&loop.pinned)->is_marked = false;
    VECTOR_FREE(&loop.pinned);
}

void hoist_loop_invariants(Graph *graph) {
    for (size_t i = graph->blocks.count; graph->has_loops && i-- > 0;)
        if (graph->blocks.items[i]->loop_end) hoist_from(graph, graph->blocks.items[i]);
}
