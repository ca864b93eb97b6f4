// Making Java objects, and reading and writing their fields from C.
//
// Invariant: a function that allocates reaches a safepoint, and returns null with an exception pending if it fails. The
// caller keeps the class alive.
#pragma once

#include "classloading/class.h"
#include "gc/allocation.h"
#include "vm/runtime/objects/handle.h"

// A loader can be made only by object_new(), which notes its origin.
static inline bool class_is_loader(const Class *class) { return gc_shapes[class->id].kind == SHAPE_LOADER; }

// Of an initialized, concrete class. No constructor runs.
Ref object_new(JavaThread *thread, Class *class);
// For the constructor of Object: only an object that gets that far is finalized (JLS 12.6.1). Returns the object.
Ref object_register_finalizer(JavaThread *thread, Ref object);
Ref array_new(JavaThread *thread, Class *array_class, int32_t length);
Ref array_new_of(JavaThread *thread, Class *component, int32_t length);
Ref primitive_array_new(JavaThread *thread, BasicType type, int32_t length);
Ref byte_array_from(JavaThread *thread, const void *bytes, size_t length);
Ref array_new_multi(JavaThread *thread, Class *array_class, const int32_t *lengths, unsigned dimensions);

Ref object_clone(JavaThread *thread, Handle object); // Object.clone(), with its exception.
// System.arraycopy(). Reaches a safepoint only to throw, or between the pieces of a long copy.
void array_copy(JavaThread *thread, Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length);
// The usual case of that. False, with nothing done, if the copy is long, might throw, or must check each element.
bool array_try_short_copy(Ref from, int32_t from_index, Ref to, int32_t to_index, int32_t length);
// Copies elements of a primitive array from or to native memory. Reaches a safepoint.
typedef enum { INTO_ARRAY, OUT_OF_ARRAY } Direction;
void array_transfer(JavaThread *thread, Ref array, size_t index, size_t count, void *native, Direction direction);
bool byte_arrays_are_equal(JavaThread *thread, Ref one, Ref other); // Of one length. Reaches a safepoint.
int32_t object_identity_hash(JavaThread *thread, Ref object);

Ref box_new(JavaThread *thread, BasicType type, Value value); // A reference is returned as it is.
BasicType box_read(Ref box, Value *value);                    // TYPE_VOID if it is no box.

static inline Ref get_ref(Ref object, size_t offset) { return gc_load(ref_slot(object, offset)); }
static inline void set_ref(Ref object, size_t offset, Ref value) { gc_store(ref_slot(object, offset), value); }
static inline unsigned array_element_shift(Ref array) { return gc_shapes[object_class_id(array)].element_shift; }
static inline Ref array_get(Ref array, size_t index) { return gc_load(array_slot(array, index)); }
static inline void array_set(Ref array, size_t index, Ref value) { gc_store(array_slot(array, index), value); }
// Reference.referent is weak by every route. A finalizer must still get the object that only it reaches.
static inline Ref get_referent(Ref reference) {
    bool is_final = gc_shapes[object_class_id(reference)].kind >= SHAPE_FINAL_REFERENCE;
    return gc_load_weak(ref_slot(reference, REFERENT_OFFSET), is_final ? WEAK_PHANTOM_KEEP_ALIVE : WEAK_KEEP_ALIVE);
}
// A primitive field as an lvalue: FIELD(int32_t, throwable, known.Throwable_depth) = depth;
#define FIELD(Type, object, offset) (*(Type *)ref_data(object, offset))

// A field or an element of any type, at an address from ref_data(). Storing narrows; booleans keep their low bit.
Value value_load(void *address, BasicType type);
void value_store(void *address, BasicType type, Value value);
