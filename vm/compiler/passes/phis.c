// Replaces each phi that merges only one value. The builder must make a loop's phis before it has seen the body.
#include "vm/compiler/passes/passes.h"

static Node *only_input(Node *phi) {
    Node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_resolved(phi->inputs[i]);
        if (input == phi || input == only) continue;
        if (only) return NULL;
        only = input;
    }
    return only;
}

void remove_redundant_phis(Graph *graph) {
    bool has_replaced = false;
    for (bool has_changed = true; has_changed; has_replaced |= has_changed) {
        has_changed = false;
        EACH_BLOCK(block, graph) {
            for (Node *phi = block->first; phi->operation == IR_PHI; phi = phi->next) {
                if (phi->replacement) continue;
                phi->replacement = only_input(phi);
                has_changed |= phi->replacement != NULL;
            }
        }
    }
    if (has_replaced) graph_apply_replacements(graph);
}
