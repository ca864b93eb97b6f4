// Instructions in a uniform shape, for the analyses that walk a whole method.
#pragma once

#include "classloading/parts/bytecodes.h"

typedef struct {
    Opcode opcode;    // The general form: iload for iload_0 and for wide iload, goto for goto_w, ldc for ldc_w.
    unsigned bci;     // Where it starts.
    unsigned next;    // Where the following one does.
    unsigned operand; // A local, a constant's index, newarray's type, or where a branch goes.
} Instruction;

Instruction instruction_at(const uint8_t *code, unsigned bci);
// The length of an instruction of any bytes; 0 if there is no such instruction, or it overruns the code.
unsigned instruction_checked_length(const uint8_t *code, unsigned code_length, unsigned bci);

// What it pops, bottom first, then '>' and what it pushes: "AI>J". A is a reference, and the other letters are those
// of descriptors. NULL if that depends on an operand, and for the instructions that shuffle the stack.
const char *opcode_effect(Opcode opcode);

static inline bool opcode_is_load(Opcode opcode) { return opcode >= OP_ILOAD && opcode <= OP_ALOAD; }
static inline bool opcode_is_store(Opcode opcode) { return opcode >= OP_ISTORE && opcode <= OP_ASTORE; }
static inline bool opcode_names_local(Opcode opcode) {
    return opcode_is_load(opcode) || opcode_is_store(opcode) || opcode == OP_IINC || opcode == OP_RET;
}
// To its operand, whether always or on a condition.
static inline bool opcode_is_branch(Opcode opcode) {
    return (opcode >= OP_IFEQ && opcode <= OP_JSR) || opcode == OP_IFNULL || opcode == OP_IFNONNULL;
}
static inline bool opcode_is_switch(Opcode opcode) { return opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH; }
static inline bool opcode_falls_through(Opcode opcode) {
    return (opcode < OP_GOTO || opcode > OP_RETURN) && opcode != OP_ATHROW;
}

// pop, dup, swap and their kin: they take some slots, and push those that `result` lists, 0 being the lowest taken.
typedef struct {
    unsigned taken_count;
    const char *result;
} Shuffle;
static inline bool opcode_is_shuffle(Opcode opcode) { return opcode >= OP_POP && opcode <= OP_SWAP; }
Shuffle opcode_shuffle(Opcode opcode);
