#include "classloading/parts/names.h"
#include "tests/classloading/expectations.h"

TestSuite(parser, .init = start, .timeout = 60);

static ClassFile *plain(void) { return new_class_file(ACC_PUBLIC, "p/A", OBJECT); }
#define ASSERT_MALFORMED(file, words) ASSERT_FAILS(define(boot_cld, file), LOAD_CLASS_FORMAT, words)

// A little of everything that the parser and the verifier read.
static Bytes sample(void) {
    ClassFile *file = add_interface(plain(), "java/lang/Cloneable");
    uint16_t init = add_member_constant(file, CONSTANT_METHOD, OBJECT, "<init>", "()V");
    uint16_t field = add_member_constant(file, CONSTANT_FIELD, "p/A", "total", "J");
    uint16_t big = add_constant(file, BYTES(CONSTANT_LONG, 1, 2, 3, 4, 5, 6, 7, 8));
    uint16_t handle = add_constant(file, BYTES(CONSTANT_METHOD_HANDLE, 8, U2(init)));
    uint16_t name_and_type = add_member_constant(file, CONSTANT_METHOD, "p/A", "get", "()[I") - 1;
    uint16_t site = add_constant(file, BYTES(CONSTANT_INVOKE_DYNAMIC, U2(0), U2(name_and_type)));
    uint16_t object = file->super_index, source = add_utf8(file, "A.java");
    add_field(file, ACC_PRIVATE, "total", "J");
    add_code(file, ACC_PUBLIC, "<init>", "()V",
             (Code){3, 1,
                    .code = BYTES(OP_ALOAD_0, OP_INVOKESPECIAL, U2(init), OP_ALOAD_0, OP_LDC2_W, U2(big), OP_PUTFIELD,
                                  U2(field), OP_RETURN)});
    add_code(file, ACC_STATIC, "choose", "(I[[I)Ljava/lang/Object;",
             (Code){2, 3,
                    .code = BYTES(OP_ILOAD_0, OP_LOOKUPSWITCH, 0, 0, U2(0), U2(23), U2(0), U2(1), U2(0), U2(7), U2(0),
                                  U2(19), OP_ALOAD_1, OP_ILOAD_0, OP_AALOAD, OP_ARETURN, OP_NEW, U2(object), OP_DUP,
                                  OP_INVOKESPECIAL, U2(init), OP_ARETURN, OP_ASTORE_2, OP_INVOKEDYNAMIC, U2(site),
                                  U2(0), OP_ARETURN),
                    .handlers = BYTES(U2(20), U2(24), U2(32), U2(0)),
                    .stack_maps = BYTES(U2(3), 20, 3, 64 + 7, 7, U2(object))});
    add_attribute(file, "SourceFile", BYTES(U2(source)));
    add_attribute(file, "BootstrapMethods", BYTES(U2(1), U2(handle), U2(1), U2(big)));
    add_attribute(file, "InnerClasses", BYTES(U2(1), U2(file->this_index), U2(object), U2(source), U2(ACC_STATIC)));
    return class_file_bytes(add_attribute(file, "NestHost", BYTES(U2(object))));
}

Test(parser, reads_members_and_attributes) {
    const Class *class = define_bytes(boot_cld, sample(), false);
    cr_assert(class, "%s", last_error.message.chars);
    cr_assert_str_eq(class_java_name(class), "p.A");
    cr_assert_str_eq(class_source_file(class)->text, "A.java");
    cr_assert(class->is_cloneable);
    cr_assert_eq(class->pool.constants[class->pool.bootstraps[0].arguments[0]].bits, 0x0102030405060708);
    const Method *choose = method_of(class, "choose");
    cr_assert_eq(choose->argument_slots, 2);
    cr_assert_eq(choose->handlers[0].handler_bci, 32);
    SCOPED_TEXT(text);
    method_print(&text, choose);
    cr_assert_str_eq(text.chars, "java.lang.Object p.A.choose(int, int[][])");
}

Test(parser, every_truncation_is_a_format_error) {
    Bytes whole = sample();
    for (uint32_t length = 0; length < whole.length; length++)
        ASSERT_FAILS(define_bytes(boot_cld, (Bytes){whole.start, length}, false), LOAD_CLASS_FORMAT, "Truncated");
}

