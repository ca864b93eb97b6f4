// Zydis reads back what the assembler writes.
#include "vm/compiler/x86_64/assembler.h"

#include <Zydis/Zydis.h>
#include <criterion/criterion.h>

static Assembler code;

static void free_code(void) { asm_free(&code); }
TestSuite(assembler, .fini = free_code, .timeout = 20);

static ZydisDisassembledInstruction decode_at(const uint8_t *bytes, uint32_t offset, uint64_t address) {
    ZydisDisassembledInstruction decoded;
    ZyanStatus status = ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, address + offset, bytes + offset,
                                              code.size - offset, &decoded);
    cr_assert(ZYAN_SUCCESS(status), "no instruction at offset %u", offset);
    return decoded;
}

// Of the only instruction, which it removes.
static ZydisDisassembledInstruction take_instruction(void) {
    ZydisDisassembledInstruction decoded = decode_at(code.bytes, 0, 0);
    cr_assert_eq(decoded.info.length, code.size, "%s is followed by more bytes", decoded.text);
    code.size = 0;
    return decoded;
}

static void expect_text(const char *expected) {
    ZydisDisassembledInstruction decoded = take_instruction();
    cr_expect_str_eq(decoded.text, expected);
}
#define EXPECT(emission, text) ((emission), expect_text(text))

static ZydisRegister zydis_register(Register which) {
    return which == NO_REGISTER ? ZYDIS_REGISTER_NONE : ZYDIS_REGISTER_RAX + which;
}

static void check_address(Register base, Register index, unsigned shift, int32_t offset) {
    asm_mov(&code, QWORD, reg(R9), mem_indexed(base, index, shift, offset));
    ZydisDisassembledInstruction decoded = take_instruction();
    const ZydisDecodedOperandMem *memory = &decoded.operands[1].mem;
    bool is_right = decoded.operands[0].reg.value == ZYDIS_REGISTER_R9 && memory->base == zydis_register(base) &&
                    memory->index == zydis_register(index) && memory->disp.value == offset &&
                    (index == NO_REGISTER || memory->scale == 1U << shift);
    cr_assert(is_right, "base %d, index %d, shift %u, offset %d became %s", base, index, shift, offset, decoded.text);
}

Test(assembler, encodes_every_form_of_address) {
    static const int32_t offsets[] = {0, 1, 127, 128, -128, -129, INT32_MAX};
    for (Register base = RAX; base <= XMM0; base++)
        for (Register index = RAX; index <= XMM0; index++)
            for (unsigned i = 0; index != RSP && i < COUNT_OF(offsets); i++)
                check_address(base == XMM0 ? NO_REGISTER : base, index == XMM0 ? NO_REGISTER : index, i % 4,
                              offsets[i]);
}

Test(assembler, byte_registers_are_the_low_bytes) {
    EXPECT(asm_mov(&code, BYTE, mem(RAX, 0), reg(RSI)), "mov [rax], sil");
    EXPECT(asm_set(&code, IF_LESS, RBP), "setl bpl");
    EXPECT(asm_movzx(&code, RAX, BYTE, reg(RDI)), "movzx eax, dil");
    EXPECT(asm_movsx(&code, DWORD, R8, BYTE, reg(RSI)), "movsx r8d, sil");
    EXPECT(asm_op(&code, SUB, BYTE, reg(RDI), reg(R11)), "sub dil, r11b");
}

