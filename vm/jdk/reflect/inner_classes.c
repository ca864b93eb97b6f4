// How classes lie within one another in the source: member, local and anonymous classes.
#include "vm/jdk/reflect/inner_classes.h"

#include "vm/jdk/entry.h"
#include "vm/jdk/reflect/annotations.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/resolution/resolution.h"

enum { ROW_BYTES = 8 };

typedef struct {
    const uint8_t *rows;
    size_t count;
} InnerClassTable;

static InnerClassTable table_of(const Class *class) {
    if (class->kind != CLASS_INSTANCE) return (InnerClassTable){0};
    Bytes body = class_find_attribute(class, class->attributes, "InnerClasses");
    return body.start ? (InnerClassTable){body.start + 2, read_u2(body.start)} : (InnerClassTable){0};
}

static InnerClass row_at(InnerClassTable table, size_t index) {
    const uint8_t *row = table.rows + index * ROW_BYTES;
    return (InnerClass){read_u2(row), read_u2(row + 2), read_u2(row + 4), read_u2(row + 6)};
}

// Compares names, so that no class is loaded only to be passed over.
static bool names_class(const Class *context, unsigned index, const Class *class) {
    if (class_original(context) == class && index == context->this_index) return true;
    return index && constant_text(&context->pool, index) == class->name;
}

static InnerClass row_about(const Class *context, const Class *inner) {
    InnerClassTable table = table_of(context);
    for (size_t i = 0; i < table.count; i++)
        if (names_class(context, row_at(table, i).inner_index, inner)) return row_at(table, i);
    return (InnerClass){0};
}

InnerClass inner_class_of(const Class *source) { return row_about(source, class_original(source)); }

// A class cannot join another by its own word alone.
static bool check_membership(JavaThread *thread, Class *outer, Class *inner) {
    Class *source = reflect_newest(thread, outer);
    InnerClass row = row_about(source, inner);
    if (names_class(source, row.outer_index, outer) && resolve_class(thread, source, row.inner_index) == inner)
        return true;
    if (!has_exception(thread))
        throw_new(thread, "IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute",
                  class_java_name(outer), class_java_name(inner));
    return false;
}

EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror), *source = reflect_newest(thread, class);
    InnerClassTable table = table_of(source);
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < table.count; i++) {
        InnerClass row = row_at(table, i);
        if (!names_class(source, row.outer_index, class)) continue;
        if (!list_add(thread, mirror_or_null(resolve_class(thread, source, row.inner_index)))) return NULL;
    }
    return to_jni(thread, list_to_array(list, known.Class));
}

EXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror), *source = reflect_newest(thread, class);
    unsigned outer_index = inner_class_of(source).outer_index;
    Class *outer = outer_index ? resolve_class(thread, source, outer_index) : NULL;
    return outer && check_membership(thread, outer, class) ? to_jni(thread, class_mirror(outer)) : NULL;
}

EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = reflect_newest(thread, class_from_jni(mirror));
    unsigned name_index = inner_class_of(class).name_index;
    return name_index ? to_jni(thread, string_intern_symbol(thread, constant_symbol(&class->pool, name_index))) : NULL;
}

// {class, method name, method descriptor}; the last two are null outside a method.
EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = reflect_newest(thread, class_from_jni(mirror));
    if (class->kind != CLASS_INSTANCE) return NULL;
    const uint8_t *body = class_find_attribute(class, class->attributes, "EnclosingMethod").start;
    if (!body) return NULL;

    unsigned method_index = read_u2(body + 2);
    Constant method = class->pool.constants[method_index];
    Symbol *name = method_index ? constant_symbol(&class->pool, method.first) : NULL;
    Symbol *descriptor = method_index ? constant_symbol(&class->pool, method.second) : NULL;
    HandleMark list = handle_mark(thread);
    bool is_made = list_add(thread, mirror_or_null(resolve_class(thread, class, read_u2(body)))) &&
                   list_add(thread, string_or_null(thread, name)) &&
                   list_add(thread, string_or_null(thread, descriptor));
    return is_made ? to_jni(thread, list_to_array(list, known.Object)) : NULL;
}