Test(parser, a_mutated_class_is_accepted_or_refused_and_leaves_nothing, .disabled = SANITIZES_THREADS) {
    Bytes original = sample();
    original.start = memcpy(cld_allocate(boot_cld, original.length), original.start, original.length); // To last.
    cr_assert_eq(try_any_bytes(original), LOAD_OK, "%s", last_error.message.chars);
    set_root(ROOT_COUNT - 1, NULL_REF);
    collect();
    ClassStatistics before = class_statistics();
    unsigned short seed[3] = {1, 2, 3};
    unsigned outcomes[LOAD_OUT_OF_METADATA + 1] = {0};
    for (int round = 0; round < 20000; round++) {
        uint8_t *mutant = memcpy(memory_allocate(original.length), original.start, original.length);
        for (int change = 0; change <= round % 3; change++) {
            uint8_t *victim = &mutant[nrand48(seed) % original.length];
            *victim = round % 2 ? nrand48(seed) : *victim + nrand48(seed) % 5 - 2;
        }
        outcomes[try_any_bytes((Bytes){mutant, original.length})]++;
        free(mutant);
    }
    // The mutants must get to every stage.
    cr_assert(outcomes[LOAD_OK] > 500 && outcomes[LOAD_CLASS_FORMAT] > 500 && outcomes[LOAD_VERIFY] > 500, "%u, %u, %u",
              outcomes[LOAD_OK], outcomes[LOAD_CLASS_FORMAT], outcomes[LOAD_VERIFY]);
    set_root(ROOT_COUNT - 1, NULL_REF);
    collect();
    cr_assert_eq(class_statistics().symbol_count, before.symbol_count);
    cr_assert_eq(class_statistics().metadata_reserved_bytes, before.metadata_reserved_bytes);
}

Test(parser, names_the_fault) {
    ASSERT_MALFORMED(add_field(add_field(plain(), 0, "x", "I"), 0, "x", "I"), "Duplicate field name \"x\"");
    ASSERT_MALFORMED(add_method(add_method(plain(), 0, "f", "()V"), 0, "f", "()V"), "Duplicate method name \"f\"");
    ASSERT_MALFORMED(add_field(plain(), 0, "a.b", "I"), "Illegal field name \"a.b\"");
    ASSERT_MALFORMED(add_field(plain(), 0, "x", "V"), "illegal signature \"V\"");
    ASSERT_MALFORMED(add_field(plain(), ACC_FINAL | ACC_VOLATILE, "x", "I"), "Illegal field modifiers");
    ASSERT_MALFORMED(add_method(plain(), ACC_ABSTRACT | ACC_PRIVATE, "f", "()V"), "illegal modifiers");
    ASSERT_MALFORMED(add_method(plain(), 0, "<init>", "()I"), "illegal signature");
    ASSERT_MALFORMED(add_method(plain(), 0, "<clinit>", "()V"), "not static");
    ASSERT_MALFORMED(add_method(plain(), 0, "f", "(JJJJJJJJ)V"), "Arguments can't fit");
    ASSERT_MALFORMED(add_attribute(plain(), "SourceFile", BYTES(U2(1), 0)), "Wrong SourceFile attribute length");
    ASSERT_MALFORMED(add_attribute(plain(), "NestHost", BYTES(U2(1))), "Invalid constant pool index 1 in NestHost");
    ASSERT_MALFORMED(new_class_file(ACC_FINAL | ACC_ABSTRACT, "A", OBJECT), "Illegal class modifiers");
    ASSERT_MALFORMED(new_class_file(0, "A", NULL), "Invalid superclass index 0");
    ASSERT_MALFORMED(new_class_file(0, "a//A", OBJECT), "Illegal class name");
    ASSERT_MALFORMED(new_class_file(0, "\xf0\x9f", OBJECT), "Illegal UTF8");
}

Test(parser, refuses_a_newer_version_and_a_wrong_name) {
    ClassFile *file = plain();
    ClassSource source = {.bytes = class_file_bytes(file), .expected_name = symbol_of("B")};
    ASSERT_FAILS(class_parse(boot_cld, &source, &last_error), LOAD_NO_CLASS_DEF, "wrong name");
    file->version++;
    ASSERT_FAILS(define(boot_cld, file), LOAD_UNSUPPORTED_VERSION, "(class file version 62.0)");
}

Test(parser, an_attribute_newer_than_the_file_means_nothing) {
    ClassFile *file = add_attribute(plain(), "NestHost", BYTES(0xff));
    file->version = 52;
    const Class *class = define(boot_cld, file);
    cr_assert_null(class_find_attribute(class, class->attributes, "NestHost").start);
}

Test(parser, a_parenthesis_may_be_part_of_a_class_name) {
    cr_assert(is_legal_method_descriptor(bytes_of("(La)J;)V")));
    cr_assert_eq(descriptor_result("(La)J;)V").basic, TYPE_VOID);
    cr_assert_eq(descriptor_parameter_slots("(La)J;[JD)V"), 4);
}

Test(parser, a_hidden_class_and_its_arrays_print_with_a_slash) {
    Class *hidden = define_weak_hidden(0, boot_cld, plain());
    SCOPED_TEXT(expected);
    text_printf(&expected, "[Lp.A/0x%016lx;", (uintptr_t)hidden);
    cr_assert_str_eq(class_java_name(array_of(hidden)), expected.chars);
    cr_assert_null(find_class(boot_cld, "p/A"));
}
