// Encodes x86-64 instructions into a growing buffer. Operands are in Intel order: the destination comes first.
//
// Invariant: the bytes do not depend on where they will run. Whatever lies outside the buffer is reached by a 32-bit
// displacement that is listed as a Relocation, for whoever places the code to complete.
#pragma once

#include "support/vector.h"

// clang-format off
typedef enum {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7, XMM8, XMM9, XMM10, XMM11, XMM12, XMM13, XMM14, XMM15,
    NO_REGISTER,
} Register;

// Flipping the lowest bit negates a condition.
typedef enum {
    IF_OVERFLOW, IF_NO_OVERFLOW, IF_BELOW, IF_ABOVE_EQUAL, IF_EQUAL, IF_NOT_EQUAL, IF_BELOW_EQUAL, IF_ABOVE,
    IF_SIGN, IF_NO_SIGN, IF_PARITY, IF_NO_PARITY, IF_LESS, IF_GREATER_EQUAL, IF_LESS_EQUAL, IF_GREATER,
    ALWAYS, IF_ZERO = IF_EQUAL, IF_NOT_ZERO = IF_NOT_EQUAL,
} ConditionCode;
// clang-format on

typedef enum { BYTE = 1, WORD = 2, DWORD = 4, QWORD = 8 } Width;

typedef enum { OPERAND_REGISTER, OPERAND_MEMORY, OPERAND_IMMEDIATE, OPERAND_EXTERNAL } OperandKind;

typedef struct {
    uint8_t kind, base, index, shift; // An OperandKind, two Registers, and log2 of the index's scale.
    uint32_t area;                    // OPERAND_EXTERNAL: what `value` is relative to. The user numbers the areas.
    int64_t value;                    // The displacement or the immediate.
} Operand;

enum { AREA_ABSOLUTE = 0 }; // `value` is an address within 2 GiB of the code.

static inline Operand reg(Register which) { return (Operand){OPERAND_REGISTER, which, NO_REGISTER, 0, 0, 0}; }
static inline Operand imm(int64_t value) { return (Operand){OPERAND_IMMEDIATE, NO_REGISTER, NO_REGISTER, 0, 0, value}; }
// [base + (index << shift) + offset]. Either register may be NO_REGISTER.
static inline Operand mem_indexed(Register base, Register index, unsigned shift, int32_t offset) {
    return (Operand){OPERAND_MEMORY, base, index, shift, 0, offset};
}
static inline Operand mem(Register base, int32_t offset) { return mem_indexed(base, NO_REGISTER, 0, offset); }
// Memory that is reached RIP-relative, or the target of a direct call or jump.
static inline Operand external(uint32_t area, int64_t offset) {
    return (Operand){OPERAND_EXTERNAL, NO_REGISTER, NO_REGISTER, 0, area, offset};
}
static inline Operand absolute(const void *address) { return external(AREA_ABSOLUTE, (intptr_t)address); }

static inline bool is_xmm(Register which) { return which >= XMM0; }
static inline bool fits_int32(int64_t value) { return value == (int32_t)value; }
static inline ConditionCode negated(ConditionCode condition) { return condition ^ 1; }

// The four bytes at `position` must become: (start of the area + offset) - (start of the code + instruction_end).
typedef struct {
    uint32_t position, instruction_end, area;
    int64_t offset;
} Relocation;

// All zeroes is a label that is not yet bound. It may be copied only until it is first used.
typedef struct {
    uint32_t position;
    uint32_t last_use; // The end of the latest jump here; each holds the end of the one before.
    bool is_bound;
} Label;

// What layout.c must know to move the instructions about.
typedef enum {
    MARK_JUMP,     // To a label.
    MARK_DISTANCE, // Four bytes that hold the distance from their end to a label.
    MARK_DEAD_END, // Control never comes here from the instruction before.
    MARK_LOOP,     // A place that is worth aligning.
    // Each of the rest gives its role to the code up to the next of them. See layout.h.
    ROLE_SHARED,
    ROLE_COLD,      // Only in the wary copy, and the calm one goes there for it.
    ROLE_WARY,      // The calm copy does without it.
    ROLE_WARY_EXIT, // The same, and its jumps lead to the calm copy.
    ROLE_CALM_EXIT, // The wary copy does without it, and its jumps lead there.
} MarkKind;

typedef struct {
    uint32_t position;
    MarkKind kind;
} Mark;

// All zeroes is an empty assembler.
typedef struct {
    uint8_t *bytes;
    uint32_t size, capacity;
    VECTOR(Relocation) relocations;
    VECTOR(Mark) marks; // By rising position, as the relocations are.
} Assembler;

static inline void asm_mark(Assembler *code, MarkKind kind) { VECTOR_PUSH(&code->marks, (Mark){code->size, kind}); }

void asm_free(Assembler *code);
// Copies the code to `writable`, completed for running at `address`. `areas` is indexed by area; areas[0] is 0.
void asm_place(const Assembler *code, uint8_t *writable, uintptr_t address, const uintptr_t *areas);

void asm_bind(Assembler *code, Label *label);
void asm_align(Assembler *code, unsigned alignment); // Pads with no-ops.
void asm_nops(Assembler *code, unsigned size_bytes);
void asm_data(Assembler *code, Width width, uint64_t value);
void asm_bytes(Assembler *code, const uint8_t *bytes, uint32_t count);

