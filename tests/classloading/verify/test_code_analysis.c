// The verifier and the slot maps.
#include "classloading/verify/slot_maps.h"
#include "classloading/verify/verifier.h"
#include "tests/classloading/expectations.h"

TestSuite(verifier, .init = start, .timeout = 60);
TestSuite(slot_maps, .init = start, .timeout = 60);

enum { ITEM_TOP, ITEM_INT, ITEM_OBJECT = 7, FULL_FRAME = 255 };

static ClassFile *plain(void) { return new_class_file(ACC_PUBLIC, "p/A", OBJECT); }
static Class *in_new_loader(ClassFile *file) { return define(new_loader(0, boot_cld), file); }

static bool verify(ClassFile *file) {
    Class *class = in_new_loader(file);
    cr_assert(class, "%s", last_error.message.chars);
    Assumptions assumptions = {0};
    bool holds = class_verify(class, &assumptions, &last_error);
    for (size_t i = 0; holds && i < assumptions.count; i++) {
        const Assumption *each = &assumptions.items[i];
        const Class *to = find_class(class->cld, each->to->text);
        const Class *from = assumption_needs_source(each, to) ? find_class(class->cld, each->from->text) : NULL;
        holds = assumption_confirm(each, from, to, &last_error);
    }
    assumptions_free(&assumptions);
    return holds;
}

static ClassFile *with_static(const char *descriptor, Code code) {
    return add_code(plain(), ACC_STATIC, "f", descriptor, code);
}
#define STATIC(descriptor, ...) with_static(descriptor, (Code){4, 4, .code = BYTES(__VA_ARGS__)})
#define ASSERT_REFUSED(file, words) ASSERT_FAILS(verify(file), LOAD_VERIFY, words)

Test(verifier, refuses_ill_typed_code) {
    ASSERT_REFUSED(STATIC("()V", OP_POP, OP_RETURN), "underflow");
    ASSERT_REFUSED(STATIC("()V", OP_LCONST_0, OP_DUP2, OP_ICONST_0, OP_RETURN), "overflow");
    ASSERT_REFUSED(STATIC("()V", OP_LCONST_0, OP_DUP, OP_RETURN), "Bad type on operand stack");
    ASSERT_REFUSED(STATIC("()V", OP_LCONST_0, OP_ICONST_0, OP_SWAP, OP_RETURN), "Bad type on operand stack");
    ASSERT_REFUSED(STATIC("(I)[I", OP_ALOAD_0, OP_ARETURN), "Bad local variable type");
    ASSERT_REFUSED(STATIC("(J)J", OP_ICONST_0, OP_ISTORE_1, OP_LLOAD_0, OP_LRETURN), "Bad local variable type");
    ASSERT_REFUSED(STATIC("()V", OP_LCONST_0, OP_LSTORE_3, OP_RETURN), "Illegal local variable number");
    ASSERT_REFUSED(STATIC("([I)I", OP_ALOAD_0, OP_ICONST_0, OP_BALOAD, OP_IRETURN), "in baload");
    ASSERT_REFUSED(STATIC("([I)[Ljava/lang/Object;", OP_ALOAD_0, OP_ARETURN), "'[I' is not assignable");
    ASSERT_REFUSED(STATIC("()I", OP_RETURN), "expects a return value");
    ASSERT_REFUSED(STATIC("()V", OP_NOP), "falls through");
    ASSERT_REFUSED(STATIC("()V", OP_GOTO, U2(3), OP_RETURN), "Expecting a stackmap frame at branch target 3");
    ASSERT_REFUSED(STATIC("()V", OP_SIPUSH, 0), "Bad instruction");
    ASSERT_REFUSED(STATIC("()V", OP_LDC, 1, OP_RETURN), "Illegal type at constant pool entry 1");
    ASSERT_REFUSED(STATIC("()Lp/A;", OP_NEW, U2(2), OP_ARETURN), "uninitialized 0");
    cr_assert(verify(STATIC("([[I)[Ljava/lang/Cloneable;", OP_ALOAD_0, OP_ARETURN)));
}

