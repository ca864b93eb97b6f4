// Nests and sealed classes: the attributes that list other classes, which need not all exist.
#include "vm/jdk/entry.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/resolution/resolution.h"

// Adds the listed classes that can be loaded; if `host` is given, only those that have it as their nest host.
static void add_listed_classes(JavaThread *thread, Class *class, const uint8_t *listing, const Class *host) {
    for (size_t i = 0; listing && i < read_u2(listing); i++) {
        Class *listed = resolve_class(thread, class, read_u2(listing + 2 + 2 * i));
        bool belongs = listed && listed->kind == CLASS_INSTANCE && (!host || resolve_nest_host(thread, listed) == host);
        if (pending_exception_is(thread, "VirtualMachineError")) return;
        take_exception(thread);
        if (belongs) list_add(thread, class_mirror(listed));
    }
}

EXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return to_jni(thread, mirror_or_null(resolve_nest_host(thread, class_from_jni(mirror))));
}

EXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *host = resolve_nest_host(thread, class_from_jni(mirror));
    if (!host) return NULL;
    HandleMark list = handle_mark(thread);
    list_add(thread, class_mirror(host));
    if (!host->is_hidden)
        add_listed_classes(thread, host, class_find_attribute(host, host->attributes, "NestMembers").start, host);
    return to_jni(thread, list_to_array(list, known.Class));
}

EXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass one, jclass other) {
    VM_ENTRY(env);
    Class *first = class_from_jni(one), *second = class_from_jni(other);
    return first->kind == CLASS_INSTANCE && second->kind == CLASS_INSTANCE && are_nestmates(thread, first, second);
}

EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    Class *class = class_from_jni(mirror);
    if (class->kind != CLASS_INSTANCE) return NULL;
    const uint8_t *listing = class_find_attribute(class, class->attributes, "PermittedSubclasses").start;
    if (!listing) return NULL;
    HandleMark list = handle_mark(thread);
    add_listed_classes(thread, class, listing, NULL);
    return to_jni(thread, list_to_array(list, known.Class));
}
