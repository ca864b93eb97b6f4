#include "classloading/cld_graph.h"
#include "classloading/link/access.h"
#include "classloading/link/hierarchy.h"
#include "classloading/modules.h"
#include "tests/classloading/expectations.h"

#include <unistd.h>

TestSuite(linking, .init = start, .timeout = 60);

static ClassFile *public_class(const char *name, const char *super) { return new_class_file(ACC_PUBLIC, name, super); }
static Class *with_f(ClassFile *file, uint16_t access) {
    return define(boot_cld, add_method(file, access, "f", "()V"));
}

static Class *selected(const Class *receiver, const Class *resolved) {
    Method *method = class_select_method(receiver, method_of(resolved, "f"), &last_error);
    return method ? method->holder : NULL;
}

static bool is_traced(const Class *class, uint32_t offset) {
    const Shape *shape = &gc_shapes[class->id];
    for (const SlotRun *run = shape->runs; run < shape->runs + shape->run_count; run++)
        if (offset >= run->offset && offset < run->offset + run->count * SLOT_BYTES) return true;
    return false;
}

// Returns how many bytes the fields take.
static uint32_t check_layout(const Class *class) {
    bool *is_taken = NEW_ARRAY(bool, class->instance_bytes);
    uint32_t taken_bytes = 0;
    for (const Class *holder = class; holder; holder = holder->super)
        for (const Field *field = holder->fields; field < holder->fields + holder->field_count; field++) {
            uint32_t size = 1 << type_size_shift(field->type);
            cr_assert(field->offset >= HEADER_BYTES && field->offset % size == 0 &&
                      field->offset + size <= class->instance_bytes);
            cr_assert_eq(is_traced(class, field->offset), field->type == TYPE_REFERENCE);
            cr_assert_null(memchr(is_taken + field->offset, true, size));
            memset(is_taken + field->offset, true, size);
            taken_bytes += size;
        }
    free(is_taken);
    return taken_bytes;
}

Test(linking, fields_never_overlap_and_waste_less_than_a_word) {
    static const char *const descriptors[] = {"B", "Z", "S", "C", "I", "F", "J", "D", "[I", "LA;"};
    unsigned short seed[3] = {4, 5, 6};
    const Class *class = NULL;
    for (int number = 0; number < 300; number++) {
        SCOPED_TEXT(name);
        text_printf(&name, "C%d", number);
        ClassFile *file = public_class(name.chars, number % 10 ? class->name->text : OBJECT);
        for (char field[] = "a"; nrand48(seed) % 4 && field[0] < 'z'; field[0]++)
            add_field(file, 0, field, descriptors[nrand48(seed) % COUNT_OF(descriptors)]);
        class = define(boot_cld, file);
        cr_assert_lt(class->instance_bytes - HEADER_BYTES - check_layout(class), OBJECT_ALIGNMENT);
    }
}

Test(linking, injected_fields_are_where_the_collector_reads_them) {
    ClassFile *file = add_field(public_class("java/lang/Class", OBJECT), 0, "name", "Ljava/lang/String;");
    add_field(add_field(file, ACC_STATIC, "count", "I"), ACC_STATIC, "table", "[I");
    const Class *class = define(boot_cld, file);
    cr_assert_eq(gc_shapes[class->id].kind, SHAPE_MIRROR);
    cr_assert_eq(field_of(class, "vm_area")->offset, AREA_OFFSET);
    cr_assert_eq(field_of(class, "vm_size")->offset, MIRROR_SIZE_OFFSET);
    cr_assert_eq(field_of(class, "vm_ref_count")->offset, MIRROR_REF_COUNT_OFFSET);
    cr_assert_eq(field_of(class, "table")->offset, MIRROR_BYTES);
    cr_assert_null(class_find_field(class, symbol_of("vm_size"), symbol_of("I")));
    cr_assert_eq(gc_shapes[define_plain(boot_cld, "L", "java/lang/ClassLoader")->id].kind, SHAPE_LOADER);
}

Test(linking, subtypes_beyond_the_display_and_among_arrays) {
    Class *chain[2 * DISPLAY_SIZE] = {object_type};
    for (int i = 1; i < 2 * DISPLAY_SIZE; i++)
        chain[i] = define_plain(boot_cld, (char[]){(char)('A' + i), 0}, chain[i - 1]->name->text);
    for (int i = 0; i < 2 * DISPLAY_SIZE; i++)
        for (int j = 0; j < 2 * DISPLAY_SIZE; j++) {
            cr_assert_eq(class_is_subtype(chain[i], chain[j]), i >= j);
            cr_assert_eq(class_is_subtype(array_of(chain[i]), array_of(chain[j])), i >= j);
            cr_assert_eq(class_is_subtype(array_of(chain[i]), chain[j]), j == 0);
        }
    Class *ints = array_of(class_new_primitive(TYPE_INT)), *cloneable = find_class(boot_cld, "java/lang/Cloneable");
    cr_assert(!class_is_subtype(ints, array_of(object_type)) &&
              class_is_subtype(array_of(ints), array_of(object_type)));
    cr_assert(class_is_subtype(array_of(ints), array_of(cloneable)));
}

