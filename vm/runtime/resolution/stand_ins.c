// invokeBasic and linkTo*: the five methods through which method handles call. Each takes any arguments, so a call
// names a stand-in, made for its descriptor with the types erased. A stand-in has no code and never has a frame.
// linkToNative is made in the same way, but is then an ordinary native method.
#include "classloading/cld.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/resolution/members.h"

static Lock stand_ins_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Table stand_ins;

static void print_erased(Text *text, BasicType type) {
    if (type == TYPE_REFERENCE) return text_printf(text, "Ljava/lang/Object;");
    bool is_small = type == TYPE_BOOLEAN || type == TYPE_BYTE || type == TYPE_CHAR || type == TYPE_SHORT;
    text_printf(text, "%c", type_letter(is_small ? TYPE_INT : type));
}

static Symbol *erase(const Symbol *descriptor) {
    SCOPED_TEXT(erased);
    text_printf(&erased, "(");
    for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor->text, &parameter);)
        print_erased(&erased, parameter.basic);
    text_printf(&erased, ")");
    print_erased(&erased, descriptor_result(descriptor->text).basic);
    return symbol_intern(erased.chars, erased.length);
}

static bool is_same_stand_in(const void *entry, const void *key) {
    const Method *one = entry, *other = key;
    return one->intrinsic == other->intrinsic && one->descriptor == other->descriptor;
}

Method *stand_in_for(const Method *declared, const Symbol *descriptor) {
    SCOPED_SYMBOL erased = erase(descriptor);
    Method wanted = {
        .entry = declared->entry,
        .intrinsic = declared->intrinsic,
        .result_type = descriptor_result(erased->text).basic,
        .argument_slots = (uint8_t)(descriptor_parameter_slots(erased->text) + !method_is_static(declared)),
        .access = (declared->access & ~ACC_VARARGS) | ACC_SYNTHETIC,
        .traits = declared->traits,
        .table_index = NO_TABLE_INDEX,
        .holder = declared->holder,
        .name = declared->name,
        .descriptor = erased,
        .attributes = declared->attributes,
    };
    uint32_t hash = erased->hash + wanted.intrinsic;
    LOCKED_SCOPE(&stand_ins_lock);
    Method *stand_in = table_find(&stand_ins, hash, is_same_stand_in, &wanted);
    if (stand_in) return stand_in;
    stand_in = CLD_NEW(boot_cld, Method);
    *stand_in = wanted;
    compiler_host_stand_in_added(stand_in);
    symbol_retain(erased);
    table_add(&stand_ins, hash, stand_in);
    return stand_in;
}

Method *stand_in_target(JavaThread *thread, const Method *stand_in, const Value *arguments) {
    Intrinsic intrinsic = stand_in->intrinsic;
    if (intrinsic != INTRINSIC_LINK_TO_STATIC && ref_is_null(value_ref(arguments[0]))) {
        throw_null_pointer(thread);
        return NULL;
    }
    if (intrinsic == INTRINSIC_INVOKE_BASIC) {
        Ref form = get_ref(value_ref(arguments[0]), known.MethodHandle_form);
        return member_name_method(get_ref(form, known.LambdaForm_vmentry));
    }
    Method *method = member_name_method(value_ref(arguments[stand_in->argument_slots - 1]));
    if (intrinsic == INTRINSIC_LINK_TO_STATIC || intrinsic == INTRINSIC_LINK_TO_SPECIAL) return method;
    return select_method(thread, object_class(value_ref(arguments[0])), method,
                         intrinsic == INTRINSIC_LINK_TO_VIRTUAL ? OP_INVOKEVIRTUAL : OP_INVOKEINTERFACE);
}
