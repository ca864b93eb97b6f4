// The operations of prepared code: what bytecodes become once their operands are decoded and their names resolved.
//
// Invariant: an operation does the work of the bytecode at its bci, or of that one and those that follow, and keeps its
// operands within its own bytecode's cells. So any bci can be jumped to, or resumed at.
//
// Slots carry no type, so one LOAD serves iload, fload and aload. A 2 in a name means two slots. Each length of
// instruction has its own operation: _SHORT is for the forms such as iload_0, _LONG for those such as ldc_w.
#pragma once

#include "gc/access.h"
#include "vm/runtime/frames/prepared.h"

#include <string.h>

// clang-format off
// These have no operand, or only a 16-bit branch offset, and keep their bytecode's name.
#define EACH_PLAIN_OPERATION(X) \
    X(NOP) X(POP) X(POP2) X(DUP) X(DUP_X1) X(DUP_X2) X(DUP2) X(DUP2_X1) X(DUP2_X2) X(SWAP) \
    X(IALOAD) X(LALOAD) X(AALOAD) X(BALOAD) X(CALOAD) X(SALOAD) X(ARRAYLENGTH) \
    X(IASTORE) X(LASTORE) X(AASTORE) X(BASTORE) X(CASTORE) \
    X(IADD) X(ISUB) X(IMUL) X(IDIV) X(IREM) X(INEG) X(ISHL) X(ISHR) X(IUSHR) X(IAND) X(IOR) X(IXOR) \
    X(LADD) X(LSUB) X(LMUL) X(LDIV) X(LREM) X(LNEG) X(LSHL) X(LSHR) X(LUSHR) X(LAND) X(LOR) X(LXOR) \
    X(FADD) X(FSUB) X(FMUL) X(FDIV) X(FREM) X(FNEG) X(DADD) X(DSUB) X(DMUL) X(DDIV) X(DREM) X(DNEG) \
    X(I2L) X(I2F) X(I2D) X(L2I) X(L2F) X(L2D) X(F2I) X(F2L) X(F2D) X(D2I) X(D2L) X(D2F) X(I2B) X(I2C) X(I2S) \
    X(LCMP) X(FCMPL) X(FCMPG) X(DCMPL) X(DCMPG) \
    X(IFEQ) X(IFNE) X(IFLT) X(IFGE) X(IFGT) X(IFLE) X(IFNULL) X(IFNONNULL) X(IF_ACMPEQ) X(IF_ACMPNE) \
    X(IF_ICMPEQ) X(IF_ICMPNE) X(IF_ICMPLT) X(IF_ICMPGE) X(IF_ICMPGT) X(IF_ICMPLE) X(GOTO) \
    X(ATHROW) X(MONITORENTER) X(MONITOREXIT)

#define EACH_OPERATION(X) \
    X(QUICKEN) /* Zero: the instruction has not been reached before. */ \
    X(RARE)    /* Not worth operations of their own: see rare.h. */ \
    EACH_PLAIN_OPERATION(X) \
    X(CONSTANT_SHORT) X(CONSTANT) X(CONSTANT_LONG) X(FLOAT_SHORT) X(LONG_SHORT) X(DOUBLE_SHORT) X(CONSTANT2) \
    X(OBJECT) X(OBJECT_LONG) \
    X(LOAD_SHORT) X(LOAD) X(LOAD2_SHORT) X(LOAD2) X(STORE_SHORT) X(STORE) X(STORE2_SHORT) X(STORE2) X(IINC) \
    X(GET_REFERENCE) X(GET_32) X(GET_64) X(GET_BYTE) X(GET_CHAR) X(GET_SHORT) X(GET_REFERENT) \
    X(PUT_REFERENCE) X(PUT_32) X(PUT_64) X(PUT_BOOLEAN) X(PUT_ANY) \
    X(GET_STATIC_REFERENCE) X(GET_STATIC_32) X(GET_STATIC_BYTE) X(GET_STATIC_ANY) X(PUT_STATIC_ANY) \
    X(NEW) X(NEW_ANY) X(NEWARRAY) X(ANEWARRAY) X(CHECKCAST) X(INSTANCEOF) X(UNRESOLVED_TYPE_TEST) \
    X(TABLESWITCH) X(LOOKUPSWITCH) \
    X(INVOKE_STATIC) X(INVOKE_DIRECT) X(INVOKE_EMPTY) X(CONSTRUCT_OBJECT) \
    X(INVOKE_DIRECT_IN_INTERFACE) X(INVOKE_VTABLE) X(FMA_FLOAT) X(FMA_DOUBLE) X(POW) X(EXP) \
    X(INVOKE_ITABLE) X(INVOKE_INTERFACE) X(INVOKE_ADAPTER) X(INVOKE_DYNAMIC) \
    X(RETURN0) X(RETURN1) X(RETURN2) X(RETURN_BOOLEAN) X(RETURN_BYTE) X(RETURN_CHAR) X(RETURN_ANY) \
    X(RETURN_TO_C)

// The pairs that run as one operation: see fusion.h. They are the commonest in the boot and in javac.
#define EACH_FUSED_PAIR(X) \
    EACH_SEQUEL_OF_LOAD(X, LOAD_SHORT) EACH_SEQUEL_OF_LOAD(X, LOAD) X(IINC, GOTO) X(CONSTANT_LONG, IAND) \
    X(CONSTANT_SHORT, IADD) X(CONSTANT_SHORT, ISUB) X(CONSTANT_SHORT, RETURN_BOOLEAN)
#define EACH_SEQUEL_OF_LOAD(X, load) \
    X(load, LOAD_SHORT) X(load, LOAD) X(load, CONSTANT_SHORT) X(load, IADD) \
    X(load, GET_REFERENCE) X(load, GET_32) X(load, GET_BYTE) X(load, ARRAYLENGTH) X(load, BALOAD) X(load, AALOAD) \
    X(load, IFEQ) X(load, IFLT) X(load, IFNULL) X(load, IFNONNULL) X(load, IF_ICMPGE) \
    X(load, INVOKE_DIRECT) X(load, INVOKE_STATIC) X(load, INVOKE_VTABLE) X(load, RETURN1)
// clang-format on

typedef enum {
#define X(name) DO_##name,
    EACH_OPERATION(X)
#undef X
#define X(first, second) DO_##first##_THEN_##second,
        EACH_FUSED_PAIR(X)
#undef X
            OPERATION_COUNT
} Operation;

// A 64-bit operand fills two cells, and need not be aligned.
static inline uint64_t cells_bits(const Cell *cells) {
    uint64_t bits;
    memcpy(&bits, cells, sizeof(bits));
    return bits;
}
static inline void *cells_pointer(const Cell *cells) { return (void *)cells_bits(cells); }
static inline void cells_set_bits(Cell *cells, uint64_t bits) { memcpy(cells, &bits, sizeof(bits)); }
static inline void cells_set_pointer(Cell *cells, const void *pointer) { cells_set_bits(cells, (uintptr_t)pointer); }

// ldc has only two cells, so the 48 bits of its slot's address lie right behind the operation.
static inline Slot *constant_slot(const Cell *instruction) { return (Slot *)(cells_bits(instruction) >> 16); }
static inline void set_constant_slot(Cell *instruction, const Slot *slot) {
    instruction[0].index = (uint16_t)(uintptr_t)slot;
    instruction[1].word = (int32_t)((uintptr_t)slot >> 16);
}
