// The -XX flags, as HotSpotDiagnosticMXBean.getVMOption() shows them.
#include "vm/runtime/options/flags.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/changing.h"
#include "vm/runtime/options/flag_list.h"

struct FlagRecord {
    jstring name; // NULL if there is no such flag.
    jvalue value;
    enum { RECORD_BOOLEAN = 1, RECORD_STRING, RECORD_LONG, RECORD_DOUBLE } type;
    enum { ORIGIN_DEFAULT = 1, ORIGIN_COMMAND_LINE } origin;
    uint32_t permissions;
    void *reserved[2];
};

enum { MAY_WRITE = 1, IS_LISTED = 2 };

static jobjectArray flag_names(JNIEnv *env) {
    VM_ENTRY(env);
    HandleMark list = handle_mark(thread);
    for (size_t row = 0; row < flags_count(); row++)
        if (!list_add(thread, string_from_text(thread, flags_value(row).name))) return NULL;
    return to_jni(thread, list_to_array(list, known.String));
}

static FlagRecord record_of(JavaThread *thread, FlagValue flag) {
    FlagRecord record = {to_jni(thread, string_from_text(thread, flag.name)), .type = RECORD_LONG,
                         .origin = flag.was_given ? ORIGIN_COMMAND_LINE : ORIGIN_DEFAULT,
                         .permissions = flags_may_change(flag.name) ? MAY_WRITE | IS_LISTED : 0};
    switch (flag.kind) {
    case FLAG_SWITCH:
        record.type = RECORD_BOOLEAN;
        record.value.z = flag.number != 0;
        break;
    case FLAG_COUNT:
    case FLAG_SIZE: record.value.j = (jlong)flag.number; break;
    case FLAG_PERCENTAGE:
        record.type = RECORD_DOUBLE;
        record.value.d = flag.percentage;
        break;
    case FLAG_TEXT:
        record.type = RECORD_STRING;
        record.value.l = to_jni(thread, string_from_text(thread, flag.text));
        break;
    }
    return record;
}

// flags_count() if there is no such flag.
static size_t row_named(Ref string) {
    SCOPED_SYMBOL name = string_to_symbol(string);
    return flags_row_of(name->text);
}

// Null `names` mean all flags. Returns how many were found.
static jint flags(JNIEnv *env, jobjectArray names, FlagRecord *records, jint count) {
    VM_ENTRY(env);
    jint found = 0, available = names ? array_length(from_jni(names)) : (jint)flags_count();
    for (jint i = 0; i < MIN(count, available) && !has_exception(thread); i++) {
        size_t row = names ? row_named(array_get(from_jni(names), i)) : (size_t)i;
        records[i] = row < flags_count() ? record_of(thread, flags_value(row)) : (FlagRecord){0};
        found += row < flags_count();
    }
    return has_exception(thread) ? 0 : found;
}

// The library has seen that it may be written.
static void set_flag(JNIEnv *env, jstring name, jvalue value) {
    VM_ENTRY(env);
    FlagValue flag = flags_value(row_named(from_jni(name)));
    SCOPED_TEXT(text);
    if (flag.kind == FLAG_TEXT) string_print(&text, from_jni(value.l));
    if (!flags_change_at_safepoint(flag.name, flag.kind == FLAG_TEXT ? text_chars(&text) : value.z ? "true" : "false"))
        throw_new(thread, "IllegalArgumentException", "%s cannot be changed", flag.name);
}

void management_install_flags(ManagementTable *table) {
    table->set_flag = set_flag;
    table->flag_names = flag_names;
    table->flags = flags;
}
