// One backward pass, as in Wimmer and Franz, "Linear scan register allocation on SSA form": what is live at a loop's
// header is live in the whole loop.
#include "vm/compiler/backend/liveness.h"

#define OFTEN 0.25F

typedef struct {
    Graph *graph;
    Liveness result;
    uint64_t *live;
    uint32_t position, loop_start;
} Analysis;

static void note_call(Liveness *liveness, const Block *block, const Node *call) {
    if (call->operation == IR_CALL) {
        liveness->makes_java_calls = true;
        liveness->max_argument_slots = MAX(liveness->max_argument_slots, call->input_count);
    }
    for (Block *loop = liveness->blocks[block->index].loop; loop; loop = liveness->blocks[loop->index - 1].loop)
        liveness->blocks[loop->index].calls_often |= block->frequency >= OFTEN * loop->frequency;
}

// Returns the number of positions.
static uint32_t number_nodes(Graph *graph, Liveness *liveness) {
    uint32_t position = 0;
    Block *loop = NULL;
    EACH_BLOCK(block, graph) {
        BlockLife *life = &liveness->blocks[block->index];
        if (block->loop_end && loop) liveness->blocks[loop->index].has_inner_loop = true;
        life->loop = loop = block->loop_end ? block : loop;
        life->start = position + 1;
        EACH_NODE(node, block) {
            position++;
            if (node->operation == IR_CALL || node->operation == IR_LEAF_CALL) note_call(liveness, block, node);
            if (node->kind == KIND_VOID) continue;
            node->id = liveness->value_count++;
            liveness->values[node->id] = (Lifetime){.node = node, .start = position, .end = position};
        }
        life->end = position;
        if (loop && loop->loop_end == block) loop = liveness->blocks[loop->index - 1].loop;
    }
    return position + 1;
}

static void add_death(Analysis *analysis, Node *value) {
    Death *death = ARENA_NEW(&analysis->graph->arena, Death), **list = &analysis->result.deaths[analysis->position];
    *death = (Death){*list, value};
    *list = death;
}

static void keep_alive(Node **value, void *context) {
    Analysis *analysis = context;
    Node *node = *value;
    if (!is_value(node) || set_has(analysis->live, node->id)) return;
    Lifetime *lifetime = &analysis->result.values[node->id];
    ASSERT(node->id < analysis->result.value_count && lifetime->node == node, "node %u is used but is in no block",
           node->id);
    set_add(analysis->live, node->id);
    lifetime->end = MAX(lifetime->end, analysis->position);
    if (lifetime->start >= analysis->loop_start) add_death(analysis, node);
}

static void use_in_register(Node **value, void *context) {
    Analysis *analysis = context;
    if (!is_value(*value)) return;
    keep_alive(value, context);
    Lifetime *lifetime = &analysis->result.values[(*value)->id];
    Use *use = ARENA_NEW(&analysis->graph->arena, Use);
    *use = (Use){lifetime->uses, analysis->position};
    lifetime->uses = use;
}

static void use_as_arguments(Analysis *analysis, Node *call) {
    node_each_input(call, keep_alive, analysis);
    for (uint32_t slot = 0; slot < MIN(call->input_count, UINT8_MAX); slot++)
        if (call->inputs[slot] && is_value(call->inputs[slot]))
            analysis->result.values[call->inputs[slot]->id].argument_slot = slot + 1;
}

static void start_from_successors(Analysis *analysis, const Block *block) {
    Liveness *liveness = &analysis->result;
    for (const Edge *edge = block->successors; edge < block->successors + block->successor_count; edge++) {
        const uint64_t *live_in = liveness->blocks[edge->to->index].live_in;
        for (uint32_t i = 0; live_in && i < liveness->set_words; i++) analysis->live[i] |= live_in[i];
        for (Node *phi = edge->to->first; phi->operation == IR_PHI; phi = phi->next) {
            Node *input = phi->inputs[edge->predecessor_index];
            Lifetime *merged = &liveness->values[phi->id];
            merged->end = MAX(merged->end, analysis->position);
            if (!is_value(input)) continue;
            set_add(analysis->live, input->id);
            liveness->values[input->id].phi = phi;
        }
    }
    EACH_MEMBER(id, liveness, analysis->live[word_index])
    liveness->values[id].end = MAX(liveness->values[id].end, analysis->position);
}

static void extend_over_loop(Analysis *analysis, const Block *header) {
    Liveness *liveness = &analysis->result;
    uint32_t end = liveness->blocks[header->loop_end->index].end;
    for (uint32_t index = header->index + 1; index <= header->loop_end->index; index++)
        for (uint32_t i = 0; i < liveness->set_words; i++) liveness->blocks[index].live_in[i] |= analysis->live[i];
    EACH_MEMBER(id, liveness, analysis->live[word_index]) liveness->values[id].end = MAX(liveness->values[id].end, end);
}

static void analyze_block(Analysis *analysis, Block *block) {
    BlockLife *life = &analysis->result.blocks[block->index];
    analysis->live = ARENA_NEW_ARRAY(&analysis->graph->arena, uint64_t, analysis->result.set_words);
    analysis->position = life->end;
    analysis->loop_start = life->loop ? analysis->result.blocks[life->loop->index].start : 0;
    start_from_successors(analysis, block);
    uint32_t visit = ++analysis->graph->visit;
    for (Node *node = block->last; node; node = node->previous, analysis->position--) {
        if (node->kind != KIND_VOID) {
            if (!set_has(analysis->live, node->id)) add_death(analysis, node);
            set_remove(analysis->live, node->id);
        }
        if (node->operation == IR_CALL)
            use_as_arguments(analysis, node);
        else if (node->operation != IR_PHI)
            node_each_input(node, use_in_register, analysis);
        node_each_state_value(node, visit, keep_alive, analysis);
    }
    life->live_in = analysis->live;
    if (block->loop_end) extend_over_loop(analysis, block);
}

Liveness analyze_liveness(Graph *graph) {
    Analysis analysis = {.graph = graph};
    Liveness *liveness = &analysis.result;
    liveness->values = ARENA_NEW_ARRAY(&graph->arena, Lifetime, graph->node_count);
    liveness->blocks = ARENA_NEW_ARRAY(&graph->arena, BlockLife, graph->blocks.count);
    uint32_t position_count = number_nodes(graph, liveness);
    liveness->deaths = ARENA_NEW_ARRAY(&graph->arena, Death *, position_count);
    liveness->set_words = liveness->value_count / 64 + 1;
    for (size_t i = graph->blocks.count; i-- > 0;) analyze_block(&analysis, graph->blocks.items[i]);
    return analysis.result;
}
