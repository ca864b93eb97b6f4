// Which final fields a compiler must not take for constants.
#include "classloading/link/definition.h"
#include "classloading/link/lookup.h"
#include "classloading/parts/instruction.h"

// The code has not been verified yet. The reference may name a subclass, so its class is not looked at.
static void scan_writes(Class *class, const Method *method) {
    const ConstantPool *pool = &class->pool;
    for (unsigned bci = 0, length; bci < method->code_length; bci += length) {
        length = instruction_checked_length(method->code, method->code_length, bci);
        if (!length) return;
        Opcode opcode = method->code[bci];
        if (opcode != OP_PUTSTATIC && opcode != OP_PUTFIELD) continue;
        unsigned index = read_u2(method->code + bci + 1);
        if (symbol_is(method->name, opcode == OP_PUTSTATIC ? "<clinit>" : "<init>") ||
            constant_tag(pool, index) != CONSTANT_FIELD)
            continue;
        Field *field =
            class_declared_field(class, constant_member_name(pool, index), constant_member_descriptor(pool, index));
        if (field && field->access & ACC_FINAL) field->traits |= TRAIT_REASSIGNED;
    }
}

// Of instance fields, only a hidden class's are taken for constants in a class file so old.
static bool may_have_constants(const Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
        if (field->access & ACC_FINAL && (field_is_static(field) || class->is_hidden)) return true;
    return false;
}

void class_find_reassigned_finals(Class *class) {
    if (class->major_version >= FIRST_VERSION_WITH_STRICT_FINALS || !may_have_constants(class)) return;
    for (unsigned i = 0; i < class->method_count; i++) scan_writes(class, &class->methods[i]);
}
