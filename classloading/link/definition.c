#include "classloading/link/definition.h"

#include "classloading/cld_graph.h"
#include "classloading/dictionary.h"
#include "classloading/host.h"
#include "classloading/link/hierarchy.h"
#include "classloading/modules.h"
#include "classloading/parts/bytecodes.h"

// A class has an arena of its own until it is published, so a failed definition leaves nothing in the CLD.
Class *class_new(Cld *cld, ClassKind kind) {
    Metadata metadata = {0};
    Class *class = metadata_allocate(&metadata, sizeof(Class));
    class->unpublished = metadata;
    class->cld = cld;
    class->kind = kind;
    class->basic_type = TYPE_REFERENCE;
    return class;
}

bool class_register(Class *class, Shape shape, LoadError *error) {
    shape.area = class->cld->is_permanent ? NULL : &class->cld->handles;
    class->id = shape_register(shape);
    if (class->id == NO_CLASS_ID)
        return load_fail(error, LOAD_OUT_OF_METADATA, "Metaspace: all %d class ids are in use", MAX_CLASS_IDS);
    if (class->super) memcpy(class->display, class->super->display, sizeof class->display);
    if (class->depth < DISPLAY_SIZE) class->display[class->depth] = class->id;
    classes_by_id[class->id] = class;
    return true;
}

static bool has_finalizer(const Class *class) {
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->name->text[0] == 'f' && symbol_is(method->name, "finalize") &&
            symbol_is(method->descriptor, "()V") && !(method->access & (ACC_STATIC | ACC_PRIVATE)))
            return method->code_length != 1 || method->code[0] != OP_RETURN;
    return class->super && class->super->has_finalizer;
}

static bool is_cloneable(const Class *class) {
    for (unsigned i = 0; i < class->interface_count; i++)
        if (class->interfaces[i]->is_cloneable) return true;
    return (class->super && class->super->is_cloneable) || class_is_boot_class(class, "java/lang/Cloneable");
}

// The library defines each reflection accessor in a loader of this class, which nobody else can make.
static bool is_accessor(const Class *class) {
    if (!class->super || !class->super->is_accessor)
        return class_is_boot_class(class, "jdk/internal/reflect/MagicAccessorImpl");
    return class->cld->loader_cld == boot_cld ||
           class_is_boot_class(object_class(cld_loader(class->cld)), "jdk/internal/reflect/DelegatingClassLoader");
}

bool class_derive(Class *class, Class *super, Class **interfaces, LoadError *error) {
    class->package = package_for_new_class(class->cld->loader_cld, class->name);
    // Not before now, since a supertype of the name that the file gives may share the constant.
    if (class->is_hidden) class->pool.constants[class->this_index].first = class->pool.count;
    class->super = super;
    class->interfaces = CLASS_NEW_ARRAY(class, Class *, class->interface_count);
    for (unsigned i = 0; i < class->interface_count; i++) class->interfaces[i] = interfaces[i];
    class->is_accessor = is_accessor(class);
    class->is_trusted |= class->is_accessor;
    if (!class_check_supertypes(class, error) || !class_build_method_tables(class, error)) return false;
    if (!metadata_check_room(0, error)) return false; // The tables can be far larger than the file.
    class_find_reassigned_finals(class);
    class->has_finalizer = has_finalizer(class);
    class->is_cloneable = is_cloneable(class);
    if (super) class->depth = class_is_interface(class) ? DISPLAY_SIZE : MIN(super->depth + 1, DISPLAY_SIZE);
    return class_register(class, class_lay_out(class), error);
}

// Once a compiler may have seen the class it cannot be freed, so whoever loses a race for a name loses it at the start.
bool class_publish(Class *class, LoadError *error) {
    LOCKED_SCOPE(&naming_lock);
    if (!class->is_hidden && !dictionary_check_definition(class, error)) return false;
    cld_add_class(class->cld, class);
    word_add_acq_rel(&class_counters.classes_loaded, 1);
    hierarchy_add(class);
    classloading_host_class_added(class);
    metadata_request_cycle_if_due();
    if (!class->is_hidden) dictionary_add_defined(class);
    return true;
}

void class_release(Class *class) {
    if (class->id != NO_CLASS_ID) {
        classes_by_id[class->id] = NULL;
        shape_release(class->id);
    }
    if (class->kind == CLASS_INSTANCE)
        constant_pool_release(&class->pool);
    else
        symbol_release(class->name);
}

void class_discard(Class *class) {
    if (class->mirror) gc_store(class->mirror, NULL_REF);
    class_release(class);
    metadata_free(&class->unpublished);
}
