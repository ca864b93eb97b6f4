// Finds each index of a constant in a version's annotations (JVMS 4.7.16 to 4.7.22), and points it into the pool of the
// class itself. Nothing has checked these attributes, so a walk ends quietly where one is malformed.
#include "vm/tools/agents/version.h"

enum { MAX_NESTING = 256 };

typedef struct {
    const Change *change;
    bool writes; // If not, it only counts.
    size_t missing_count;
    Table indexes; // Those of the class's pool, by their constants. Filled on first need.
    uint8_t *at, *end;
} Walk;

static unsigned take(Walk *walk, size_t size_bytes) {
    bool is_there = size_bytes <= (size_t)(walk->end - walk->at);
    uint8_t *start = walk->at;
    walk->at = is_there ? start + size_bytes : walk->end;
    return !is_there || !size_bytes ? 0 : size_bytes == 1 ? *start : read_u2(start);
}

static bool is_equal(const ConstantPool *pool, unsigned index, const ConstantPool *other, unsigned other_index) {
    if (constant_tag(pool, index) != other->tags[other_index]) return false;
    return pool->tags[index] == CONSTANT_UTF8
               ? bytes_equal(constant_bytes(pool, index), constant_bytes(other, other_index))
               : pool->constants[index].bits == other->constants[other_index].bits;
}

static bool is_usable(const ConstantPool *pool, unsigned index) {
    return constant_tag(pool, index) && constant_tag(pool, index) <= CONSTANT_DOUBLE;
}

static uint32_t hash_of(const ConstantPool *pool, unsigned index) {
    if (pool->tags[index] != CONSTANT_UTF8) return hash_bytes(&pool->constants[index].bits, sizeof(Constant));
    Bytes text = constant_bytes(pool, index);
    return hash_bytes(text.start, text.length);
}

static void note_index(Walk *walk, uintptr_t index) {
    table_add(&walk->indexes, hash_of(&walk->change->class->pool, index), (void *)index);
}

typedef struct {
    const ConstantPool *pool, *from;
    unsigned index; // In `from`.
} Wanted;

static bool is_wanted(const void *entry, const void *key) {
    const Wanted *wanted = key;
    return is_equal(wanted->pool, (uintptr_t)entry, wanted->from, wanted->index);
}

// Most agents leave the old constants where they were.
static unsigned find_equal(Walk *walk, const ConstantPool *from, unsigned index) {
    const ConstantPool *pool = &walk->change->class->pool;
    if (is_equal(pool, index, from, index)) return index;
    if (!walk->indexes.count)
        for (unsigned i = 1; i < pool->count; i++)
            if (is_usable(pool, i)) note_index(walk, i);
    return (uintptr_t)table_find(&walk->indexes, hash_of(from, index), is_wanted, &(Wanted){pool, from, index});
}

// The collector's threads may be reading the old arrays, which stay in the arena.
static unsigned add_constant(Class *class, const ConstantPool *from, unsigned index) {
    ConstantPool *pool = &class->pool;
    if (pool->count + 1U >= class->versions->pool_capacity) { // The entry past the end is read too.
        size_t capacity = class->versions->pool_capacity = pool->count + pool->count / 2 + 2;
        pool->constants = memcpy(cld_allocate(class->cld, capacity * sizeof(Constant)), pool->constants,
                                 pool->count * sizeof(Constant));
        pool->tags = memcpy(cld_allocate(class->cld, capacity), pool->tags, pool->count);
    }
    if (from->tags[index] == CONSTANT_UTF8) symbol_retain(constant_symbol(from, index));
    ((uint8_t *)pool->tags)[pool->count] = from->tags[index];
    pool->constants[pool->count] = from->constants[index];
    return pool->count++;
}

