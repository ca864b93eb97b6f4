#include "gc/object.h"

#include "gc/heap/tracing.h"
#include "support/lock.h"
#include "support/vector.h"

READ_MOSTLY Shape *gc_shapes;

static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static ClassId next_unused_id = NO_CLASS_ID + 1;
static VECTOR(ClassId) released_ids;

// Zero if a field lies too far in.
static uint64_t slot_bits_of(const Shape *shape) {
    uint64_t bits = 0;
    for (size_t i = 0; i < shape->run_count; i++) {
        size_t first = shape->runs[i].offset / SLOT_BYTES;
        if (first + shape->runs[i].count > 64) return 0;
        for (size_t bit = first; bit < first + shape->runs[i].count; bit++) bits |= (uint64_t)1 << bit;
    }
    return bits;
}

ClassId shape_register(Shape shape) {
    shape.slot_bits = slot_bits_of(&shape);
    LOCKED_SCOPE(&lock);
    if (!gc_shapes) gc_shapes = memory_try_reserve(MAX_CLASS_IDS * sizeof(Shape));
    if (!gc_shapes || (!released_ids.count && next_unused_id == MAX_CLASS_IDS)) return NO_CLASS_ID;
    ClassId id = released_ids.count ? VECTOR_POP(&released_ids) : next_unused_id++;
    gc_shapes[id] = shape;
    return id;
}

void shape_release(ClassId id) {
    LOCKED_SCOPE(&lock);
    gc_shapes[id] = (Shape){0};
    VECTOR_PUSH(&released_ids, id);
}

size_t object_size_bytes(Ref object) { return shaped_size_bytes(ref_address(object), shape_of(ref_address(object))); }
