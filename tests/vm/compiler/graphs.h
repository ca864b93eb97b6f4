// Small graphs made by hand, for the tests of the passes and of emitting.
#pragma once

#include "vm/compiler/ir.h"

extern Graph graph;
extern CompileTask task;
extern Class some_class;
extern Block *here; // Where nodes are added. At first it is the entry.

void graph_set_up(void);
void graph_tear_down(void);

Node *add(IrOperation operation, Kind kind, unsigned input_count, Node *const *inputs);
#define ADD_NODE(operation, kind, ...) \
    add(operation, kind, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})
static inline Node *int_constant(int64_t value) { return node_new_number(&graph, KIND_INT, value); }
Node *parameter(Kind kind);
Node *new_object(void);
Node *load_field(Node *object, unsigned field, BasicType type);
Node *store_field(Node *object, unsigned field, Node *value);
Node *guard_that(Relation relation, Node *left, Node *right);
Node *with_local(Node *node, Node *value); // Gives the node a frame state that names the value.

// for (int counter = start; counter < limit; counter++) { the nodes added in between }
typedef struct {
    Block *entry, *header, *body;
    Node *counter;
} TestLoop;
TestLoop begin_loop(Node *start, Node *limit);
void end_loop(const TestLoop *loop);

// Returns the value, if there is one, and runs the pass between two verifications.
void finish_and_run(Node *result, void (*pass)(Graph *graph));
size_t count_of(IrOperation operation, const Block *block); // NULL for all blocks.
static inline Node *returned(void) { return here->last->inputs[0]; }