Test(verifier, a_small_table_cannot_ask_for_gigabytes, .disabled = SANITIZES_THREADS) {
    enum { LOCAL_COUNT = 60000, PAIR_COUNT = 30000, CHOP_ONE = 250, APPEND_ONE = 252 };
    SCOPED_TEXT(maps);
    text_append(&maps, (char *)(uint8_t[]){U2(2 * PAIR_COUNT + 1), FULL_FRAME, U2(0), U2(LOCAL_COUNT)}, 7);
    for (int i = 0; i < LOCAL_COUNT + 2; i++) text_append(&maps, "", 1); // Each is ITEM_TOP, and there are no operands.
    for (int i = 0; i < PAIR_COUNT; i++)
        text_append(&maps, (char *)(uint8_t[]){CHOP_ONE, U2(0), APPEND_ONE, U2(0), ITEM_TOP}, 7);
    static uint8_t instructions[2 * PAIR_COUNT + 1] = {[2 * PAIR_COUNT] = OP_RETURN};
    Code code = {0, LOCAL_COUNT, .code = {instructions, sizeof instructions},
                 .stack_maps = {(uint8_t *)maps.chars, maps.length}};
    ASSERT_REFUSED(with_static("()V", code), "too many frames");
}

Test(slot_maps, subroutines_in_a_vast_frame_cannot_ask_for_gigabytes, .disabled = SANITIZES_THREADS) {
    enum { CALL_COUNT = 9000, SUBROUTINE_BCI = 3 * CALL_COUNT + 1 };
    static uint8_t instructions[SUBROUTINE_BCI + 3] = {[SUBROUTINE_BCI - 1] = OP_RETURN, OP_ASTORE_0, OP_RET, 0};
    for (int bci = 0; bci < 3 * CALL_COUNT; bci += 3)
        memcpy(&instructions[bci], (uint8_t[]){OP_JSR, U2(SUBROUTINE_BCI - bci)}, 3);
    ClassFile *file = with_static("()V", (Code){1, 10000, .code = {instructions, sizeof instructions}});
    Class *class = in_new_loader(file);
    class->major_version = FIRST_TYPE_CHECKED_VERSION;
    ASSERT_FAILS(method_make_costly_slot_maps(method_of(class, "f"), &last_error), LOAD_VERIFY, "nested subroutines");
}

Test(verifier, a_handler_sees_each_store_in_its_range) {
    Code code = {1, 1, .code = BYTES(OP_FCONST_0, OP_FSTORE_0, OP_RETURN, OP_RETURN),
                 .handlers = BYTES(U2(0), U2(2), U2(3), U2(0)), .stack_maps = BYTES(U2(1), 64 + 3, ITEM_TOP)};
    cr_assert(verify(with_static("(I)V", code)));
    code.handlers = BYTES(U2(0), U2(3), U2(3), U2(0));
    ASSERT_REFUSED(with_static("(I)V", code), "exception handler");
}

Test(verifier, a_constructor_must_call_another) {
    ASSERT_REFUSED(add_code(plain(), 0, "<init>", "()V", (Code){1, 1, .code = BYTES(OP_RETURN)}), "must call super()");
    Code forgetful = {1, 1, .code = BYTES(OP_NOP, OP_RETURN),
                      .stack_maps = BYTES(U2(1), FULL_FRAME, U2(1), U2(0), U2(0))};
    ASSERT_REFUSED(add_code(plain(), 0, "<init>", "()V", forgetful), "flags are not assignable");
}

Test(verifier, classes_are_compared_by_loading_but_anything_passes_for_an_interface) {
    define_plain(boot_cld, "Base", OBJECT);
    define_plain(boot_cld, "Derived", "Base");
    cr_assert(verify(STATIC("([LDerived;)[LBase;", OP_ALOAD_0, OP_ARETURN)));
    cr_assert(verify(STATIC("(LMissing;)Ljava/lang/Cloneable;", OP_ALOAD_0, OP_ARETURN)));
    ASSERT_REFUSED(STATIC("(LBase;)LDerived;", OP_ALOAD_0, OP_ARETURN), "'Base' is not assignable to 'Derived'");
}

static ClassFile *cloning(const char *descriptor) {
    ClassFile *file = plain();
    uint16_t clone = add_member_constant(file, CONSTANT_METHOD, OBJECT, "clone", "()Ljava/lang/Object;");
    return add_code(file, ACC_STATIC, "f", descriptor,
                    (Code){1, 1, .code = BYTES(OP_ALOAD_0, OP_INVOKEVIRTUAL, U2(clone), OP_RETURN)});
}

