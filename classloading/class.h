// Classes, interfaces, array classes and the primitive types.
//
// Invariant: a Class lives in its CLD's arena, so a pointer to one is good for as long as something keeps that CLD
// alive: an instance, the mirror, the loader, a frame, or a class that has resolved it. An array class belongs to the
// CLD of its element.
#pragma once

#include "classloading/metadata.h"
#include "classloading/parts/constant_pool.h"
#include "classloading/parts/member.h"
#include "gc/object.h"

typedef struct Cld Cld;
typedef struct Package Package;

typedef enum { CLASS_INSTANCE, CLASS_ARRAY, CLASS_PRIMITIVE } ClassKind;
typedef enum { CLASS_LOADED, CLASS_LINKED, CLASS_INITIALIZING, CLASS_INITIALIZED, CLASS_ERRONEOUS } ClassState;

// One for each interface that a class implements, directly or not.
typedef struct {
    Class *interface;
    Method **methods; // By Method.table_index. NULL where selection fails: class_select_method() says why.
} ItableRow;

enum { DISPLAY_SIZE = 8 };

enum { ITABLE_BUCKETS = 32 };

struct Class {
    ClassId id;
    AtomicByte state;   // A ClassState. Array classes and primitives are born initialized.
    uint8_t kind;       // A ClassKind.
    uint8_t basic_type; // What a value of this type is: TYPE_REFERENCE unless it is a primitive.
    uint8_t depth;      // Its place in the display of each subtype; DISPLAY_SIZE if it has none, as an interface.
    ClassId display[DISPLAY_SIZE]; // Its supertypes by depth, itself included; NO_CLASS_ID beyond.
    Method **vtable;               // By Method.table_index. NULL where selection fails.
    ItableRow *itable, *itable_end;
    uint8_t itable_skips[ITABLE_BUCKETS]; // So many rows come before any interface whose id falls in the bucket.
    uint32_t vtable_length, itable_length;
    uint32_t instance_bytes; // With the header, aligned.
    uint32_t mirror_bytes, static_ref_count;
    Slot *mirror; // In the CLD's handles.
    Cld *cld;
    Class *super;              // Object for interfaces and arrays.
    Class *component;          // Arrays.
    AtomicPointer array_class; // Made on demand.

    Symbol *name;     // "java/lang/String", "[I" or "int". A hidden class's ends in "+0x" and 16 digits.
    Package *package; // Of the element, for an array; java/lang for a primitive.
    uint16_t access, major_version;
    uint16_t this_index, super_index; // In the pool. Object's super_index is 0.
    uint16_t interface_count, field_count, method_count;
    const uint16_t *interface_indexes;
    Class **interfaces;
    Field *fields; // In the order of the class file, then the injected ones.
    Method *methods;
    ConstantPool pool;
    Attributes attributes;
    bool is_hidden, is_record;
    bool is_trusted;    // Needs no verification: a boot class or a reflection accessor.
    bool is_accessor;   // Extends MagicAccessorImpl, and passes every access check.
    bool has_finalizer; // It or a superclass has a finalize() that is not empty.
    bool is_cloneable;
    bool narrows_access;      // It or a superclass overrides a public method without `public`.
    bool has_default_methods; // Declares some instance method with a body. Interfaces only.

    // For classloading/ itself.
    Method **vtable_declarations;                   // The vtable with its abstract methods.
    uint32_t field_holes[3];                        // Where an instance has 1, 2 and 4 bytes to spare, or 0.
    uint16_t itable_row_length;                     // Of an interface.
    struct SubtypeLink *subtypes, *supertype_links; // See hierarchy.c.
    Class *next_in_cld;
    Metadata unpublished; // All of the class, until it is published and joins the CLD's.

    // Set by later folders.
    AtomicPointer verification; // Its outcome, kept as that of a resolution is.
    AtomicPointer nest_host;
    AtomicU32 modifiers; // Zero, or what Class.getModifiers() has said, with bit 16 set.
    AtomicPointer initializing_thread;
    Slot *initialization_error;
    struct Versions *versions; // See versions.h.
    Class *original;           // NULL unless this is a later version of that class.
};

EXTERN Class **classes_by_id; // Never moves, and lies below 2 GiB. NULL where the id is free.

static inline Class *object_class(Ref object) { return classes_by_id[object_class_id(object)]; }
static inline Ref class_mirror(const Class *class) { return gc_load(class->mirror); }
static inline Class *class_original(const Class *source) { return source->original ?: (Class *)source; }
static inline bool class_is_interface(const Class *class) { return class->access & ACC_INTERFACE; }
static inline bool class_is_array(const Class *class) { return class->kind == CLASS_ARRAY; }
static inline bool class_is_primitive(const Class *class) { return class->kind == CLASS_PRIMITIVE; }
static inline bool class_is_initialized(const Class *class) {
    return byte_load_acquire(&class->state) == CLASS_INITIALIZED;
}

bool class_is_subtype_slow(const Class *class, const Class *of);
// The test of `instanceof`.
static inline bool class_is_subtype(const Class *class, const Class *of) {
    return LIKELY(of->depth < DISPLAY_SIZE) ? class->display[of->depth] == of->id : class_is_subtype_slow(class, of);
}

static inline const char *class_kind_name(const Class *class) {
    return class_is_interface(class) ? "interface" : class->access & ACC_ABSTRACT ? "abstract class" : "class";
}
// Appends the name as Class.getName() gives it.
void class_print_name(Text *text, const Class *class);
// The same in one of a few buffers that the thread reuses in turn, for the arguments of a message.
const char *class_java_name(const Class *class);

// The body of a named attribute of a class or of one of its members.
Bytes class_find_attribute(const Class *class, Attributes attributes, const char *name);
// For an attribute that may repeat.
typedef struct {
    const uint8_t *next;
    unsigned remaining;
} AttributeCursor;
AttributeCursor first_attribute(Attributes attributes);
Bytes next_attribute_named(const Class *class, AttributeCursor *cursor, const char *name);
Symbol *class_source_file(const Class *class); // NULL if unknown.
// Whether an attribute that is a list of classes, such as NestMembers, has one of this name.
bool class_list_has(const Class *class, Bytes list, const Symbol *name);
// The class itself, unless it is an array.
const Class *class_element(const Class *class);
// The row of an interface that the class implements; else NULL.
static inline const ItableRow *class_itable_row(const Class *class, const Class *interface) {
    for (uint32_t i = class->itable_skips[interface->id % ITABLE_BUCKETS]; i < class->itable_length; i++)
        if (class->itable[i].interface == interface) return &class->itable[i];
    return NULL;
}
