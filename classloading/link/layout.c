// Where fields go.
//
// Invariant: a field is aligned to its size. Space is taken eight bytes at a time and halved as in a buddy allocator,
// so there is at most one hole of each smaller size, and a subclass fills the holes that its superclass left.
#include "classloading/cld.h"
#include "classloading/link/definition.h"

enum { WORD_SHIFT = 3 };

typedef struct {
    uint32_t end;
    uint32_t holes[WORD_SHIFT]; // By the log2 of their size; 0 where there is none.
} Space;

static uint32_t take_space(Space *space, unsigned size_shift) {
    if (size_shift == WORD_SHIFT) return (space->end += 1 << WORD_SHIFT) - (1 << WORD_SHIFT);
    uint32_t offset = space->holes[size_shift];
    if (offset) {
        space->holes[size_shift] = 0;
        return offset;
    }
    offset = take_space(space, size_shift + 1);
    space->holes[size_shift] = offset + (1 << size_shift);
    return offset;
}

// In the order in which they are placed.
typedef enum { INJECTED_PRIMITIVES, REFERENCES, OTHER_PRIMITIVES } FieldGroup;

static FieldGroup group_of(const Field *field) {
    if (field->type == TYPE_REFERENCE) return REFERENCES;
    return field->traits & TRAIT_INJECTED ? INJECTED_PRIMITIVES : OTHER_PRIMITIVES;
}

// Returns how many there are.
static uint32_t place_group(Class *class, Space *space, FieldGroup group, bool is_static) {
    uint32_t count = 0;
    for (unsigned i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if (field_is_static(field) != is_static || group_of(field) != group) continue;
        field->offset = take_space(space, type_size_shift(field->type));
        count++;
    }
    return count;
}

void class_place_statics(Class *class, uint32_t plain_mirror_bytes) {
    Space space = {.end = plain_mirror_bytes};
    class->static_ref_count = place_group(class, &space, REFERENCES, true);
    place_group(class, &space, OTHER_PRIMITIVES, true);
    class->mirror_bytes = space.end;
}

// The class's references are in a hole, at the end, or both: two more runs at most.
static void add_runs(Class *class, Shape *shape) {
    SlotRun *runs = CLASS_NEW_ARRAY(class, SlotRun, shape->run_count + 2);
    unsigned count = shape->run_count;
    for (unsigned i = 0; i < count; i++) runs[i] = shape->runs[i];
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field_is_static(field) || field->type != TYPE_REFERENCE) continue;
        if (!count || runs[count - 1].offset + runs[count - 1].count * SLOT_BYTES != field->offset)
            runs[count++] = (SlotRun){.offset = field->offset};
        runs[count - 1].count++;
    }
    shape->runs = runs;
    shape->run_count = count;
}

static ShapeKind kind_of(const Class *class, ShapeKind inherited) {
    static const struct {
        const char *name;
        ShapeKind kind;
    } special_classes[] = {
        {"java/lang/Class", SHAPE_MIRROR},
        {"java/lang/ClassLoader", SHAPE_LOADER},
        {"java/lang/ref/SoftReference", SHAPE_SOFT_REFERENCE},
        {"java/lang/ref/WeakReference", SHAPE_WEAK_REFERENCE},
        {"java/lang/ref/FinalReference", SHAPE_FINAL_REFERENCE},
        {"java/lang/ref/PhantomReference", SHAPE_PHANTOM_REFERENCE},
    };
    for (size_t i = 0; i < COUNT_OF(special_classes); i++)
        if (class_is_boot_class(class, special_classes[i].name)) return special_classes[i].kind;
    return inherited;
}

Shape class_lay_out(Class *class) {
    const Class *super = class->super;
    Space space = {.end = super ? super->instance_bytes : HEADER_BYTES};
    if (super) memcpy(space.holes, super->field_holes, sizeof space.holes);
    place_group(class, &space, INJECTED_PRIMITIVES, false);
    uint32_t reference_count = place_group(class, &space, REFERENCES, false);
    place_group(class, &space, OTHER_PRIMITIVES, false);
    memcpy(class->field_holes, space.holes, sizeof space.holes);

    Shape inherited = super ? gc_shapes[super->id] : (Shape){0};
    Shape shape = {.kind = kind_of(class, inherited.kind), .runs = inherited.runs, .run_count = inherited.run_count};
    shape.size_bytes = class->instance_bytes = space.end;
    if (reference_count) add_runs(class, &shape);
    return shape;
}
