#include "vm/runtime/classes/loading.h"

#include "classloading/cld_graph.h"
#include "classloading/dictionary.h"
#include "classloading/link/definition.h"
#include "support/vector.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/boot_classes.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/threads/monitor.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255 };

Class *primitive_classes[TYPE_LIMIT], *primitive_array_classes[TYPE_LIMIT];

static Ref parent_of(Ref loader) { return get_ref(loader, known.ClassLoader_parent); }

static Cld *create_cld(Ref loader, Cld *parent) {
    SCOPED_TEXT(name);
    Ref name_and_id = get_ref(loader, known.ClassLoader_nameAndId);
    if (ref_is_null(name_and_id))
        class_print_name(&name, object_class(loader));
    else
        string_print(&name, name_and_id);
    bool is_builtin = known.BuiltinClassLoader && class_is_subtype(object_class(loader), known.BuiltinClassLoader);
    Cld *cld = cld_create_for_loader(&(LoaderFacts){loader, parent, text_chars(&name), is_builtin});
    diagnostics_host_loader_seen(loader);
    if (is_reflection_loader(cld)) cld_keep_parent(cld); // It resolves all its names there.
    return cld;
}

// Eldest first, and without recursion: a chain of parents can be as long as a program likes. Each field is read once,
// as Unsafe may be changing it, and may even have made a circle: that is cut where the walk meets a loader again.
Cld *loader_cld(Ref loader) {
    Cld *cld = cld_of_loader(loader);
    if (LIKELY(cld)) return cld;
    VECTOR(Ref) lacking = {0};
    for (Ref each = loader; !(cld = cld_of_loader(each)); each = parent_of(each)) {
        if (lacking.count && ref_same(each, lacking.items[lacking.count / 2])) break;
        VECTOR_PUSH(&lacking, each);
    }
    if (!cld) cld = boot_cld;
    while (lacking.count > 0) cld = create_cld(VECTOR_POP(&lacking), cld);
    VECTOR_FREE(&lacking);
    return cld;
}

bool is_reflection_loader(const Cld *cld) {
    return cld->loader && object_class(cld_loader(cld)) == known.DelegatingClassLoader;
}

static Class *load_from_boot_path(JavaThread *thread, Symbol *name) {
    SCOPED_TEXT(source);
    bool is_in_module;
    Bytes bytes = boot_classes_find(thread, name, &source, &is_in_module);
    if (!bytes.start) return NULL;
    define_class(thread, &(ClassDefinition){.loader = boot_cld,
                                            .bytes = bytes,
                                            .name = name,
                                            .source = text_chars(&source),
                                            .origin = is_in_module ? FROM_BOOT_MODULE : FROM_BOOT_APPEND});
    Class *class = has_exception(thread) ? NULL : dictionary_find(boot_cld, name);
    // Only a class that has been defined from these very bytes, and has not copied them, points into them.
    if (!class || (uintptr_t) class->attributes.table - (uintptr_t)bytes.start >= bytes.length)
        free((void *)bytes.start);
    return class;
}

static Class *call_load_class(JavaThread *thread, Cld *loader, Symbol *name) {
    SCOPED_TEXT(dotted);
    text_append(&dotted, name->text, name->length);
    for (char *slash = dotted.chars; slash && (slash = strchr(slash, '/'));) *slash = '.';
    Ref string = string_from_utf8(thread, text_chars(&dotted), dotted.length);
    if (ref_is_null(string)) return NULL;
    Value result = CALL_VIRTUAL(thread, known.ClassLoader_loadClass, ref_value(cld_loader(loader)), ref_value(string));
    if (has_exception(thread) || ref_is_null(value_ref(result))) return NULL;

    // No safepoint comes between the return and the dependency that keeps the class.
    Class *class = mirror_class(value_ref(result));
    if (class->name != name || class_is_primitive(class)) return NULL;
    if (class->cld == loader) return class;
    LoadError error = {0};
    class = dictionary_add_initiated(loader, class, &error);
    if (!class) throw_load_error(thread, &error);
    return class;
}

// A call of loadClass() on a loader that is not parallel capable. The loader's monitor guards the list of these.
typedef struct LoadInProgress {
    const Symbol *name;
    const JavaThread *thread;
    bool is_awaited;
    struct LoadInProgress *next;
} LoadInProgress;

// Another thread can be in the middle of a load only if the loader has let go of its monitor with wait(). Old plug-in
// containers do that to avoid a deadlock, and count on the next thread that wants the class to wake them, as on `java`.
static void await_other_thread(JavaThread *thread, Cld *loader, const Symbol *name) {
    for (LoadInProgress *load = loader->loads_in_progress; load;) {
        if (load->name != name || load->thread == thread) {
            load = load->next;
            continue;
        }
        HANDLE_SCOPE(thread);
        Handle object = handle_new(thread, cld_loader(loader));
        if (!load->is_awaited) monitor_notify(thread, object, true);
        load->is_awaited = true;
        monitor_wait_uninterruptibly(thread, object);
        load = loader->loads_in_progress;
    }
}

static Class *load_holding_monitor(JavaThread *thread, Cld *loader, Symbol *name) {
    await_other_thread(thread, loader, name);
    Class *class = dictionary_find(loader, name);
    if (class) return class;
    LoadInProgress load = {name, thread, .next = loader->loads_in_progress};
    loader->loads_in_progress = &load;
    class = call_load_class(thread, loader, name);
    // The loader may have left its monitor by JNI or by unbalanced bytecode.
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, cld_loader(loader));
    monitor_enter(thread, deref(object));
    LoadInProgress **link = &loader->loads_in_progress;
    while (*link != &load) link = &(*link)->next;
    *link = load.next;
    if (load.is_awaited) monitor_notify(thread, object, true);
    CHECK(monitor_try_exit(thread, deref(object)), "a monitor that was just entered is not held");
    return class;
}