static void walk_index(Walk *walk) {
    const ConstantPool *from = &walk->change->version->pool;
    uint8_t *place = walk->at;
    unsigned index = take(walk, 2);
    if (!index) return;
    unsigned moved = is_usable(from, index) ? find_equal(walk, from, index) : 0;
    bool is_missing = is_usable(from, index) && !moved;
    walk->missing_count += is_missing;
    if (!walk->writes) return;
    if (is_missing) {
        moved = add_constant(walk->change->class, from, index);
        note_index(walk, moved);
    }
    place[0] = (uint8_t)(moved >> 8);
    place[1] = (uint8_t)moved;
}

static void walk_annotation(Walk *walk, unsigned depth);

static void walk_value(Walk *walk, unsigned depth) {
    if (depth > MAX_NESTING) walk->at = walk->end;
    unsigned tag = take(walk, 1);
    if (tag == '@') return walk_annotation(walk, depth + 1);
    if (tag == 'e') walk_index(walk);
    if (tag != '[') return walk_index(walk);
    for (unsigned count = take(walk, 2); count > 0 && walk->at < walk->end; count--) walk_value(walk, depth + 1);
}

static void walk_annotation(Walk *walk, unsigned depth) {
    walk_index(walk);
    for (unsigned count = take(walk, 2); count > 0 && walk->at < walk->end; count--) {
        walk_index(walk);
        walk_value(walk, depth);
    }
}

// What says which type is annotated. Reflection shows only those outside code.
static void pass_target(Walk *walk) {
    static const uint8_t SIZES[] = {1, 1, [0x10] = 2, 2, 2, 0, 0, 0, 1, 2};
    unsigned kind = take(walk, 1);
    take(walk, kind < sizeof SIZES ? SIZES[kind] : SIZE_MAX);
    take(walk, (size_t)2 * take(walk, 1));
}

static void walk_list(Walk *walk, bool has_targets) {
    for (unsigned count = take(walk, 2); count > 0 && walk->at < walk->end; count--) {
        if (has_targets) pass_target(walk);
        walk_annotation(walk, 0);
    }
}

static bool enter(Walk *walk, Attributes attributes, const char *name) {
    Bytes body = class_find_attribute(walk->change->version, attributes, name);
    if (!body.start) return false;
    walk->at = (uint8_t *)body.start;
    walk->end = walk->at + body.length;
    return true;
}

static void walk_attributes(Walk *walk, Attributes attributes) {
    if (enter(walk, attributes, "RuntimeVisibleAnnotations")) walk_list(walk, false);
    if (enter(walk, attributes, "RuntimeVisibleTypeAnnotations")) walk_list(walk, true);
    if (enter(walk, attributes, "AnnotationDefault")) walk_value(walk, 0);
    if (enter(walk, attributes, "RuntimeVisibleParameterAnnotations"))
        for (unsigned count = take(walk, 1); count > 0; count--) walk_list(walk, false);
}

static void walk_components(Walk *walk, const Class *version) {
    const uint8_t *row = class_find_attribute(version, version->attributes, "Record").start;
    unsigned count = version->is_record ? read_u2(row) : 0;
    for (row = count ? row + 2 : NULL; count > 0; count--) {
        Attributes attributes = {row + 4}; // After its name and descriptor.
        walk_attributes(walk, attributes);
        AttributeCursor end = first_attribute(attributes);
        while (end.remaining) next_attribute_named(version, &end, "");
        row = end.next;
    }
}

static size_t walk_version(const Change *change, bool writes) {
    Walk walk = {.change = change, .writes = writes};
    const Class *version = change->version;
    walk_attributes(&walk, version->attributes);
    for (unsigned i = 0; i < version->field_count; i++) walk_attributes(&walk, version->fields[i].attributes);
    for (unsigned i = 0; i < version->method_count; i++) walk_attributes(&walk, version->methods[i].attributes);
    walk_components(&walk, version);
    table_free(&walk.indexes);
    return walk.missing_count;
}

bool annotations_fit_pool(const Change *change) {
    return change->class->pool.count + walk_version(change, false) < UINT16_MAX;
}

void annotations_move_to_pool(const Change *change) { walk_version(change, true); }