Test(linking, a_package_private_method_is_overridden_only_from_its_package_or_through_another) {
    Class *base = with_f(public_class("p/Base", OBJECT), 0);
    Class *foreign = with_f(public_class("q/Foreign", "p/Base"), ACC_PUBLIC);
    Class *back = with_f(public_class("p/Back", "q/Foreign"), ACC_PUBLIC);
    Class *beyond = with_f(public_class("r/Beyond", "p/Back"), ACC_PUBLIC);
    cr_assert_eq(selected(foreign, base), base);
    cr_assert_eq(selected(back, base), back);
    cr_assert_eq(selected(back, foreign), back);
    cr_assert_eq(selected(beyond, base), beyond);

    Class *narrowed = with_f(public_class("s/Narrowed", "q/Foreign"), 0);
    Class *outsider = with_f(public_class("t/Outsider", "s/Narrowed"), ACC_PUBLIC);
    cr_assert_eq(selected(outsider, foreign), outsider);
    cr_assert_eq(selected(outsider, narrowed), narrowed);
}

Test(linking, default_methods) {
    Class *top = with_f(new_interface_file("Top"), ACC_PUBLIC);
    Class *below = with_f(add_interface(new_interface_file("Below"), "Top"), ACC_PUBLIC);
    with_f(add_interface(new_interface_file("Undone"), "Top"), ACC_PUBLIC | ACC_ABSTRACT);
    with_f(new_interface_file("Rival"), ACC_PUBLIC);
    Class *base = define(boot_cld, add_interface(public_class("Base", OBJECT), "Top"));
    cr_assert_eq(selected(base, top), top);
    cr_assert_eq(selected(define(boot_cld, add_interface(public_class("A", "Base"), "Below")), top), below);
    ASSERT_FAILS(selected(define(boot_cld, add_interface(public_class("B", "Base"), "Undone")), top),
                 LOAD_ABSTRACT_METHOD, "Receiver class B");
    ASSERT_FAILS(selected(define(boot_cld, add_interface(public_class("C", "Base"), "Rival")), top),
                 LOAD_INCOMPATIBLE_CHANGE, "Conflicting default");
    ASSERT_FAILS(selected(with_f(public_class("D", "Base"), 0), top), LOAD_ILLEGAL_ACCESS, "D.f()");
    ASSERT_FAILS(selected(object_type, top), LOAD_INCOMPATIBLE_CHANGE, "does not implement");
    Class *settled = with_f(public_class("E", "C"), ACC_PUBLIC);
    cr_assert_eq(selected(define(boot_cld, add_interface(public_class("F", "E"), "Below")), top), settled);
    cr_assert_eq(selected(with_f(public_class("G", "Base"), ACC_PRIVATE), top), top);
}

Test(linking, supertypes_must_allow_it) {
    define(boot_cld, new_class_file(ACC_PUBLIC | ACC_FINAL, "Final", OBJECT));
    define(boot_cld, new_class_file(0, "p/Shy", OBJECT));
    ClassFile *sealed = public_class("Sealed", OBJECT);
    uint16_t heir = add_class_constant(sealed, "Heir");
    define(boot_cld, add_attribute(sealed, "PermittedSubclasses", BYTES(U2(1), U2(heir))));
    cr_assert(define_plain(boot_cld, "Heir", "Sealed"));
    ASSERT_FAILS(define_plain(boot_cld, "A", "Sealed"), LOAD_INCOMPATIBLE_CHANGE, "sealed class Sealed");
    ASSERT_FAILS(define_plain(boot_cld, "A", "Final"), LOAD_INCOMPATIBLE_CHANGE, "final class Final");
    ASSERT_FAILS(define_plain(boot_cld, "A", "java/lang/Cloneable"), LOAD_INCOMPATIBLE_CHANGE, "as super class");
    ASSERT_FAILS(define_plain(new_loader(0, boot_cld), "p/A", "p/Shy"), LOAD_ILLEGAL_ACCESS, "its superclass p.Shy");
    ASSERT_FAILS(define(boot_cld, add_interface(public_class("A", OBJECT), "Heir")), LOAD_INCOMPATIBLE_CHANGE,
                 "not an interface");
    ASSERT_FAILS(define(boot_cld, add_method(public_class("A", OBJECT), 0, "notify", "()V")), LOAD_INCOMPATIBLE_CHANGE,
                 "overrides final");
    ASSERT_FAILS(define_plain(boot_cld, "Heir", OBJECT), LOAD_LINKAGE, "duplicate class definition for Heir");
}

