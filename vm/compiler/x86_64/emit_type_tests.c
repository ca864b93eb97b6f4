// The tests on an object's class. A class is found in the display, after Cohen, "Type-extension type tests can be
// performed in constant time"; an interface in the itable; whatever else by the runtime.
#include "vm/compiler/x86_64/emitter.h"
#include "vm/runtime/library/known.h"

void load_class_of(Emitter *emitter, Register to, Register object) {
    asm_mov(emitter->code, DWORD, reg(to), mem(object, CLASS_ID_OFFSET));
    asm_mov(emitter->code, QWORD, reg(to), class_with_id(to));
}

// Arrays implement these two, but have no itable.
static bool is_found_in_itable(const Class *class) {
    return class_is_interface(class) && class != known.Cloneable && class != known.Serializable;
}

void prepare_type_test(Emitter *emitter, const Node *node, PreparedTest *test) {
    Relation relation = test->predicate.relation & ~1;
    test->left = reg(use_register(emitter, node->inputs[0]));
    if (relation == IS_STORABLE) test->right = reg(use_register(emitter, node->inputs[1]));
    if (relation == IS_STORABLE ||
        ((relation == IS_INSTANCE || relation == IS_CASTABLE) && is_found_in_itable(test->predicate.class))) {
        test->first = temporary(emitter, GENERAL_REGISTERS);
        test->second = temporary(emitter, GENERAL_REGISTERS);
    }
    bool starts_with_class_id = relation == IS_EXACTLY || (relation <= IS_CASTABLE && test->predicate.is_non_null);
    if (starts_with_class_id && node->operation != IR_SELECT)
        let_access_check_null(emitter, node->inputs[0], CLASS_ID_OFFSET);
}

static void compare_class_id(Emitter *emitter, Register object, ClassId id) {
    asm_op(emitter->code, CMP, DWORD, mem(object, CLASS_ID_OFFSET), imm(id));
}

// Whether the class in SCRATCH is a subtype of the other.
static void ask_runtime(Emitter *emitter, Operand other) {
    asm_mov(emitter->code, QWORD, STUB_OPERAND(0), reg(SCRATCH));
    asm_mov(emitter->code, QWORD, reg(SCRATCH), other);
    asm_mov(emitter->code, QWORD, STUB_OPERAND(1), reg(SCRATCH));
    asm_call(emitter->code, stub(STUB_IS_SUBTYPE));
    asm_op(emitter->code, CMP, BYTE, STUB_OPERAND(0), imm(1));
}

static void test_subtype(Emitter *emitter, const PreparedTest *test, Label *holds, Label *fails) {
    Assembler *code = emitter->code;
    const Class *class = test->predicate.class;
    Register object = test->left.base;
    if (test->predicate.likely_id) {
        compare_class_id(emitter, object, test->predicate.likely_id);
        if (class_has_no_subtypes(class)) return;
        asm_jump(code, IF_EQUAL, holds);
    }
    load_class_of(emitter, SCRATCH, object);
    if (class->depth < DISPLAY_SIZE)
        asm_op(code, CMP, DWORD, mem(SCRATCH, (int32_t)(offsetof(Class, display) + class->depth * sizeof(ClassId))),
               imm(class->id));
    else if (is_found_in_itable(class))
        emit_itable_search(code, SCRATCH, test->second, class, test->first, SCRATCH, fails);
    else
        ask_runtime(emitter, imm((intptr_t) class));
}

static void test_storable(Emitter *emitter, const PreparedTest *test, Label *holds) {
    Assembler *code = emitter->code;
    Register value = test->left.base, array = test->right.base, component = test->first, depth = test->second;
    const Class *object_array = pointer_load_acquire(&known.Object->array_class);
    if (object_array) {
        compare_class_id(emitter, array, object_array->id);
        asm_jump(code, IF_EQUAL, holds);
    }
    asm_test(code, QWORD, reg(value), reg(value));
    asm_jump(code, IF_ZERO, holds);
    load_class_of(emitter, component, array);
    asm_mov(code, QWORD, reg(component), mem(component, offsetof(Class, component)));
    load_class_of(emitter, SCRATCH, value);
    asm_op(code, CMP, QWORD, reg(component), reg(SCRATCH));
    asm_jump(code, IF_EQUAL, holds);
    asm_movzx(code, depth, BYTE, mem(component, offsetof(Class, depth)));
    asm_op(code, CMP, DWORD, reg(depth), imm(DISPLAY_SIZE));
    uint32_t is_not_in_display = asm_skip(code, IF_EQUAL);
    asm_mov(code, DWORD, reg(depth), mem_indexed(SCRATCH, depth, 2, offsetof(Class, display)));
    asm_op(code, CMP, DWORD, reg(depth), mem(component, offsetof(Class, id)));
    uint32_t done = asm_skip(code, ALWAYS);
    asm_land(code, is_not_in_display);
    ask_runtime(emitter, reg(component));
    asm_land(code, done);
}

void emit_type_test(Emitter *emitter, const PreparedTest *test, Label *holds, Label *fails) {
    Assembler *code = emitter->code;
    Relation relation = test->predicate.relation & ~1;
    if (relation == IS_EXACTLY) {
        compare_class_id(emitter, test->left.base, test->predicate.class->id);
    } else if (relation == IS_STORABLE) {
        test_storable(emitter, test, holds);
    } else if (relation == IS_LAST_LOCK) {
        asm_mov(code, QWORD, reg(SCRATCH), THREAD_FIELD(locks_top));
        asm_op(code, CMP, QWORD, reg(SCRATCH), THREAD_FIELD(locks_base));
        asm_jump(code, IF_EQUAL, fails);
        asm_op(code, CMP, QWORD, test->left, mem(SCRATCH, (int32_t)(offsetof(HeldLock, object) - sizeof(HeldLock))));
    } else {
        if (!test->predicate.is_non_null) {
            asm_test(code, QWORD, test->left, test->left);
            asm_jump(code, IF_ZERO, relation == IS_CASTABLE ? holds : fails);
        }
        test_subtype(emitter, test, holds, fails);
    }
}
