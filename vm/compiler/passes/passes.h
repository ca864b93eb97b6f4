// The passes that improve a finished graph. None reads the heap, and none changes the blocks or their edges.
#pragma once

#include "vm/compiler/ir.h"

void remove_redundant_phis(Graph *graph);
void hoist_loop_invariants(Graph *graph);
void remove_range_checks(Graph *graph); // After hoisting, which makes lengths invariant.
void replace_scalars(Graph *graph);     // After both, since it completes the frame states of their guards.
void skip_empty_loops(Graph *graph);    // After all that need a loop's poll.
void remove_dead_code(Graph *graph);

// For the passes on loops: making a check once, ahead of the loop. If it fails there, the loop might not have reached
// it, so the method is compiled again without such guards for this loop.
typedef struct {
    Graph *graph;
    Block *header;
    FrameState *entry_state;
} Preheader;
bool preheader_may_guard(const Preheader *preheader);
void preheader_add(Preheader *preheader, Node *node);
