// The passes that improve a finished graph. None reads the heap, and none changes the blocks or their edges.
#pragma once

#include "vm/compiler/ir.h"

void remove_redundant_phis(Graph *graph);
void hoist_loop_invariants(Graph *graph);
void remove_range_checks(Graph *graph); // After hoisting, which makes lengths invariant.
void replace_scalars(Graph *graph);     // After both, since it completes the frame states of their guards.
void skip_empty_loops(Graph *graph);    // After all that need a loop's poll.
void remove_dead_code(Graph *graph);
void vectorize_loops(Graph *graph); // Last: no other pass knows its node.

// For the passes on loops: making a check once, ahead of the loop. If it fails there, the loop might not have reached
// it, so the method is compiled again without such guards for this loop.
typedef struct {
    Graph *graph;
    Block *header;
    FrameState *entry_state;
} Preheader;
bool preheader_may_guard(const Preheader *preheader);
void preheader_add(Preheader *preheader, Node *node);

// A loop whose header tests a counter, which goes up or down by a constant, against a limit that the loop does not
// change.
typedef struct {
    Preheader preheader;
    Node *counter, *limit;
    Node *test, *first_checked; // The test has held from this node on, and in the blocks that its block dominates.
    int step;
    bool is_inclusive; // It also goes on at the limit.
} CountedLoop;
bool counted_loop_find(CountedLoop *loop, Graph *graph, Block *header);
Node *loop_step_of(const Block *header, const Node *phi); // What a number gains in every round; else NULL.
bool counted_loop_index_offset(const CountedLoop *loop, const Node *index,
                               int64_t *offset); // If it is counter + constant.
Node *loop_add_at_end(const CountedLoop *loop, IrOperation operation, Kind kind, Node *left, Node *right);
