#include "vm/compiler/builder/outline.h"

#include <criterion/criterion.h>

static Arena arena;

static void free_arena(void) { arena_free(&arena); }
TestSuite(outline, .fini = free_arena, .timeout = 10);

#define OUTLINE_OF(...)    \
    outline_method(&arena, \
                   &(Method){.code = (const uint8_t[]){__VA_ARGS__}, .code_length = sizeof((uint8_t[]){__VA_ARGS__})})
#define JUMP(opcode, offset) opcode, (uint8_t)((uint16_t)(offset) >> 8), (uint8_t)(offset)

Test(outline, a_loop_that_is_tested_at_the_bottom_starts_with_its_test) {
    // 0: goto 4; 3: nop; 4: iload_0; ifne 3; 8: return
    Outline outline = OUTLINE_OF(JUMP(OP_GOTO, 4), OP_NOP, OP_ILOAD_0, JUMP(OP_IFNE, -2), OP_RETURN);
    cr_assert_eq(outline.block_count, 4);
    cr_assert_eq(outline.blocks[1].start_bci, 4);
    cr_assert_eq(outline.blocks[1].loop_last, 2);
    cr_assert_eq(outline.blocks[2].start_bci, 3);
}

Test(outline, a_way_out_comes_after_the_loop) {
    // 0: iload_0; ifne 5; 4: return; 5: goto 0
    Outline outline = OUTLINE_OF(OP_ILOAD_0, JUMP(OP_IFNE, 4), OP_RETURN, JUMP(OP_GOTO, -5));
    cr_assert_eq(outline.blocks[0].loop_last, 1);
    cr_assert_eq(outline.block_at[5], 1);
    cr_assert_eq(outline.block_at[4], 2);
}

Test(outline, a_second_way_into_a_loop_goes_forwards) {
    // 0: iload_0; ifne 5; 4: nop; 5: goto 4
    Outline outline = OUTLINE_OF(OP_ILOAD_0, JUMP(OP_IFNE, 4), OP_NOP, JUMP(OP_GOTO, -1));
    cr_assert_null(outline.failure);
    cr_assert_eq(outline.block_count, 3);
    cr_assert_eq(outline.blocks[1].loop_last, 2);
}

Test(outline, refuses_a_subroutine) {
    Outline outline = OUTLINE_OF(JUMP(OP_JSR, 4), OP_RETURN, OP_ASTORE_0, OP_RET, 0);
    cr_assert_str_eq(outline.failure, "it has a subroutine (jsr)");
}