static Class *load_through_java(JavaThread *thread, Cld *loader, Symbol *name) {
    bool is_parallel_capable = !ref_is_null(get_ref(cld_loader(loader), known.ClassLoader_parallelLockMap));
    if (is_parallel_capable) return call_load_class(thread, loader, name);
    monitor_enter(thread, cld_loader(loader));
    Class *class = load_holding_monitor(thread, loader, name);
    if (!monitor_try_exit(thread, cld_loader(loader))) throw_illegal_monitor_state(thread);
    return has_exception(thread) ? NULL : class;
}

// The name may come from Class.forName(), so it is checked here.
static Class *load_array_class(JavaThread *thread, Cld *cld, const Symbol *name) {
    size_t dimensions = strspn(name->text, "["), length = name->length - dimensions;
    const char *element = name->text + dimensions;
    Class *class = NULL;
    if (dimensions > MAX_DIMENSIONS) return NULL;
    if (length == 1 && strchr("ZCFDBSIJ", element[0])) {
        class = primitive_classes[type_of_letter(element[0])];
    } else if (length > 2 && element[0] == 'L' && element[1] != '[' && element[length - 1] == ';') {
        SCOPED_SYMBOL element_name = symbol_intern(element + 1, length - 2);
        class = load_class_or_null(thread, cld, element_name);
    }
    for (; class && dimensions > 0; dimensions--) class = array_class_of(thread, class);
    return class;
}

Class *load_class_or_null(JavaThread *thread, Cld *cld, Symbol *name) {
    note_safepoint_chance();
    if (name->text[0] == '[') return load_array_class(thread, cld, name);
    Cld *loader = is_reflection_loader(cld) ? cld->loader_cld->parent : cld->loader_cld;
    Class *class = dictionary_find(loader, name);
    if (class) return class;
    return loader == boot_cld ? load_from_boot_path(thread, name) : load_through_java(thread, loader, name);
}

Class *load_class(JavaThread *thread, Cld *cld, Symbol *name) {
    Class *class = load_class_or_null(thread, cld, name);
    if (class) return class;
    if (!has_exception(thread))
        throw_new(thread, "NoClassDefFoundError", "%s", name->text);
    else if (pending_exception_is(thread, "ClassNotFoundException"))
        throw_wrapping_pending(thread, "NoClassDefFoundError", name->text);
    return NULL;
}

Class *load_boot_class(JavaThread *thread, const char *name) {
    SCOPED_SYMBOL symbol = symbol_of(name);
    return load_class(thread, boot_cld, symbol);
}

Class *load_described_class(JavaThread *thread, Class *context, DescribedType type) {
    if (type.basic != TYPE_REFERENCE) return primitive_classes[type.basic];
    SCOPED_SYMBOL name =
        type.text[0] == '[' ? symbol_intern(type.text, type.length) : symbol_intern(type.text + 1, type.length - 2);
    return load_class(thread, context->cld, name);
}

bool check_package_access(JavaThread *thread, const Class *from, const Cld *loader, const Class *class) {
    static __thread bool is_asking; // The manager's own code resolves classes too.
    if (!known.System_security || !loader->loader || is_asking) return true;
    if (LIKELY(ref_is_null(get_ref(class_mirror(known.System), known.System_security)))) return true;
    Ref domain = get_ref(class_mirror(from), known.Class_vm_protection_domain);
    if (ref_is_null(domain)) return true;
    is_asking = true;
    CALL(thread, known.ClassLoader_checkPackageAccess, ref_value(cld_loader(loader)), ref_value(class_mirror(class)),
         ref_value(domain));
    is_asking = false;
    return !has_exception(thread);
}

Class *array_class_of(JavaThread *thread, Class *component) {
    note_safepoint_chance();
    Class *array = pointer_load_acquire(&component->array_class);
    if (LIKELY(array)) return array;
    LoadError error = {0};
    for (unsigned attempts = 0; !(array = class_new_array(component, &error));) {
        if (reclaim_metadata(&error, &attempts)) continue;
        throw_load_error(thread, &error);
        return NULL;
    }
    if (mirror_create(thread, array, (Handle){0}, (Handle){0})) return class_publish_array(array);
    class_discard(array);
    return NULL;
}

// Nothing can be collected yet, so the walk may allocate.
static void give_late_mirror(Class *class, void *thread) {
    CHECK(mirror_create(thread, class, (Handle){0}, (Handle){0}), "no room for the mirror of %s", class->name->text);
}

bool load_primordial_classes(JavaThread *thread) {
    if (!load_boot_class(thread, "java/lang/Object") || !load_boot_class(thread, "java/lang/Class")) return false;
    cld_each_class(boot_cld, give_late_mirror, thread);
    if (!load_boot_class(thread, "java/lang/Cloneable")) return false;
    for (BasicType type = TYPE_BOOLEAN; type < TYPE_LIMIT; type++) {
        if (type == TYPE_REFERENCE) continue;
        primitive_classes[type] = class_new_primitive(type);
        give_late_mirror(primitive_classes[type], thread);
        if (type != TYPE_VOID) primitive_array_classes[type] = array_class_of(thread, primitive_classes[type]);
    }
    return !has_exception(thread) && array_class_of(thread, known.Class->super);
}
