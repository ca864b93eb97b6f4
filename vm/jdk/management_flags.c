// The -XX flags, as HotSpotDiagnosticMXBean.getVMOption() shows them. None can be changed.
#include "vm/jdk/management.h"
#include "vm/jdk/results.h"
#include "vm/runtime/flag_list.h"
#include "vm/runtime/flags.h"
#include "vm/runtime/strings.h"

struct FlagRecord {
    jstring name; // NULL if there is no such flag.
    jvalue value;
    enum { RECORD_BOOLEAN = 1, RECORD_STRING, RECORD_LONG, RECORD_DOUBLE } type;
    enum { ORIGIN_DEFAULT = 1, ORIGIN_COMMAND_LINE } origin;
    uint32_t permissions;
    void *reserved[2];
};

static const Flag FLAGS[] = {EACH_FLAG(FLAG_ROW)};

size_t management_flag_count(void) { return COUNT_OF(FLAGS); }

static jobjectArray flag_names(JNIEnv *env) {
    VM_ENTRY(env);
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (!list_add(thread, string_from_text(thread, FLAGS[i].name))) return NULL;
    return to_jni(thread, list_to_array(list, known.String));
}

static FlagRecord record_of(JavaThread *thread, const Flag *flag) {
    const void *field = (const char *)&options + flag->offset;
    FlagRecord record = {to_jni(thread, string_from_text(thread, flag->name)), .type = RECORD_LONG,
                         .origin = flags_was_given(flag - FLAGS) ? ORIGIN_COMMAND_LINE : ORIGIN_DEFAULT};
    switch (flag->kind) {
    case FLAG_SWITCH:
        record.type = RECORD_BOOLEAN;
        record.value.z = *(const bool *)field;
        break;
    case FLAG_COUNT: record.value.j = *(const unsigned *)field; break;
    case FLAG_SIZE: record.value.j = (jlong) * (const size_t *)field; break;
    case FLAG_PERCENTAGE:
        record.type = RECORD_DOUBLE;
        record.value.d = *(const double *)field;
        break;
    case FLAG_TEXT:
        record.type = RECORD_STRING;
        record.value.l = to_jni(thread, string_from_text(thread, *(const char *const *)field));
        break;
    }
    return record;
}

static const Flag *flag_named(Ref string) {
    SCOPED_SYMBOL name = string_to_symbol(string);
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (symbol_is(name, FLAGS[i].name)) return &FLAGS[i];
    return NULL;
}

// Null `names` mean all flags. Returns how many were found.
static jint flags(JNIEnv *env, jobjectArray names, FlagRecord *records, jint count) {
    VM_ENTRY(env);
    jint found = 0, available = names ? array_length(from_jni(names)) : (jint)COUNT_OF(FLAGS);
    for (jint i = 0; i < MIN(count, available) && !has_exception(thread); i++) {
        const Flag *flag = names ? flag_named(array_get(from_jni(names), i)) : &FLAGS[i];
        records[i] = flag ? record_of(thread, flag) : (FlagRecord){0};
        found += flag != NULL;
    }
    return has_exception(thread) ? 0 : found;
}

void management_install_flags(ManagementTable *table) {
    table->flag_names = flag_names;
    table->flags = flags;
}
