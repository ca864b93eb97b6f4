// Filling in an instruction of prepared code when it is first reached.
#pragma once

#include "vm/interpreter/operations.h"
#include "vm/runtime/threads/thread.h"

typedef struct {
    Operation operation; // DO_QUICKEN if an exception is pending.
    bool is_provisional; // Good for this once only, as while this thread initializes the class that it needs.
} Quickened;

// Returns the operation to run now. May resolve and initialize classes, so the top frame is at this instruction.
Operation quicken(JavaThread *thread, Method *method, Cell *instruction);

// The two halves of that. Each writes the operands, but not the operation. Decoding reaches no safepoint, and gives
// DO_QUICKEN for an instruction that names a constant.
Operation decode_instruction(const Method *method, unsigned bci, Cell *instruction);
Quickened link_instruction(JavaThread *thread, Method *method, unsigned bci, Cell *instruction);