static Module *define_module(Cld *loader, const char *name) {
    return module_define(loader, &(ModuleFacts){.name = name, .packages = &name, .package_count = 1}, &last_error);
}

Test(linking, a_module_must_read_what_is_exported_to_it) {
    Cld *loader = new_loader(0, boot_cld);
    Module *user = define_module(loader, "user"), *library = define_module(loader, "library");
    ASSERT_FAILS(define_module(loader, "user"), LOAD_ILLEGAL_STATE, "already defined");
    Class *from = define_plain(loader, "user/A", OBJECT), *to = define_plain(loader, "library/B", OBJECT);
    ASSERT_FAILS(access_check_class(from, to, &last_error), LOAD_ILLEGAL_ACCESS,
                 "module user does not read module library");
    module_add_reads(user, library);
    ASSERT_FAILS(access_check_class(from, to, &last_error), LOAD_ILLEGAL_ACCESS,
                 "does not export library to module user");
    package_export(to->package, user);
    cr_assert(access_check_class(from, array_of(to), NULL));
    cr_assert(!access_check_class(define_plain(loader, "Unnamed", OBJECT), to, NULL));
}

Test(linking, a_protected_member_is_reached_only_along_ones_own_line) {
    Class *base = with_f(public_class("p/Base", OBJECT), ACC_PROTECTED);
    Class *one = define_plain(boot_cld, "q/One", "p/Base"), *other = define_plain(boot_cld, "q/Other", "p/Base");
    const Method *method = method_of(base, "f");
    cr_assert(access_check_method(one, base, method, false, NULL) &&
              access_check_method(one, one, method, false, NULL));
    ASSERT_FAILS(access_check_method(one, other, method, false, &last_error), LOAD_ILLEGAL_ACCESS,
                 "protected method 'void p.Base.f()'");
}

static Method *only_target(Class *type) {
    LOCKED_SCOPE(&hierarchy_lock);
    return hierarchy_only_target_locked(type, method_of(type, "f"));
}

static Class *only_subtype(Class *type) {
    LOCKED_SCOPE(&hierarchy_lock);
    return hierarchy_only_concrete_subtype_locked(type);
}

Test(linking, hazard_32_the_hierarchy_forgets_dead_subtypes) {
    Class *interface = with_f(new_interface_file("I"), ACC_PUBLIC | ACC_ABSTRACT);
    cr_assert_null(only_target(interface));
    Class *first = with_f(add_interface(public_class("First", OBJECT), "I"), ACC_PUBLIC);
    cr_assert_eq(only_subtype(interface), first);
    Cld *loader = new_loader(0, boot_cld);
    define_plain(loader, "Heir", "First");
    cr_assert_null(only_subtype(interface));
    cr_assert_eq(only_target(interface), method_of(first, "f"));
    Class *rival = define(loader, add_method(public_class("Rival", "First"), ACC_PUBLIC, "f", "()V"));
    cr_assert_null(only_target(interface));
    cr_assert(hierarchy_breaks_only_target(rival, interface, method_of(interface, "f"), method_of(first, "f")));

    set_root(0, NULL_REF);
    gc_run_until(HOLD_BEFORE_UNLOADING);
    cr_assert_eq(only_subtype(interface), first);
    gc_finish_cycle();
    cr_assert_null(first->subtypes);
    cr_assert_eq(only_target(interface), method_of(first, "f"));
}

static struct {
    Class *class;
    pthread_t thread;
    AtomicByte must_wait, has_ended, has_won;
} rival;

static void *publish_rival(void *unused) {
    if (lock_try_acquire(&naming_lock))
        lock_release(&naming_lock);
    else
        byte_store(&rival.must_wait, true);
    byte_store(&rival.has_won, class_publish(rival.class, NULL));
    byte_store_release(&rival.has_ended, true);
    return NULL;
}

// The rival may overtake, unless it has to wait.
static void start_rival(Class *added) {
    class_added_hook = NULL;
    pthread_create(&rival.thread, NULL, publish_rival, NULL);
    while (!byte_load(&rival.must_wait) && !byte_load_acquire(&rival.has_ended)) usleep(100);
}

Test(linking, a_rival_for_the_name_of_a_class_that_is_being_published_loses_and_leaves_nothing) {
    uint64_t loaded_before = class_statistics().classes_loaded;
    ClassSource source = {.bytes = class_file_bytes(public_class("Raced", OBJECT))};
    rival.class = class_parse(boot_cld, &source, NULL);
    cr_assert(class_derive(rival.class, object_type, NULL, NULL));
    class_added_hook = start_rival;
    Class *winner = define_plain(boot_cld, "Raced", OBJECT);
    pthread_join(rival.thread, NULL);
    cr_assert(!byte_load(&rival.has_won));
    class_discard(rival.class);
    cr_assert(winner && find_class(boot_cld, "Raced") == winner);
    cr_assert_eq(class_statistics().classes_loaded, loaded_before + 1);
}
