// Binding a native method to its function: by name, or by RegisterNatives.
#include "vm/jdk/jni/native_method.h"

#include "classloading/cld.h"
#include "classloading/link/lookup.h"
#include "logging/log.h"
#include "support/unicode.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/jni/libraries.h"
#include "vm/jdk/jni/table.h"
#include "vm/jdk/versions/versions.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/tools_host.h"

#include <string.h>

enum { LEADING_ARGUMENTS = 2 }; // The JNIEnv, and the receiver or the class.

// Integers are already widened, and a result is narrowed afterwards, so all but floats can go as whole words.
static ffi_type *ffi_type_of(BasicType type) {
    return type == TYPE_FLOAT ? &ffi_type_float : type == TYPE_DOUBLE ? &ffi_type_double : &ffi_type_uint64;
}

static ffi_cif *describe_to_ffi(const Method *method, const NativeMethod *native) {
    unsigned count = LEADING_ARGUMENTS + native->parameter_count;
    ffi_type **types = cld_allocate(method->holder->cld, count * sizeof(ffi_type *));
    for (unsigned i = 0; i < count; i++)
        types[i] = ffi_type_of(i < LEADING_ARGUMENTS ? TYPE_REFERENCE : native->parameter_types[i - LEADING_ARGUMENTS]);
    ffi_cif *interface = CLD_NEW(method->holder->cld, ffi_cif);
    ffi_status status = ffi_prep_cif(interface, FFI_DEFAULT_ABI, count, ffi_type_of(method->result_type), types);
    CHECK(status == FFI_OK, "libffi refuses the descriptor %s", method->descriptor->text);
    return interface;
}

NativeMethod *native_method_prepare(Method *method) {
    const char *descriptor = method->descriptor->text;
    NativeMethod *native = cld_allocate(method->holder->cld, sizeof *native + descriptor_parameter_count(descriptor));
    native->builtin = builtin_find(method);
    native->touches_raw_memory = native->builtin && builtin_touches_raw_memory(method);
    unsigned float_count = 0;
    for (DescribedType parameter = {0}; descriptor_next_parameter(descriptor, &parameter);) {
        native->parameter_types[native->parameter_count++] = parameter.basic;
        float_count += type_is_floating(parameter.basic);
    }
    unsigned integer_count = LEADING_ARGUMENTS + native->parameter_count - float_count;
    if (!native->builtin && (integer_count > INTEGER_ARGUMENT_REGISTERS || float_count > FLOAT_ARGUMENT_REGISTERS))
        native->interface = describe_to_ffi(method, native);
    NativeMethod *earlier = pointer_cas_acq_rel(&method->prepared, NULL, native);
    return earlier ? earlier : native;
}

