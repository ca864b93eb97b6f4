#include "vm/compiler/x86_64/assembler.h"

#include "support/check.h"

#include <string.h>

enum { MAX_INSTRUCTION_BYTES = 16, REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
enum { MODE_NO_OFFSET = 0x00, MODE_OFFSET_8 = 0x40, MODE_OFFSET_32 = 0x80, MODE_REGISTER = 0xc0, SIB_FOLLOWS = 4 };
enum { PREFIX_SHIFT = 24, PREFIX_WORD = 0x66 };

static bool fits_int8(int64_t value) { return value == (int8_t)value; }

static void make_room_for(Assembler *code, uint32_t size_bytes) {
    if (LIKELY(code->size + size_bytes <= code->capacity)) return;
    code->capacity = MAX(2 * (code->size + size_bytes), 2 * KB);
    code->bytes = memory_resize(code->bytes, code->capacity);
}

static void make_room(Assembler *code) { make_room_for(code, 2 * MAX_INSTRUCTION_BYTES); }

static void put(Assembler *code, unsigned byte) { code->bytes[code->size++] = (uint8_t)byte; }

static void put_value(Assembler *code, unsigned size_bytes, uint64_t value) {
    memcpy(code->bytes + code->size, &value, sizeof value);
    code->size += size_bytes;
}

static void put_opcode(Assembler *code, uint32_t opcode) {
    if (opcode & 0xff0000) put(code, opcode >> 16);
    if (opcode & 0xffff00) put(code, opcode >> 8);
    put(code, opcode);
}

static void put_external(Assembler *code, Operand target, unsigned bytes_after) {
    VECTOR_PUSH(&code->relocations, (Relocation){code->size, code->size + 4 + bytes_after, target.area, target.value});
    put_value(code, 4, 0);
}

static void put_address(Assembler *code, unsigned field, Operand address) {
    ASSERT(address.index != RSP, "the stack pointer cannot be an index");
    unsigned index = address.index == NO_REGISTER ? RSP : address.index & 7, base = address.base & 7;
    unsigned scaled_index = address.shift << 6 | index << 3;
    if (address.base == NO_REGISTER) {
        put(code, MODE_NO_OFFSET | field | SIB_FOLLOWS);
        put(code, scaled_index | RBP);
        put_value(code, 4, address.value);
        return;
    }
    unsigned mode = fits_int8(address.value) ? MODE_OFFSET_8 : MODE_OFFSET_32;
    if (address.value == 0 && base != RBP) mode = MODE_NO_OFFSET;
    bool needs_sib = address.index != NO_REGISTER || base == RSP;
    put(code, mode | field | (needs_sib ? SIB_FOLLOWS : base));
    if (needs_sib) put(code, scaled_index | base);
    if (mode != MODE_NO_OFFSET) put_value(code, mode == MODE_OFFSET_8 ? 1 : 4, address.value);
}

// Prefixes, opcode and operands. `first` is a register or an opcode extension; `rex` holds bits to set in any case.
static void encode_with_rex(Assembler *code, uint32_t opcode, Width width, unsigned first, Operand second,
                            unsigned immediate_bytes, unsigned rex) {
    ASSERT(second.kind != OPERAND_IMMEDIATE, "opcode %#x takes no immediate here", opcode);
    make_room(code);
    if (width == WORD) put(code, PREFIX_WORD);
    if (opcode >> PREFIX_SHIFT) put(code, opcode >> PREFIX_SHIFT);
    if (width == QWORD) rex |= REX_W;
    rex |= (first & 8 ? REX_R : 0) | (second.index & 8 ? REX_X : 0) | (second.base & 8 ? REX_B : 0);
    if (rex) put(code, REX | rex);
    put_opcode(code, opcode);
    unsigned field = (first & 7) << 3;
    if (second.kind == OPERAND_REGISTER) {
        put(code, MODE_REGISTER | field | (second.base & 7));
    } else if (second.kind == OPERAND_EXTERNAL) {
        put(code, MODE_NO_OFFSET | field | RBP);
        put_external(code, second, immediate_bytes);
    } else {
        put_address(code, field, second);
    }
}

// Without a REX prefix, the byte registers numbered 4 to 7 are AH to BH.
static unsigned byte_rex(Operand operand) { return operand.kind == OPERAND_REGISTER && operand.base >= RSP ? REX : 0; }

// An opcode's byte form is the one before it.
static void encode(Assembler *code, uint32_t opcode, Width width, Register first, Operand second) {
    unsigned rex = width == BYTE ? byte_rex(reg(first)) | byte_rex(second) : 0;
    encode_with_rex(code, opcode - (width == BYTE), width, first, second, 0, rex);
}

static void encode_extended(Assembler *code, uint32_t opcode, Width width, unsigned extension, Operand operand,
                            unsigned immediate_bytes, int64_t immediate) {
    ASSERT(fits_int32(immediate) || (width == DWORD && immediate == (uint32_t)immediate), "%ld is too wide", immediate);
    unsigned rex = width == BYTE ? byte_rex(operand) : 0;
    encode_with_rex(code, opcode - (width == BYTE), width, extension, operand, immediate_bytes, rex);
    put_value(code, immediate_bytes, immediate);
}

static void encode_in_opcode(Assembler *code, uint32_t opcode, Width width, Register which) {
    make_room(code);
    unsigned rex = (width == QWORD ? REX_W : 0) | (which & 8 ? REX_B : 0);
    if (rex) put(code, REX | rex);
    put_opcode(code, opcode + (which & 7));
}

// The three-byte VEX prefix has the mandatory prefix and the opcode's escape bytes as numbers, and its registers
// inverted.
enum { VEX = 0xc4, VEX_256_BITS = 4, VEX_WIDE = 0x80 };

static void put_vex(Assembler *code, uint32_t instruction, unsigned size, unsigned first, Register second,
                    Operand third) {
    unsigned prefix = instruction >> PREFIX_SHIFT, escape = instruction >> 8 & 0xff;
    unsigned rex = (first & 8 ? REX_R : 0) | (third.index & 8 ? REX_X : 0) | (third.base & 8 ? REX_B : 0);
    make_room(code);
    put(code, VEX);
    put(code, (~rex & 7) << 5 | (escape == 0x0f ? 1 : escape == 0x38 ? 2 : 3));
    put(code, (~second & 15) << 3 | size | (prefix == PREFIX_WORD ? 1 : prefix == 0xf3 ? 2 : 0));
    put(code, instruction);
    if (third.kind == OPERAND_REGISTER)
        put(code, MODE_REGISTER | (first & 7) << 3 | (third.base & 7));
    else
        put_address(code, (first & 7) << 3, third);
}

void asm_vector(Assembler *code, uint32_t instruction, unsigned first, Register second, Operand third) {
    put_vex(code, instruction, VEX_256_BITS, first, second, third);
}

void asm_multiply_add(Assembler *code, Width width, Register sum, Register factor, Register other_factor) {
    enum { VFMADD231 = 0x660f38b9 };
    put_vex(code, VFMADD231, width == QWORD ? VEX_WIDE : 0, sum, factor, reg(other_factor));
}

void asm_free(Assembler *code) {
    free(code->bytes);
    VECTOR_FREE(&code->relocations);
    VECTOR_FREE(&code->marks);
    *code = (Assembler){0};
}

void asm_place(const Assembler *code, uint8_t *writable, uintptr_t address, const uintptr_t *areas) {
    memcpy(writable, code->bytes, code->size);
    for (size_t i = 0; i < code->relocations.count; i++) {
        const Relocation *relocation = &code->relocations.items[i];
        uintptr_t target = (relocation->area == AREA_ABSOLUTE ? 0 : areas[relocation->area]) + relocation->offset;
        int64_t distance = (int64_t)(target - (address + relocation->instruction_end));
        CHECK(fits_int32(distance), "code at %#lx cannot reach %#lx", address, target);
        memcpy(writable + relocation->position, &distance, 4);
    }
}

void asm_bind(Assembler *code, Label *label) {
    ASSERT(!label->is_bound, "the label is already bound to %u", label->position);
    for (uint32_t use = label->last_use, previous; use; use = previous) {
        uint32_t distance = code->size - use;
        memcpy(&previous, code->bytes + use - 4, 4);
        memcpy(code->bytes + use - 4, &distance, 4);
    }
    *label = (Label){.position = code->size, .is_bound = true};
}

void asm_nops(Assembler *code, unsigned size_bytes) {
    // The longest forms that the processor manuals recommend, as little-endian words.
    static const uint64_t nops[] = {0,          0x90,         0x9066,   0x001f0f, 0x00401f0f,
                                    0x00441f0f, 0x00441f0f66, 0x801f0f, 0x841f0f};
    while (size_bytes) {
        unsigned part = MIN(size_bytes, COUNT_OF(nops) - 1);
        make_room(code);
        put_value(code, part, nops[part]);
        size_bytes -= part;
    }
}

void asm_align(Assembler *code, unsigned alignment) { asm_nops(code, -code->size & (alignment - 1)); }

void asm_data(Assembler *code, Width width, uint64_t value) {
    make_room(code);
    put_value(code, width, value);
}

void asm_bytes(Assembler *code, const uint8_t *bytes, uint32_t count) {
    make_room_for(code, count + MAX_INSTRUCTION_BYTES);
    memcpy(code->bytes + code->size, bytes, count);
    code->size += count;
}

static void put_distance(Assembler *code, Label *target) {
    asm_data(code, DWORD, target->is_bound ? target->position - (code->size + 4) : target->last_use);
    target->last_use = code->size;
}

void asm_label_offset(Assembler *code, Label *target) {
    asm_mark(code, MARK_DISTANCE);
    put_distance(code, target);
}

static void put_long_jump(Assembler *code, ConditionCode condition) {
    make_room(code);
    put_opcode(code, condition == ALWAYS ? 0xe9 : 0x0f80 + condition);
}

void asm_jump_by(Assembler *code, ConditionCode condition, bool is_short, int32_t distance) {
    if (is_short)
        asm_data(code, BYTE, condition == ALWAYS ? 0xeb : 0x70 + condition);
    else
        put_long_jump(code, condition);
    put_value(code, is_short ? 1 : 4, distance);
}

uint32_t asm_skip(Assembler *code, ConditionCode condition) {
    asm_mark(code, MARK_JUMP);
    asm_jump_by(code, condition, true, 0);
    return code->size;
}

void asm_land(Assembler *code, uint32_t skip) {
    CHECK(fits_int8(code->size - skip), "%u bytes are too many to skip", code->size - skip);
    code->bytes[skip - 1] = (uint8_t)(code->size - skip);
}

void asm_jump(Assembler *code, ConditionCode condition, Label *target) {
    int64_t short_distance = (int64_t)target->position - (code->size + 2);
    asm_mark(code, MARK_JUMP);
    if (target->is_bound && fits_int8(short_distance))
        return asm_jump_by(code, condition, true, (int8_t)short_distance);
    put_long_jump(code, condition);
    put_distance(code, target);
}

void asm_branch_to(Assembler *code, ConditionCode condition, Operand external_target) {
    put_long_jump(code, condition);
    put_external(code, external_target, 0);
}

void asm_jump_through(Assembler *code, Operand cell) { encode_extended(code, 0xff, DWORD, 4, cell, 0, 0); }
void asm_call_through(Assembler *code, Operand cell) { encode_extended(code, 0xff, DWORD, 2, cell, 0, 0); }

void asm_jump_to(Assembler *code, Operand target) {
    if (target.kind == OPERAND_EXTERNAL)
        asm_branch_to(code, ALWAYS, target);
    else
        asm_jump_through(code, target);
    asm_mark(code, MARK_DEAD_END);
}

void asm_call(Assembler *code, Operand target) {
    if (target.kind != OPERAND_EXTERNAL) {
        asm_call_through(code, target);
        return;
    }
    asm_data(code, BYTE, 0xe8);
    put_external(code, target, 0);
}

void asm_call_label(Assembler *code, Label *target) {
    asm_data(code, BYTE, 0xe8);
    asm_label_offset(code, target);
}

void asm_lea_label(Assembler *code, Register to, Label *target) {
    asm_data(code, BYTE, REX | REX_W | (to & 8 ? REX_R : 0));
    put(code, 0x8d);
    put(code, MODE_NO_OFFSET | (to & 7) << 3 | RBP);
    asm_label_offset(code, target);
}

static bool names_xmm(Operand operand) { return operand.kind == OPERAND_REGISTER && is_xmm(operand.base); }

static void move_xmm(Assembler *code, Width width, Operand to, Operand from) {
    uint32_t scalar_load = width == QWORD ? 0xf2000f10 : 0xf3000f10;
    if (to.kind != OPERAND_REGISTER)
        encode(code, scalar_load + 1, DWORD, from.base, to);
    else if (from.kind != OPERAND_REGISTER)
        encode(code, scalar_load, DWORD, to.base, from);
    else if (!is_xmm(to.base))
        encode(code, 0x66000f7e, width, from.base, to);
    else if (!is_xmm(from.base))
        encode(code, 0x66000f6e, width, to.base, from);
    else
        encode(code, MOVAPS, DWORD, to.base, from);
}

static void move_immediate(Assembler *code, Width width, Operand to, int64_t value) {
    bool zero_extends = width == DWORD || (width == QWORD && value == (uint32_t)value);
    if (to.kind == OPERAND_REGISTER && (zero_extends || !fits_int32(value))) {
        encode_in_opcode(code, 0xb8, zero_extends ? DWORD : QWORD, to.base);
        put_value(code, zero_extends ? 4 : 8, value);
    } else {
        encode_extended(code, 0xc7, width, 0, to, MIN(width, 4), value);
    }
}

void asm_mov(Assembler *code, Width width, Operand to, Operand from) {
    if (names_xmm(to) || names_xmm(from))
        move_xmm(code, width, to, from);
    else if (from.kind == OPERAND_IMMEDIATE)
        move_immediate(code, width, to, from.value);
    else if (to.kind == OPERAND_REGISTER)
        encode(code, 0x8b, width, to.base, from);
    else
        encode(code, 0x89, width, from.base, to);
}

void asm_movzx(Assembler *code, Register to, Width from_width, Operand from) {
    if (from_width == DWORD)
        encode(code, 0x8b, DWORD, to, from);
    else
        encode_with_rex(code, 0x0fb5 + from_width, DWORD, to, from, 0, from_width == BYTE ? byte_rex(from) : 0);
}

void asm_movsx(Assembler *code, Width to_width, Register to, Width from_width, Operand from) {
    uint32_t opcode = from_width == DWORD ? 0x63 : 0x0fbd + from_width;
    encode_with_rex(code, opcode, to_width, to, from, 0, from_width == BYTE ? byte_rex(from) : 0);
}

void asm_lea(Assembler *code, Width width, Register to, Operand address) { encode(code, 0x8d, width, to, address); }

void asm_cmov(Assembler *code, ConditionCode condition, Width width, Register to, Operand from) {
    encode(code, 0x0f40 + condition, width, to, from);
}

void asm_set(Assembler *code, ConditionCode condition, Register to) {
    encode_with_rex(code, 0x0f90 + condition, DWORD, 0, reg(to), 0, byte_rex(reg(to)));
}

void asm_push(Assembler *code, Operand from) {
    if (from.kind == OPERAND_REGISTER) {
        encode_in_opcode(code, 0x50, DWORD, from.base);
    } else if (from.kind == OPERAND_IMMEDIATE) {
        asm_data(code, BYTE, 0x68);
        put_value(code, 4, from.value);
    } else {
        encode_extended(code, 0xff, DWORD, 6, from, 0, 0);
    }
}

void asm_pop(Assembler *code, Operand to) {
    if (to.kind == OPERAND_REGISTER)
        encode_in_opcode(code, 0x58, DWORD, to.base);
    else
        encode_extended(code, 0x8f, DWORD, 0, to, 0, 0);
}

void asm_op(Assembler *code, Arithmetic operation, Width width, Operand to, Operand from) {
    if (from.kind == OPERAND_IMMEDIATE && width != BYTE && fits_int8(from.value))
        encode_extended(code, 0x83, width, operation, to, 1, from.value);
    else if (from.kind == OPERAND_IMMEDIATE)
        encode_extended(code, 0x81, width, operation, to, MIN(width, 4), from.value);
    else if (to.kind == OPERAND_REGISTER)
        encode(code, operation << 3 | 3, width, to.base, from);
    else
        encode(code, operation << 3 | 1, width, from.base, to);
}

void asm_test(Assembler *code, Width width, Operand left, Operand register_or_immediate) {
    if (register_or_immediate.kind == OPERAND_IMMEDIATE)
        encode_extended(code, 0xf7, width, 0, left, MIN(width, 4), register_or_immediate.value);
    else
        encode(code, 0x85, width, register_or_immediate.base, left);
}

void asm_shift(Assembler *code, Shift shift, Width width, Operand to, Operand rcx_or_immediate) {
    bool is_immediate = rcx_or_immediate.kind == OPERAND_IMMEDIATE;
    ASSERT(is_immediate || rcx_or_immediate.base == RCX, "register %d cannot hold a count", rcx_or_immediate.base);
    encode_extended(code, is_immediate ? 0xc1 : 0xd3, width, shift, to, is_immediate, rcx_or_immediate.value);
}

void asm_shift_by(Assembler *code, Shift shift, Width width, Register to, Operand from, Register count) {
    ASSERT(shift >= SHL && from.kind != OPERAND_EXTERNAL, "shift %d has no such form", shift);
    unsigned implied_prefix = shift == SHL ? 1 : shift == SAR ? 2 : 3;
    unsigned rex = (to & 8 ? REX_R : 0) | (from.index & 8 ? REX_X : 0) | (from.base & 8 ? REX_B : 0);
    asm_data(code, BYTE, 0xc4); // A three-byte VEX prefix, for the opcode map 0F 38.
    put(code, (~rex & 7) << 5 | 2);
    put(code, (width == QWORD) << 7 | (~count & 15) << 3 | implied_prefix);
    put(code, 0xf7);
    if (from.kind == OPERAND_REGISTER)
        put(code, MODE_REGISTER | (to & 7) << 3 | (from.base & 7));
    else
        put_address(code, (to & 7) << 3, from);
}

void asm_unary(Assembler *code, Unary operation, Width width, Operand operand) {
    encode_extended(code, 0xf7, width, operation, operand, 0, 0);
}

void asm_imul_immediate(Assembler *code, Width width, Register to, Operand from, int32_t factor) {
    bool is_short = fits_int8(factor);
    encode_extended(code, is_short ? 0x6b : 0x69, width, to, from, is_short ? 1 : 4, factor);
}

void asm_bswap(Assembler *code, Width width, Register which) { encode_in_opcode(code, 0x0fc8, width, which); }

void asm_emit(Assembler *code, Instruction instruction, Width width, Register first, Operand second) {
    encode(code, instruction, width, first, second);
}

void asm_plain(Assembler *code, PlainInstruction instruction) {
    make_room(code);
    put_opcode(code, instruction);
    if (instruction == RET || instruction == INT3) asm_mark(code, MARK_DEAD_END);
}

void asm_prefetch(Assembler *code, Operand address) { encode_extended(code, 0x0f18, DWORD, 1, address, 0, 0); }

void asm_store_load_fence(Assembler *code) {
    // Below the stack pointer, so that it delays no read of the frame.
    asm_data(code, BYTE, 0xf0);
    asm_op(code, ADD, DWORD, mem(RSP, -64), imm(0));
}
