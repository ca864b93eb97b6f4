// Drops the nodes on which no effect and no frame state depends.
#include "vm/compiler/passes/passes.h"

typedef VECTOR(Node *) Worklist;

static void mark(Node **value, void *context) {
    Node *node = *value;
    if (node->is_marked || is_constant(node) || node->is_virtual) return;
    node->is_marked = true;
    VECTOR_PUSH((Worklist *)context, node);
}

void remove_dead_code(Graph *graph) {
    Worklist work = {0};
    uint32_t visit = ++graph->visit;
    EACH_BLOCK(block, graph) {
        EACH_NODE(root, block) {
            if (!ir_properties(root->operation)) mark(&root, &work);
            while (work.count) {
                Node *node = VECTOR_POP(&work);
                node_each_input(node, mark, &work);
                node_each_state_value(node, visit, mark, &work);
            }
        }
    }
    VECTOR_FREE(&work);
    EACH_BLOCK(block, graph) {
        EACH_NODE(node, block) {
            if (!node->is_marked) block_remove(node);
            node->is_marked = false;
        }
    }
}