void asm_jump(Assembler *code, ConditionCode condition, Label *target);
void asm_jump_by(Assembler *code, ConditionCode condition, bool is_short, int32_t distance); // From its end.
// A two-byte jump over the few instructions before the matching asm_land().
uint32_t asm_skip(Assembler *code, ConditionCode condition);
void asm_land(Assembler *code, uint32_t skip);
// Direct to an external() or absolute() target; for a register or mem(), to the address it holds.
void asm_jump_to(Assembler *code, Operand target);
void asm_call(Assembler *code, Operand target);
void asm_branch_to(Assembler *code, ConditionCode condition, Operand external_target);
// To the address that is stored at `cell`, which may be external().
void asm_jump_through(Assembler *code, Operand cell);
void asm_call_through(Assembler *code, Operand cell);
void asm_call_label(Assembler *code, Label *target);
void asm_lea_label(Assembler *code, Register to, Label *target);
void asm_label_offset(Assembler *code, Label *target); // Four bytes of data: the distance from their end to the label.

// Between any registers, general or XMM, and memory; or from an immediate, which is 64 bits only into a register.
// Leaves the flags alone.
void asm_mov(Assembler *code, Width width, Operand to, Operand from);
void asm_movzx(Assembler *code, Register to, Width from_width, Operand from);
void asm_movsx(Assembler *code, Width to_width, Register to, Width from_width, Operand from);
void asm_lea(Assembler *code, Width width, Register to, Operand address);
void asm_cmov(Assembler *code, ConditionCode condition, Width width, Register to, Operand from);
void asm_set(Assembler *code, ConditionCode condition, Register to); // The low byte only.
void asm_push(Assembler *code, Operand from);
void asm_pop(Assembler *code, Operand to);

typedef enum { ADD = 0, OR = 1, AND = 4, SUB = 5, XOR = 6, CMP = 7 } Arithmetic;
typedef enum { ROL = 0, SHL = 4, SHR = 5, SAR = 7 } Shift;
typedef enum { NOT = 2, NEG = 3, IMUL_WIDE = 5, IDIV = 7 } Unary;
void asm_op(Assembler *code, Arithmetic operation, Width width, Operand to, Operand from);
void asm_test(Assembler *code, Width width, Operand left, Operand register_or_immediate);
void asm_shift(Assembler *code, Shift shift, Width width, Operand to, Operand rcx_or_immediate);
void asm_shift_by(Assembler *code, Shift shift, Width width, Register to, Operand from, Register count); // BMI2.
void asm_unary(Assembler *code, Unary operation, Width width, Operand operand);
void asm_imul_immediate(Assembler *code, Width width, Register to, Operand from, int32_t factor);
void asm_bswap(Assembler *code, Width width, Register which);

// Instructions of the form `register, register or memory`: a mandatory prefix, then the opcode's bytes. The stores
// and atomic updates among them write the second operand. Width is that of the general registers involved.
// clang-format off
typedef enum {
    IMUL = 0x0faf, POPCNT = 0xf3000fb8, TZCNT = 0xf3000fbc, LZCNT = 0xf3000fbd,
    XCHG = 0x87, LOCK_OR = 0xf0000009, LOCK_CMPXCHG = 0xf0000fb1, LOCK_XADD = 0xf0000fc1,
    ADDSS = 0xf3000f58, SUBSS = 0xf3000f5c, MULSS = 0xf3000f59, DIVSS = 0xf3000f5e, SQRTSS = 0xf3000f51,
    ADDSD = 0xf2000f58, SUBSD = 0xf2000f5c, MULSD = 0xf2000f59, DIVSD = 0xf2000f5e, SQRTSD = 0xf2000f51,
    UCOMISS = 0x0f2e, UCOMISD = 0x66000f2e, ANDPS = 0x0f54, XORPS = 0x0f57, MOVAPS = 0x0f28,
    CVTSI2SS = 0xf3000f2a, CVTSI2SD = 0xf2000f2a, CVTTSS2SI = 0xf3000f2c, CVTTSD2SI = 0xf2000f2c,
    CVTSS2SD = 0xf3000f5a, CVTSD2SS = 0xf2000f5a,
    ROUNDSD = 0x660f3a0b, // Followed by a byte of asm_data(): the rounding mode.
} Instruction;
typedef enum {
    RET = 0xc3, INT3 = 0xcc, CDQ = 0x99, CQO = 0x4899, VZEROUPPER = 0xc5f877,
} PlainInstruction;
// clang-format on
void asm_emit(Assembler *code, Instruction instruction, Width width, Register first, Operand second);
// An instruction on 256 bits, written as those above are. `first` may be an opcode's extension, and `second`
// NO_REGISTER.
void asm_vector(Assembler *code, uint32_t instruction, unsigned first, Register second, Operand third);
void asm_multiply_add(Assembler *code, Width width, Register sum, Register factor, Register other_factor);
void asm_plain(Assembler *code, PlainInstruction instruction);
void asm_prefetch(Assembler *code, Operand address);
void asm_store_load_fence(Assembler *code); // Cheaper than `mfence`. Changes the flags.
