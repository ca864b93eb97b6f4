#include "tests/classloading/host.h"

#include "classloading/host.h"
#include "classloading/modules.h"
#include "classloading/verify/slot_maps.h"
#include "classloading/verify/verifier.h"

Class *object_type;
__thread LoadError last_error;
void (*class_added_hook)(Class *class);
static Class *loader_type;
static uint32_t parent_offset;

void classloading_host_class_added(Class *class) {
    if (class_added_hook) class_added_hook(class);
}

Ref classloading_host_parent_of(Ref loader) { return gc_load(ref_slot(loader, parent_offset)); }

static void unload(void) {
    if (unloading_unlink_dictionary()) unloading_unlink_class_links();
    handshake_all(NULL, NULL);
    unloading_purge();
}

void start_with(size_t max_metadata_bytes, GcConfig config) {
    unloading_hook = unload;
    host_start(config);
    classloading_initialize(max_metadata_bytes, true);
    ClassFile *object = new_class_file(ACC_PUBLIC, OBJECT, NULL);
    add_method(object, ACC_PUBLIC, "<init>", "()V");
    add_method(object, ACC_PUBLIC, "hashCode", "()I");
    add_method(object, ACC_PUBLIC | ACC_FINAL, "notify", "()V");
    object_type = define(boot_cld, add_method(object, ACC_PROTECTED, "clone", "()Ljava/lang/Object;"));
    define(boot_cld, new_interface_file("java/lang/Cloneable"));
    define(boot_cld, new_interface_file("java/io/Serializable"));
    loader_type = define(boot_cld, add_field(new_class_file(ACC_PUBLIC, "java/lang/ClassLoader", OBJECT), 0, "parent",
                                             "Ljava/lang/ClassLoader;"));
    parent_offset = field_of(loader_type, "parent")->offset;
    array_of(object_type);
    package_export(object_type->package, NULL);
}

void start(void) { start_with(SIZE_MAX, (GcConfig){.initial_bytes = 32 * MB, .worker_count = 1, .verify = true}); }

Cld *new_loader(int root_index, Cld *parent) {
    set_root(root_index, gc_allocate(&self->gc, loader_type->id, loader_type->instance_bytes));
    put(root(root_index), parent_offset, cld_loader(parent));
    return cld_create_for_loader(&(LoaderFacts){.loader = root(root_index), .parent = parent, .name = "'test'"});
}

Class *find_class(Cld *loader, const char *name) {
    SCOPED_SYMBOL symbol = symbol_of(name);
    Class *class = NULL;
    for (loader = loader->loader_cld; loader && !class; loader = loader->parent)
        class = dictionary_find(loader, symbol);
    return class;
}

static void give_mirror(Class *class) {
    class_place_statics(class, MIRROR_BYTES);
    Ref mirror = gc_allocate_mirror(&self->gc, classes.mirror, class->mirror_bytes, class->static_ref_count,
                                    &class->cld->handles);
    class->mirror = cld_add_handle(class->cld, mirror);
}

static bool find_supertype(const Class *class, unsigned index, Class **supertype) {
    const char *name = constant_text(&class->pool, index)->text;
    *supertype = find_class(class->cld, name);
    return *supertype || load_fail(&last_error, LOAD_NO_CLASS_DEF, "%s", name);
}

static bool derive(Class *class) {
    Class *super = NULL, **interfaces = NEW_ARRAY(Class *, class->interface_count + 1);
    bool is_sound = !class->super_index || find_supertype(class, class->super_index, &super);
    for (unsigned i = 0; is_sound && i < class->interface_count; i++)
        is_sound = find_supertype(class, class->interface_indexes[i], &interfaces[i]);
    is_sound = is_sound && class_derive(class, super, interfaces, &last_error);
    free(interfaces);
    return is_sound;
}

static void forget_error(void) {
    text_free(&last_error.message);
    last_error.status = LOAD_OK;
}

static Class *finish_definition(Class *class) {
    if (derive(class)) {
        give_mirror(class);
        if (class_publish(class, &last_error)) return class;
    }
    class_discard(class);
    return NULL;
}

Class *define_bytes(Cld *cld, Bytes bytes, bool is_hidden) {
    forget_error();
    Class *class = class_parse(cld, &(ClassSource){.bytes = bytes, .is_hidden = is_hidden}, &last_error);
    return class ? finish_definition(class) : NULL;
}

Class *define(Cld *loader, ClassFile *file) { return define_bytes(loader, class_file_bytes(file), false); }

Class *define_plain(Cld *loader, const char *name, const char *super) {
    return define(loader, new_class_file(ACC_PUBLIC, name, super));
}

Class *define_weak_hidden(int root_index, Cld *loader, ClassFile *file) {
    Cld *cld = cld_begin_hidden_definition(loader);
    Class *class = define_bytes(cld, class_file_bytes(file), true);
    set_root(root_index, class ? class_mirror(class) : NULL_REF);
    cld_end_hidden_definition(cld);
    return class;
}

Class *array_of(Class *component) {
    Class *array = class_new_array(component, NULL);
    give_mirror(array);
    return class_publish_array(array);
}

Method *method_of(const Class *class, const char *name) {
    for (unsigned i = 0; i < class->method_count; i++)
        if (symbol_is(class->methods[i].name, name)) return &class->methods[i];
    FATAL("%s has no method %s", class->name->text, name);
}

Field *field_of(const Class *class, const char *name) {
    for (unsigned i = 0; i < class->field_count; i++)
        if (symbol_is(class->fields[i].name, name)) return &class->fields[i];
    FATAL("%s has no field %s", class->name->text, name);
}

static void analyze(Method *method) {
    if (!method_make_costly_slot_maps(method, NULL)) return;
    for (unsigned bci = 0; bci < method->code_length; bci += instruction_length(method->code, bci)) {
        SlotMap map = method_slot_map(method, bci);
        CHECK(map.stack_depth <= method->max_stack, "verified code has %d operands at %u", map.stack_depth, bci);
        method_line_number(method, (int)bci);
    }
}

static void supply_supertype(Cld *cld, const Class *class, unsigned index, bool is_interface) {
    const char *name = constant_text(&class->pool, index)->text;
    if (!dictionary_find(cld, constant_text(&class->pool, index)) && strcmp(name, OBJECT) != 0)
        define(cld, is_interface ? new_interface_file(name) : new_class_file(ACC_PUBLIC, name, OBJECT));
}

// The bytes are not copied, so that a sanitizer sees any read beyond them. The class is never published.
static void try_in(Cld *cld, Bytes bytes) {
    ClassSource source = {.bytes = bytes, .bytes_are_permanent = true, .is_hidden = true, .is_privileged = true};
    Class *class = class_parse(cld, &source, &last_error);
    if (!class) return;
    supply_supertype(cld, class, class->super_index, false);
    for (unsigned i = 0; i < class->interface_count; i++)
        supply_supertype(cld, class, class->interface_indexes[i], true);
    Assumptions assumptions = {0};
    if (derive(class) && class_verify(class, &assumptions, &last_error))
        for (unsigned i = 0; i < class->method_count; i++) analyze(&class->methods[i]);
    assumptions_free(&assumptions);
    class_source_file(class);
    class_discard(class);
}

LoadStatus try_any_bytes(Bytes bytes) {
    forget_error();
    Cld *loader = new_loader(ROOT_COUNT - 1, boot_cld);
    try_in(loader, bytes);
    metadata_request_cycle_if_due();
    safepoint();
    CHECK((last_error.status == LOAD_OK) == !last_error.message.length, "status %d with the message \"%s\"",
          last_error.status, text_chars(&last_error.message));
    return last_error.status;
}