Test(verifier, a_protected_method_is_called_only_on_ones_own_class) {
    cr_assert(verify(cloning("(Lp/A;)V")) && verify(cloning("([I)V")));
    ASSERT_REFUSED(cloning("(Ljava/lang/Object;)V"), "Bad access to protected data");
}

static Method *analyzed(const char *descriptor, Code code) {
    return method_of(in_new_loader(with_static(descriptor, code)), "f");
}

// A letter for each slot: R for a reference and V for any other value, in capitals if it is live.
static const char *picture(const Method *method, SlotMap map) {
    static char letters[16];
    unsigned count = method->max_locals + map.stack_depth;
    for (unsigned slot = 0; slot < count; slot++)
        letters[slot] = "vrVR"[slot_bit(map.references, slot) + 2 * slot_bit(map.live, slot)];
    letters[count] = '\0';
    return letters;
}
#define ASSERT_SLOTS(method, bci, expected) cr_assert_str_eq(picture(method, method_slot_map(method, bci)), expected)

Test(slot_maps, follow_shuffles_and_last_uses) {
    Method *method = analyzed(
        "(J[I)V", (Code){5, 3, .code = BYTES(OP_LLOAD_0, OP_ALOAD_2, OP_DUP_X2, OP_ASTORE_0, OP_RETURN, OP_NOP)});
    ASSERT_SLOTS(method, 0, "VVR");
    ASSERT_SLOTS(method, 3, "vvrRVVR");
    ASSERT_SLOTS(method, 4, "rvrRVV");
    cr_assert(!method_slot_map(method, 5).is_reachable);
}

Test(slot_maps, a_slot_is_a_reference_only_if_it_is_on_every_path) {
    Method *method = analyzed("([I)V", (Code){1, 1, .code = BYTES(OP_NOP, OP_ICONST_0, OP_ISTORE_0, OP_GOTO, U2(-2))});
    ASSERT_SLOTS(method, 0, "r");
    ASSERT_SLOTS(method, 1, "v");
}

Test(slot_maps, what_a_handler_reads_is_live_in_its_range) {
    Method *method =
        analyzed("([I)[I", (Code){2, 1, .code = BYTES(OP_NOP, OP_ACONST_NULL, OP_ARETURN, OP_ALOAD_0, OP_ARETURN),
                                  .handlers = BYTES(U2(0), U2(1), U2(3), U2(0))});
    ASSERT_SLOTS(method, 0, "R");
    ASSERT_SLOTS(method, 1, "r");
    ASSERT_SLOTS(method, 3, "RR");
}

static unsigned read_slot(const void *frame, unsigned slot) { return ((const unsigned *)frame)[slot]; }

Test(slot_maps, a_subroutine_keeps_the_references_of_the_jsr_that_called_it) {
    Method *method =
        analyzed("([I)I", (Code){1, 2,
                                 .code = BYTES(OP_JSR, U2(11), OP_ALOAD_0, OP_ARRAYLENGTH, OP_ISTORE_0, OP_JSR, U2(5),
                                               OP_ILOAD_0, OP_IRETURN, OP_ASTORE_1, OP_RET, 1)});
    ASSERT_SLOTS(method, 3, "Rv");
    ASSERT_SLOTS(method, 9, "Vv");
    cr_assert_str_eq(picture(method, method_slot_map_in_frame(method, 12, read_slot, (unsigned[]){0, 3})), "RV");
    cr_assert_str_eq(picture(method, method_slot_map_in_frame(method, 12, read_slot, (unsigned[]){0, 9})), "VV");
}

Test(slot_maps, liveness_follows_a_long_chain_of_backward_jumps_at_once) {
    enum { LENGTH = 32000, LAST_JUMP_BCI = LENGTH - 3 };
    static uint8_t instructions[LENGTH] = {OP_GOTO, U2(LAST_JUMP_BCI), OP_ALOAD_0, OP_ARETURN, OP_GOTO, U2(-2)};
    for (int bci = 8; bci < LENGTH; bci += 3) memcpy(&instructions[bci], (uint8_t[]){OP_GOTO, U2(-3)}, 3);
    Code code = {1, 2000, .code = {instructions, sizeof instructions}};
    const uint64_t *live = method_live_locals(analyzed("([I[I)[I", code), 0);
    cr_assert(slot_bit(live, 0) && !slot_bit(live, 1));
}
