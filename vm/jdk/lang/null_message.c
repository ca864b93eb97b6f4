// The message of a NullPointerException that an instruction threw: what could not be done, and what was null. It is
// worked out from the bytecode when someone asks for it.
#include "classloading/parts/bytecodes.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/lang/operand_sources.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"

#include <string.h>

enum { MAX_EXPRESSION_DEPTH = 5, LOCAL_VARIABLE_BYTES = 10 };

// In the order of the instructions that load and store elements.
static const char *const element_names[] = {"int",    "long",         "float", "double",
                                            "object", "byte/boolean", "char",  "short"};

static void print_dotted(Text *text, const char *name, size_t length) {
    for (size_t i = 0; i < length; i++) text_append(text, name[i] == '/' ? "." : &name[i], 1);
}

static size_t shortened_by(const char *name) {
    static const char package[] = "java/lang/";
    size_t length = sizeof(package) - 1;
    bool is_familiar = strncmp(name, package, length) == 0 &&
                       (strncmp(name + length, "Object", 6) == 0 || strncmp(name + length, "String", 6) == 0);
    return is_familiar ? length : 0;
}

static void print_parameter(Text *text, DescribedType type) {
    SCOPED_TEXT(name);
    descriptor_print_type(&name, type);
    text_printf(text, "%s", name.chars + shortened_by(type.text + strspn(type.text, "[") + 1));
}

static void print_member(Text *text, const ConstantPool *pool, unsigned index) {
    const Symbol *class = constant_text(pool, pool->constants[index].first);
    size_t skipped = class->length == strlen("java/lang/Object") ? shortened_by(class->text) : 0;
    print_dotted(text, class->text + skipped, class->length - skipped);
    text_printf(text, ".%s", constant_member_name(pool, index)->text);
}

static void print_call(Text *text, const ConstantPool *pool, unsigned index) {
    print_member(text, pool, index);
    text_printf(text, "(");
    const char *descriptor = constant_member_descriptor(pool, index)->text;
    for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor, &parameter);) {
        if (parameter.text != descriptor + 1) text_printf(text, ", ");
        print_parameter(text, parameter);
    }
    text_printf(text, ")");
}

static const Symbol *local_name(const Method *method, unsigned bci, unsigned local) {
    Bytes table = class_find_attribute(method_source(method), method_code_attributes(method), "LocalVariableTable");
    for (uint32_t at = 2; at + LOCAL_VARIABLE_BYTES <= table.length; at += LOCAL_VARIABLE_BYTES) {
        const uint8_t *row = table.start + at;
        unsigned start = read_u2(row), length = read_u2(row + 2);
        if (read_u2(row + 8) == local && bci >= start && bci <= start + length)
            return constant_symbol(&method_source(method)->pool, read_u2(row + 4));
    }
    return NULL;
}

// From 1; or 0 if the local is no parameter.
static unsigned parameter_number(const Method *method, unsigned local) {
    unsigned slot = !method_is_static(method), number = 1;
    for (DescribedType parameter = {0}; descriptor_next_parameter(method->descriptor->text, &parameter); number++) {
        if (slot == local) return number;
        slot += type_slot_count(parameter.basic);
    }
    return 0;
}

static void print_local(Text *text, const OperandSources *sources, unsigned load_bci, unsigned use_bci,
                        unsigned local) {
    const Method *method = sources->method;
    const Symbol *name = local_name(method, load_bci, local);
    bool is_as_passed = !local_was_stored(sources, use_bci, local);
    if (name)
        text_printf(text, "%s", name->text);
    else if (is_as_passed && local == 0 && !method_is_static(method))
        text_printf(text, "this");
    else if (is_as_passed && parameter_number(method, local))
        text_printf(text, "<parameter%u>", parameter_number(method, local));
    else
        text_printf(text, "<local%u>", local);
}

// The local that an iload or an aload reads, or -1 for another instruction.
static int loaded_local(const uint8_t *code) {
    switch (*code) {
    case OP_ILOAD:
    case OP_ALOAD: return code[1];
    case OP_ILOAD_0 ... OP_ILOAD_3: return *code - OP_ILOAD_0;
    case OP_ALOAD_0 ... OP_ALOAD_3: return *code - OP_ALOAD_0;
    case OP_WIDE: return code[1] == OP_ILOAD || code[1] == OP_ALOAD ? read_u2(&code[2]) : -1;
    default: return -1;
    }
}

static bool is_named_call(Opcode opcode) { return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEINTERFACE; }

