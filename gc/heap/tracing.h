// Reading an object by its shape: its size and its slots. Inlining turns a constant visitor into a direct call.
//
// Invariant: the object is live, so its class id still names its shape.
#pragma once

#include "gc/heap/forwarding.h"

typedef void SlotVisitor(Slot *slot, void *context);

static inline const Shape *shape_of(uintptr_t object) { return &gc_shapes[*(ClassId *)(object + CLASS_ID_OFFSET)]; }
static inline uint32_t field_u32(uintptr_t object, size_t offset) { return *(uint32_t *)(object + offset); }
static inline bool shape_is_reference(const Shape *shape) { return shape->kind >= SHAPE_SOFT_REFERENCE; }

// The area that a loader or a mirror names, or NULL.
static inline HandleArea *area_named_by(uintptr_t object, const Shape *shape) {
    if (shape->kind != SHAPE_LOADER && shape->kind != SHAPE_MIRROR) return NULL;
    return pointer_load_acquire((AtomicPointer *)(object + AREA_OFFSET));
}

ALWAYS_INLINE size_t shaped_size_bytes(uintptr_t object, const Shape *shape) {
    if (shape->kind == SHAPE_DATA_ARRAY || shape->kind == SHAPE_REF_ARRAY)
        return array_size_bytes(shape->element_shift, field_u32(object, ARRAY_LENGTH_OFFSET));
    return shape->kind == SHAPE_MIRROR ? field_u32(object, MIRROR_SIZE_OFFSET) : shape->size_bytes;
}

ALWAYS_INLINE void each_slot_of_run(Slot *first, size_t count, SlotVisitor *visit, void *context) {
    for (size_t i = 0; i < count; i++) visit(slot_plus(first, i), context);
}

// The fields that every instance of the shape has.
ALWAYS_INLINE void each_field(uintptr_t object, const Shape *shape, SlotVisitor *visit, void *context) {
    uint64_t bits = shape->slot_bits;
    if (LIKELY(bits)) {
        for (; bits; bits &= bits - 1) visit(slot_at(object, (size_t)__builtin_ctzl(bits) * SLOT_BYTES), context);
        return;
    }
    for (size_t i = 0; i < shape->run_count; i++)
        each_slot_of_run(slot_at(object, shape->runs[i].offset), shape->runs[i].count, visit, context);
}

// Fields, statics and elements. A referent is among them.
ALWAYS_INLINE void each_slot(uintptr_t object, const Shape *shape, SlotVisitor *visit, void *context) {
    if (shape->kind == SHAPE_REF_ARRAY) {
        each_slot_of_run(slot_at(object, ARRAY_DATA_OFFSET), field_u32(object, ARRAY_LENGTH_OFFSET), visit, context);
        return;
    }
    each_field(object, shape, visit, context);
    if (shape->kind == SHAPE_MIRROR)
        each_slot_of_run(slot_at(object, shape->size_bytes), field_u32(object, MIRROR_REF_COUNT_OFFSET), visit,
                         context);
}
