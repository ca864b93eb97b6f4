// Superinstructions: one operation for a frequent pair of bytecodes, which saves a dispatch and a trip through the
// operand stack.
//
// Invariant: the second instruction is filled in as well, and the fused operation reads its operands from there. Where
// the second would throw, the fused operation does the first alone.
#pragma once

#include "vm/interpreter/quicken.h"

// Returns `first`, or an operation that also does what follows it. Reaches no safepoint.
Quickened fuse(JavaThread *thread, Method *method, unsigned bci, Cell *instruction, Operation first);