// Prints the expression that gave an operand of the instruction at `bci`, or nothing if it cannot be told.
static bool print_operand(Text *text, const OperandSources *sources, unsigned bci, unsigned slots_above,
                          int depth_left) {
    unsigned source = operand_source(sources, bci, slots_above);
    if (depth_left == 0 || source == NO_SOURCE) return false;
    const ConstantPool *pool = &method_source(sources->method)->pool;
    const uint8_t *code = &sources->method->code[source];
    switch (*code) {
    case OP_ACONST_NULL: text_printf(text, "null"); return true;
    case OP_ICONST_M1 ... OP_ICONST_5: text_printf(text, "%d", *code - OP_ICONST_0); return true;
    case OP_BIPUSH: text_printf(text, "%d", (int8_t)code[1]); return true;
    case OP_SIPUSH: text_printf(text, "%d", (int16_t)read_u2(&code[1])); return true;
    case OP_IALOAD:
    case OP_AALOAD:
        if (!print_operand(text, sources, source, 1, depth_left - 1)) text_printf(text, "<array>");
        text_printf(text, "[");
        if (!print_operand(text, sources, source, 0, depth_left)) text_printf(text, "...");
        text_printf(text, "]");
        return true;
    case OP_GETSTATIC: print_member(text, pool, read_u2(&code[1])); return true;
    case OP_GETFIELD:
        if (print_operand(text, sources, source, 0, depth_left - 1)) text_printf(text, ".");
        text_printf(text, "%s", constant_member_name(pool, read_u2(&code[1]))->text);
        return true;
    case OP_INVOKEVIRTUAL ... OP_INVOKEINTERFACE: print_call(text, pool, read_u2(&code[1])); return true;
    default:
        if (loaded_local(code) < 0) return false;
        print_local(text, sources, source, bci, loaded_local(code));
        return true;
    }
}

static int print_failed_call(Text *text, const ConstantPool *pool, unsigned index) {
    // The program has made the exception itself.
    if (symbol_is(constant_member_name(pool, index), "<init>")) return -1;
    text_printf(text, "Cannot invoke \"");
    print_call(text, pool, index);
    text_printf(text, "\"");
    return (int)descriptor_parameter_slots(constant_member_descriptor(pool, index)->text);
}

// Returns how many slots lie above the operand that was null, or -1 if the instruction has no such operand.
static int print_failed_action(Text *text, const ConstantPool *pool, const uint8_t *code) {
    switch (*code) {
    case OP_IALOAD ... OP_SALOAD:
        text_printf(text, "Cannot load from %s array", element_names[*code - OP_IALOAD]);
        return 1;
    case OP_IASTORE ... OP_SASTORE:
        text_printf(text, "Cannot store to %s array", element_names[*code - OP_IASTORE]);
        return *code == OP_LASTORE || *code == OP_DASTORE ? 3 : 2;
    case OP_ARRAYLENGTH: text_printf(text, "Cannot read the array length"); return 0;
    case OP_ATHROW: text_printf(text, "Cannot throw exception"); return 0;
    case OP_MONITORENTER: text_printf(text, "Cannot enter synchronized block"); return 0;
    case OP_MONITOREXIT: text_printf(text, "Cannot exit synchronized block"); return 0;
    case OP_GETFIELD:
        text_printf(text, "Cannot read field \"%s\"", constant_member_name(pool, read_u2(&code[1]))->text);
        return 0;
    case OP_PUTFIELD:
        text_printf(text, "Cannot assign field \"%s\"", constant_member_name(pool, read_u2(&code[1]))->text);
        return (int)type_slot_count(type_of_letter(constant_member_descriptor(pool, read_u2(&code[1]))->text[0]));
    case OP_INVOKEVIRTUAL:
    case OP_INVOKESPECIAL:
    case OP_INVOKEINTERFACE: return print_failed_call(text, pool, read_u2(&code[1]));
    default: return -1;
    }
}

static bool print_message(Text *text, Method *method, unsigned bci) {
    int slots_above = print_failed_action(text, &method_source(method)->pool, &method->code[bci]);
    if (slots_above < 0) return false;
    OperandSources sources = operand_sources_find(method, bci);
    SCOPED_TEXT(expression);
    if (print_operand(&expression, &sources, bci, slots_above, MAX_EXPRESSION_DEPTH)) {
        bool is_result = is_named_call(method->code[operand_source(&sources, bci, slots_above)]);
        text_printf(text, " because %s\"%s\" is null", is_result ? "the return value of " : "", expression.chars);
    }
    operand_sources_free(&sources);
    return true;
}

EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable throwable) {
    VM_ENTRY(env);
    Ref exception = from_jni(throwable);
    if (!options.show_null_pointer_details || throwable_trace_depth(exception) == 0 ||
        !throwable_trace_has_top_frame(exception))
        return NULL;
    JavaFrame frame = throwable_trace_frame(exception, 0);
    SCOPED_TEXT(message);
    if (!frame.method->code || !print_message(&message, frame.method, frame.bci)) return NULL;
    return to_jni(thread, string_from_utf8(thread, message.chars, message.length));
}
