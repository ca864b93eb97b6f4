// The layout of objects, and the shapes by which the collector reads them.
//
// Invariant: an object starts with an 8-byte header: a 32-bit status, then a class id that indexes gc_shapes. Only a
// from-space object, which no Ref names, has anything else there. The status changes only by an atomic operation.
#pragma once

#include "gc/access.h"

typedef uint32_t ClassId;
enum { NO_CLASS_ID = 0, MAX_CLASS_IDS = 1 << 22 };

enum {
    OBJECT_ALIGNMENT = 8,
    STATUS_OFFSET = 0,
    CLASS_ID_OFFSET = 4,
    HEADER_BYTES = 8,
    ARRAY_LENGTH_OFFSET = 8,
    ARRAY_DATA_OFFSET = 16,

    AREA_OFFSET = 8,              // In loaders and mirrors: the HandleArea that reaching one claims, or NULL.
    MIRROR_SIZE_OFFSET = 16,      // 32 bits: the size of this mirror, with its statics.
    MIRROR_REF_COUNT_OFFSET = 20, // 32 bits: how many static slots follow the shape's size_bytes.

    REFERENT_OFFSET = 8, // The fields of a Reference. The third, its queue, is at 12.
    REFERENCE_NEXT_OFFSET = 16,
    REFERENCE_DISCOVERED_OFFSET = 20,
    SOFT_TIMESTAMP_OFFSET = 24, // 64 bits, in milliseconds.
};

enum {
    STATUS_LOCKED = 1,     // Some thread holds the object's lock.
    STATUS_MONITOR = 2,    // Threads may be queued on it.
    STATUS_STAYS = 4,      // The collector could not copy it.
    STATUS_HASH_SHIFT = 3, // The identity hash; zero until it is asked for.
};

typedef enum {
    SHAPE_PLAIN,
    SHAPE_DATA_ARRAY,
    SHAPE_REF_ARRAY,
    SHAPE_LOADER,
    SHAPE_MIRROR,
    SHAPE_SOFT_REFERENCE,
    SHAPE_WEAK_REFERENCE,
    SHAPE_FINAL_REFERENCE,
    SHAPE_PHANTOM_REFERENCE,
} ShapeKind;

typedef struct HandleArea HandleArea;

// Adjacent reference fields.
typedef struct {
    uint32_t offset, count;
} SlotRun;

typedef struct {
    uint8_t kind;          // A ShapeKind.
    uint8_t element_shift; // Arrays: log2 of an element's size.
    uint16_t run_count;
    uint32_t size_bytes; // Instances: with the header, aligned.
    uint64_t slot_bits;  // Filled in by shape_register(): bit n is the slot at offset 4n, if all are that near.
    const SlotRun *runs; // Every reference field, a Reference's too. Owned by the class.
    HandleArea *area;    // Claimed when an instance is reached. NULL if the class never unloads.
} Shape;

EXTERN Shape *gc_shapes;

ClassId shape_register(Shape shape); // NO_CLASS_ID if all ids are in use.
void shape_release(ClassId id);      // At Purge: the id may be given out again at once.

static inline ClassId object_class_id(Ref object) { return *(ClassId *)ref_data(object, CLASS_ID_OFFSET); }
static inline AtomicU32 *object_status(Ref object) { return ref_data(object, STATUS_OFFSET); }
static inline int32_t array_length(Ref array) { return *(int32_t *)ref_data(array, ARRAY_LENGTH_OFFSET); }
static inline void *array_data(Ref array) { return ref_data(array, ARRAY_DATA_OFFSET); }
static inline Slot *array_slot(Ref array, size_t index) {
    return ref_slot(array, ARRAY_DATA_OFFSET + index * SLOT_BYTES);
}
static inline size_t array_size_bytes(unsigned element_shift, size_t length) {
    return align_up(ARRAY_DATA_OFFSET + (length << element_shift), OBJECT_ALIGNMENT);
}
size_t object_size_bytes(Ref object);
