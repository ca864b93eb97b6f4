// Random tangles of jumps are run before and after they are laid out. Each step that runs adds to a digest.
#include "vm/compiler/x86_64/layout.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/mman.h>

TestSuite(layout, .timeout = 60);

enum { STEP_COUNT = 40, FUEL = 300, CODE_BYTES = 64 * KB };

static uint64_t run(const Assembler *code, uint64_t seed) {
    static uint8_t *memory;
    if (!memory)
        memory = mmap(NULL, CODE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(memory != MAP_FAILED && code->size <= CODE_BYTES);
    asm_place(code, memory, (uintptr_t)memory, NULL);
    return ((uint64_t(*)(uint64_t, uint64_t))memory)(seed, FUEL);
}

static void add_to_digest(Assembler *code, int number) {
    asm_imul_immediate(code, QWORD, RDI, reg(RDI), 1000003);
    asm_op(code, ADD, QWORD, reg(RDI), imm(number));
    asm_shift(code, ROL, QWORD, reg(RDI), imm(23));
}

static void jump_by_chance(Assembler *code, Label *target) {
    asm_test(code, BYTE, reg(RDI), imm(1 << random() % 7));
    asm_jump(code, random() % 2 ? IF_ZERO : IF_NOT_ZERO, target);
}

static void add_step(Assembler *code, int index, Label *steps, bool is_twinned) {
    MarkKind role = index && random() % 3 == 0 ? ROLE_COLD : ROLE_SHARED;
    asm_mark(code, role);
    if (random() % 8 == 0) asm_mark(code, MARK_LOOP);
    asm_bind(code, &steps[index]);
    if (index && random() % 6 == 0) return asm_jump(code, ALWAYS, &steps[index + 1 + random() % (STEP_COUNT - index)]);
    asm_op(code, SUB, DWORD, reg(RSI), imm(1));
    asm_jump(code, IF_ZERO, &steps[STEP_COUNT]);
    add_to_digest(code, index);
    asm_nops(code, random() % 50); // So that some jumps are just in reach of one byte, and some just out of it.
    if (is_twinned && role == ROLE_SHARED) {
        Label here = {0};
        asm_mark(code, random() % 2 ? ROLE_CALM_EXIT : ROLE_WARY_EXIT);
        jump_by_chance(code, &here);
        asm_bind(code, &here);
        asm_mark(code, role);
    }
    if (random() % 3) jump_by_chance(code, &steps[random() % STEP_COUNT]);
    if (random() % 3 == 0) asm_jump(code, ALWAYS, &steps[random() % STEP_COUNT]);
}

Test(layout, code_does_the_same_in_any_arrangement) {
    for (unsigned seed = 0; seed < 500; seed++) {
        srandom(seed);
        Assembler code = {0};
        Label steps[STEP_COUNT + 1] = {0};
        for (int i = 0; i < STEP_COUNT; i++) add_step(&code, i, steps, seed % 2);
        asm_mark(&code, ROLE_SHARED);
        asm_bind(&code, &steps[STEP_COUNT]);
        asm_mov(&code, QWORD, reg(RAX), reg(RDI));
        asm_plain(&code, RET);
        uint64_t expected = run(&code, seed);
        Arena arena = {0};
        lay_out(&code, seed % 2, &arena);
        cr_assert_eq(run(&code, seed), expected, "seed %u", seed);
        arena_free(&arena);
        asm_free(&code);
    }
}

Test(layout, the_calm_copy_is_one_straight_run_without_what_is_cold_or_wary) {
    Assembler code = {0};
    Label usual = {0};
    asm_jump(&code, IF_EQUAL, &usual);
    asm_mark(&code, ROLE_COLD);
    asm_nops(&code, 20);
    asm_mark(&code, ROLE_WARY);
    asm_bind(&code, &usual);
    asm_nops(&code, 10);
    asm_mark(&code, ROLE_SHARED);
    asm_plain(&code, RET);
    Arena arena = {0};
    lay_out(&code, true, &arena);
    cr_assert_arr_eq(code.bytes, ((uint8_t[]){0x70 + IF_NOT_EQUAL, 3, RET}), 3);
    arena_free(&arena);
    asm_free(&code);
}