Test(assembler, immediates_keep_their_value) {
    EXPECT(asm_mov(&code, QWORD, reg(R10), imm(0xffffffff)), "mov r10d, 0xFFFFFFFF");
    EXPECT(asm_mov(&code, QWORD, reg(RAX), imm(-1)), "mov rax, 0xFFFFFFFFFFFFFFFF");
    EXPECT(asm_mov(&code, QWORD, reg(R12), imm(0x100000000)), "mov r12, 0x100000000");
    EXPECT(asm_mov(&code, WORD, mem(RBX, 2), imm(0x1234)), "mov word ptr [rbx+0x02], 0x1234");
    EXPECT(asm_op(&code, ADD, DWORD, reg(RCX), imm(128)), "add ecx, 0x80");
    EXPECT(asm_test(&code, BYTE, mem(R15, 16), imm(2)), "test byte ptr [r15+0x10], 0x02");
    EXPECT(asm_imul_immediate(&code, QWORD, R9, reg(RDX), 1000), "imul r9, rdx, 0x3E8");
    EXPECT(asm_shift(&code, SAR, QWORD, reg(R13), imm(63)), "sar r13, 0x3F");
}

Test(assembler, moves_between_the_kinds_of_register) {
    EXPECT(asm_mov(&code, QWORD, reg(XMM9), reg(RSI)), "movq xmm9, rsi");
    EXPECT(asm_mov(&code, DWORD, reg(R8), reg(XMM1)), "movd r8d, xmm1");
    EXPECT(asm_mov(&code, QWORD, reg(XMM0), reg(XMM15)), "movaps xmm0, xmm15");
    EXPECT(asm_mov(&code, DWORD, mem(RSP, 8), reg(XMM8)), "movss [rsp+0x08], xmm8");
}

Test(assembler, mandatory_prefixes_come_before_rex) {
    EXPECT(asm_emit(&code, CVTSI2SD, QWORD, XMM10, reg(R9)), "cvtsi2sd xmm10, r9");
    EXPECT(asm_emit(&code, POPCNT, QWORD, R14, reg(RAX)), "popcnt r14, rax");
    EXPECT(asm_emit(&code, LOCK_CMPXCHG, QWORD, R8, mem(R13, 0)), "lock cmpxchg [r13], r8");
    EXPECT(asm_shift_by(&code, SAR, QWORD, R8, reg(R9), R10), "sarx r8, r9, r10");
    EXPECT(asm_shift_by(&code, SHL, DWORD, RAX, reg(RBX), RDI), "shlx eax, ebx, edi");
}

static uint64_t target_of(const uint8_t *bytes, uint32_t offset, uint64_t address) {
    ZydisDisassembledInstruction decoded = decode_at(bytes, offset, address);
    ZyanU64 target = 0;
    cr_assert(ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded.info, &decoded.operands[0], address + offset, &target)));
    return target;
}

Test(assembler, jumps_reach_their_label_from_both_sides_at_any_distance) {
    enum { JUMP_COUNT = 100 };
    Label label = {0};
    uint32_t offsets[JUMP_COUNT];
    for (unsigned i = 0; i < JUMP_COUNT; i++) {
        if (i == JUMP_COUNT / 2) asm_bind(&code, &label);
        offsets[i] = code.size;
        asm_jump(&code, i % (ALWAYS + 1), &label);
        asm_nops(&code, i % 4);
    }
    for (unsigned i = 0; i < JUMP_COUNT; i++)
        cr_assert_eq(target_of(code.bytes, offsets[i], 0), label.position, "jump %u", i);
}

Test(assembler, padding_is_made_of_no_ops) {
    for (unsigned size = 1; size <= 8; size++) {
        asm_nops(&code, size);
        cr_assert_eq(code.size, size);
        cr_assert_eq(take_instruction().info.mnemonic, ZYDIS_MNEMONIC_NOP);
    }
}

Test(assembler, relocations_allow_for_a_trailing_immediate) {
    const uintptr_t address = 0x70000000, areas[] = {0, 0x60000000};
    asm_op(&code, CMP, DWORD, external(1, 24), imm(1000));
    uint32_t call_offset = code.size;
    asm_call(&code, external(AREA_ABSOLUTE, 0x70001000));
    uint8_t placed[32];
    asm_place(&code, placed, address, areas);
    cr_assert_eq(target_of(placed, 0, address), 0x60000000 + 24);
    cr_assert_eq(target_of(placed, call_offset, address), 0x70001000);
}
