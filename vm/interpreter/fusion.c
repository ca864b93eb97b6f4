#include "vm/interpreter/fusion.h"

#include "classloading/parts/bytecodes.h"

static bool starts_pairs(Operation first) {
    static const bool table[OPERATION_COUNT] = {
        [DO_LOAD_SHORT] = true,     [DO_LOAD] = true,          [DO_IINC] = true,
        [DO_CONSTANT_SHORT] = true, [DO_CONSTANT_LONG] = true,
    };
    return table[first];
}

static Operation fused_or_first(Operation first, Operation second) {
    switch (first * OPERATION_COUNT + second) {
#define X(one, other) \
    case DO_##one *OPERATION_COUNT + DO_##other: return DO_##one##_THEN_##other;
        EACH_FUSED_PAIR(X)
#undef X
    default: return first;
    }
}

static bool may_fuse_once_linked(Operation first, Opcode next) {
    return (first == DO_LOAD_SHORT || first == DO_LOAD) &&
           (next == OP_GETFIELD || (next >= OP_INVOKEVIRTUAL && next <= OP_INVOKESTATIC));
}

Quickened fuse(const Method *method, unsigned bci, Cell *instruction, Operation first) {
    if (!starts_pairs(first)) return (Quickened){.operation = first};
    unsigned length = instruction_length(method->code, bci);
    Operation second = decode_instruction(method, bci + length, instruction + length);
    if (!second && may_fuse_once_linked(first, method->code[bci + length])) {
        // It is linked when its turn comes, and this is tried again the next time.
        second = u16_load_acquire(&instruction[length].operation);
        if (!second) return (Quickened){first, .is_provisional = true};
    }
    return (Quickened){.operation = fused_or_first(first, second)};
}
