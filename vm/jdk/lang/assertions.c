// Which classes -ea, -da, -esa and -dsa turn assertions on for.
#include "classloading/cld.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"

#include <string.h>

enum { NO_MATCH = -1 };

// The more closely the rule names the class, the higher.
static int closeness(const AssertionRule *rule, const char *class_name) {
    if (!rule->is_package) return strcmp(rule->name, class_name) == 0 ? INT32_MAX : NO_MATCH;
    size_t length = strlen(rule->name);
    if (length == 0) return strchr(class_name, '.') ? NO_MATCH : 0;
    return strncmp(rule->name, class_name, length) == 0 && class_name[length] == '.' ? (int)length : NO_MATCH;
}

EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass unused, jclass mirror) {
    VM_ENTRY(env);
    const Class *class = class_from_jni(mirror);
    if (class->kind != CLASS_INSTANCE) return false;
    bool is_enabled = class->cld->loader_cld == boot_cld ? options.system_assertions : options.user_assertions;
    int best = 0;
    for (size_t i = 0; i < options.assertion_rules.count; i++) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        int match = closeness(rule, class_java_name(class));
        if (match < best) continue;
        best = match;
        is_enabled = rule->is_enabled;
    }
    return is_enabled;
}

// Stores the rules of one kind as two parallel arrays.
static bool store_rules(JavaThread *thread, Handle result, bool of_packages, size_t names_offset, size_t flags_offset) {
    SCOPED_TEXT(flags);
    HandleMark names = handle_mark(thread);
    for (size_t i = 0; i < options.assertion_rules.count; i++) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        if (rule->is_package != of_packages) continue;
        if (!list_add(thread, string_from_text(thread, rule->name))) return false;
        text_append(&flags, (const char *)&rule->is_enabled, 1);
    }
    bool is_made =
        result_set(thread, result, names_offset, list_to_array(names, known.String)) &&
        result_set(thread, result, flags_offset, primitive_array_new(thread, TYPE_BOOLEAN, (int32_t)flags.length));
    if (is_made) memcpy(array_data(get_ref(deref(result), flags_offset)), text_chars(&flags), flags.length);
    return is_made;
}

EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass unused) {
    VM_ENTRY(env);
    Handle result = result_new(thread, KNOWN(thread, Directives));
    bool is_made = !handle_is_null(result) &&
                   store_rules(thread, result, false, known.Directives_classes, known.Directives_classEnabled) &&
                   store_rules(thread, result, true, known.Directives_packages, known.Directives_packageEnabled);
    if (!is_made) return NULL;
    FIELD(bool, deref(result), known.Directives_deflt) = options.user_assertions;
    return to_jni(thread, deref(result));
}
