// From bytes to a class, in steps, because loading the supertypes and making the mirror need Java.
//
//     class_parse, (load the supertypes), class_derive, (make the mirror), class_publish
//
// Invariant: until it is published a class is known to its definer alone, who keeps the CLD alive, and who calls
// class_discard() if a later step fails. No function here reaches a safepoint.
#pragma once

#include "classloading/class.h"
#include "classloading/parts/error.h"

typedef struct {
    Bytes bytes;           // The class keeps no pointer into them, unless `bytes_are_permanent`.
    Symbol *expected_name; // Or NULL. A hidden class takes its name from this, if it is given.
    bool bytes_are_permanent;
    bool is_hidden;
    bool is_trusted;    // Skip the costlier format checks, and verification.
    bool is_privileged; // Honour the VM's annotations.
    bool allows_preview;
    uint16_t newest_version; // The major version of the newest class files that are understood. 0: Java 17's.
} ClassSource;

Class *class_parse(Cld *cld, const ClassSource *source, LoadError *error);

// Checks the supertypes (JVMS 5.3.5: kind, finality, sealing, access), lays out the fields, builds the tables and
// takes a class id. `mirror_bytes` is right once Class has been derived: see class_place_statics().
MUST_USE bool class_derive(Class *class, Class *super, Class **interfaces, LoadError *error);
// Gives the static fields their offsets, after the fields of a plain mirror of this size: references first.
void class_place_statics(Class *class, uint32_t plain_mirror_bytes);

// Makes the class one of its CLD's, puts it into the hierarchy and, unless it is hidden, into the dictionary. Fails on
// a duplicate name or a broken loader constraint. classloading_host_class_added() runs before anyone can find it.
MUST_USE bool class_publish(Class *class, LoadError *error);
void class_discard(Class *class); // Drops its mirror too.

// Makes a class of arrays, ready for its mirror. The first primitives and arrays need Object, Cloneable and
// Serializable, and Object[] comes before any other array of references.
Class *class_new_array(Class *component, LoadError *error);
// Returns the class that won the race to be component->array_class, having discarded this one if it lost.
Class *class_publish_array(Class *array);
Class *class_new_primitive(BasicType type);

// The part of linking that needs no Java: the loader constraints between each method and those it overrides.
MUST_USE bool class_check_override_constraints(Class *class, LoadError *error);

// For classloading/ itself.
Class *class_new(Cld *cld, ClassKind kind);
static inline void *class_allocate(Class *class, size_t size_bytes) {
    return metadata_allocate(&class->unpublished, size_bytes);
}
#define CLASS_NEW_ARRAY(class, Type, count) ((Type *)class_allocate(class, sizeof(Type) * (size_t)(count)))
void class_release(Class *class); // Gives back its id and its symbols.
MUST_USE bool class_register(Class *class, Shape shape, LoadError *error);
bool class_is_array_interface(const Class *class); // Cloneable or Serializable.
MUST_USE bool class_check_supertypes(const Class *class, LoadError *error);
// In older class files any method may write its class's final fields.
enum { FIRST_VERSION_WITH_STRICT_FINALS = 53 };
void class_find_reassigned_finals(Class *class);
Shape class_lay_out(Class *class);
MUST_USE bool class_build_method_tables(Class *class, LoadError *error);
