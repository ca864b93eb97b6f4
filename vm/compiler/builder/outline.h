// The outline of a method: its basic blocks of bytecode, and its loops.
//
// Invariant: blocks are listed so that every jump goes forwards unless it goes to the header of a loop that it is in,
// and the blocks of a loop stand together, header first. A jump may enter a loop in its middle. Blocks that nothing
// reaches are left out.
#pragma once

#include "classloading/parts/bytecodes.h"
#include "classloading/parts/member.h"
#include "support/arena.h"

enum { NO_BLOCK = UINT16_MAX };

typedef struct {
    uint16_t start_bci, end_bci;
    uint16_t loop;      // The header of the innermost loop around it, not counting its own; or NO_BLOCK.
    uint16_t loop_last; // In a header, the loop's last block; else NO_BLOCK.
} OutlineBlock;

typedef struct {
    const char *failure; // Why the method cannot be compiled.
    unsigned block_count;
    OutlineBlock *blocks;
    uint16_t *block_at; // By the bci at which a block starts.
    bool has_loops;     // Other than a handler that covers itself, as that of `synchronized` does.
} Outline;

Outline outline_method(Arena *arena, Method *method);

typedef void TargetVisitor(unsigned bci, void *context);
// Visits where the instruction may jump, and says whether it may also go on to the next.
bool instruction_each_target(const uint8_t *code, unsigned bci, TargetVisitor *visit, void *context);

// What an instruction does to a local. `type` is TYPE_VOID if it names none.
typedef struct {
    BasicType type;
    unsigned index;
    bool reads, writes;
} LocalAccess;
LocalAccess instruction_local_access(const uint8_t *code, unsigned bci);
