// Superinstructions: one operation for a frequent pair of instructions. It does the first, and then jumps directly to
// the second's code, which saves the indirect jump between them.
//
// Invariant: the second has its operands in its own cells and runs with `pc` at its own bci. So it can throw, call or
// be jumped to as if there were no fusion.
#pragma once

#include "vm/interpreter/quicken.h"

// Returns `first`, or an operation that also does what follows it. Reaches no safepoint.
Quickened fuse(const Method *method, unsigned bci, Cell *instruction, Operation first);