// The escapes of the JNI specification, "Resolving Native Method Names".
static void append_mangled(Text *name, const char *text, const char *end) {
    static const char ESCAPED[] = "_;[";
    while (text < end) {
        uint32_t code = utf8_next(&text, end);
        const char *escaped = code && code < 0x80 ? strchr(ESCAPED, (int)code) : NULL;
        if ((code >= '0' && code <= '9') || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z'))
            text_append(name, &(char){(char)code}, 1);
        else if (code == '/')
            text_append(name, "_", 1);
        else if (escaped)
            text_printf(name, "_%td", escaped - ESCAPED + 1);
        else if (needs_surrogates(code))
            text_printf(name, "_0%04x_0%04x", high_surrogate(code), low_surrogate(code));
        else
            text_printf(name, "_0%04x", code);
    }
}

// A part of a name that starts with one of these digits would read as an escape, and so name another method's function.
static bool can_be_mangled(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (text[i] >= '0' && text[i] <= '3' && (i == 0 || text[i - 1] == '/')) return false;
    return true;
}

static void append_short_name(Text *name, const Method *method) {
    const Symbol *class_name = method->holder->name;
    text_printf(name, "Java_");
    append_mangled(name, class_name->text, class_name->text + class_name->length);
    text_printf(name, "_");
    append_mangled(name, method->name->text, method->name->text + method->name->length);
}

static void append_long_name(Text *name, const Method *method) {
    append_short_name(name, method);
    text_printf(name, "__");
    append_mangled(name, method->descriptor->text + 1, descriptor_result(method->descriptor->text).text - 1);
}

static void *find_in_loader(JavaThread *thread, const Method *method, const char *name) {
    if (has_exception(thread) || !KNOWN(thread, ClassLoader)) return NULL;
    Ref string = string_from_text(thread, name);
    uintptr_t address = ref_is_null(string) ? 0 : library_find_native(thread, method, string);
    return has_exception(thread) ? NULL : (void *)address;
}

static void *find_function(JavaThread *thread, const Method *method) {
    const Symbol *class_name = method->holder->name;
    const char *descriptor = method->descriptor->text;
    if (!can_be_mangled(class_name->text, class_name->length) ||
        !can_be_mangled(method->name->text, method->name->length))
        return NULL;
    SCOPED_TEXT(short_name);
    SCOPED_TEXT(long_name);
    append_short_name(&short_name, method);
    append_long_name(&long_name, method);
    const Cld *cld = method->holder->cld;
    void *function = NULL;
    if (cld == boot_cld) function = libjava_find(thread, short_name.chars);
    if (cld == boot_cld && !function) function = libjava_find(thread, long_name.chars);
    if (!function) function = find_in_loader(thread, method, short_name.chars);
    if (!function && can_be_mangled(descriptor, descriptor_result(descriptor).text - descriptor))
        function = find_in_loader(thread, method, long_name.chars);
    return function;
}

// An agent wraps a native method by renaming it, and its function keeps the old name.
static void *find_renamed_function(JavaThread *thread, const Method *method) {
    const char *old_name = tools_host_without_native_prefixes(method->name->text);
    if (old_name == method->name->text) return NULL;
    SCOPED_SYMBOL name = symbol_of(old_name);
    const Method *wrapper = class_declared_method(method->holder, name, method->descriptor);
    return wrapper ? find_function(thread, wrapper) : NULL;
}

static Method *renamed_native(const Method *wrapper) {
    const Class *class = wrapper->holder;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method_is_native(method) && method->descriptor == wrapper->descriptor &&
            symbol_is(wrapper->name, tools_host_without_native_prefixes(method->name->text)))
            return method;
    return NULL;
}

void *native_method_link(JavaThread *thread, Method *method) {
    void *function = find_function(thread, method) ?: find_renamed_function(thread, method);
    if (function) {
        LOG_DEBUG(TAGS_JNI_RESOLVE, "[Dynamic-linking native method %s.%s ... JNI]", class_java_name(method->holder),
                  method->name->text);
        void *registered = pointer_cas_acq_rel(&native_method_of(method)->function, NULL, function);
        return registered ? registered : function;
    }
    if (has_exception(thread)) return NULL;
    SCOPED_TEXT(signature);
    method_print(&signature, method);
    throw_new(thread, "UnsatisfiedLinkError", "'%s'", signature.chars);
    return NULL;
}

static bool register_one(JavaThread *thread, Class *class, const JNINativeMethod *entry) {
    SCOPED_SYMBOL name = symbol_of(entry->name);
    SCOPED_SYMBOL descriptor = symbol_of(entry->signature);
    Method *method = class_find_method(class, name, descriptor);
    if (method && !method_is_native(method)) method = renamed_native(method) ?: method;
    if (!method || !method_is_native(method)) {
        throw_new(thread, "NoSuchMethodError", "Method %s.%s%s %s", class_java_name(class), entry->name,
                  entry->signature, method ? "is not declared as native" : "name or signature does not match");
        return false;
    }
    LOG_DEBUG(TAGS_JNI_RESOLVE, "[Registering JNI native method %s.%s]", class_java_name(method->holder), entry->name);
    pointer_store_release(&native_method_of(method)->function, entry->fnPtr);
    return true;
}

static jint register_natives(JNIEnv *env, jclass mirror, const JNINativeMethod *entries, jint count) {
    VM_ENTRY(env);
    for (jint i = 0; i < count; i++)
        if (!register_one(thread, class_from_jni(mirror), &entries[i])) return JNI_ERR;
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method_is_native(method)) pointer_store_release(&native_method_of(method)->function, NULL);
    return JNI_OK;
}

void jni_install_natives(JniTable *table) {
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
