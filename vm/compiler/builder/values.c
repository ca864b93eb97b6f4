// Value numbering. A load is numbered together with the version of the memory that it reads, and a store enters its
// value under the version that it makes, so one table also removes redundant loads.
#include "classloading/cld.h"
#include "vm/compiler/builder/builder.h"

typedef struct ValueEntry {
    struct ValueEntry *next;
    Node *key, *value;
    uint32_t version;
} ValueEntry;

void forget_memory(Builder *builder, uint32_t aliases) {
    builder->last_version++;
    for (; aliases; aliases &= aliases - 1) builder->memory.versions[__builtin_ctz(aliases)] = builder->last_version;
}

Node *add_node(Builder *builder, Node *node) {
    if (!builder->block) return node;
    block_insert(builder->block, node, NULL);
    if (builder->graph->has_allocations) note_uses(node);
    uint32_t killed = node_killed_aliases(node);
    if (killed) forget_memory(builder, killed);
    return node;
}

Node *add_operation(Builder *builder, IrOperation operation, Kind kind, Node *first, Node *second) {
    Node *node = node_new(builder->graph, operation, kind, second ? 2 : first ? 1 : 0);
    if (first) node->inputs[0] = first;
    if (second) node->inputs[1] = second;
    return ir_properties(operation) && operation != IR_EXCEPTION && operation != IR_CATCH_INDEX
               ? add_numbered(builder, node)
               : add_node(builder, node);
}

static IrOperation key_operation(const Node *key) { return key->operation == IR_STORE ? IR_LOAD : key->operation; }
static Node *key_input(const Node *key, unsigned index) { return index < key->input_count ? key->inputs[index] : NULL; }

static ValueEntry **bucket_of(Builder *builder, const Node *key) {
    uint64_t hash = (uintptr_t)key_input(key, 0) + 31 * (uintptr_t)key_input(key, 1) + key->number + key_operation(key);
    return &builder->values[(hash * 0x9e3779b97f4a7c15U >> 32) % VALUE_TABLE_SIZE];
}

static bool are_same_keys(const Node *one, const Node *other) {
    return key_input(one, 0) == key_input(other, 0) && key_input(one, 1) == key_input(other, 1) &&
           one->number == other->number && key_operation(one) == key_operation(other) && one->type == other->type &&
           one->shift == other->shift;
}

static uint32_t version_of(const Builder *builder, const Node *key) {
    return key_operation(key) == IR_LOAD && key->alias < ALIAS_COUNT ? builder->memory.versions[key->alias] : 0;
}

static Node *find(Builder *builder, const Node *key) {
    uint32_t version = version_of(builder, key);
    for (ValueEntry *entry = *bucket_of(builder, key); entry; entry = entry->next) {
        if (entry->version != version || entry->value->kind != key->kind || !are_same_keys(entry->key, key)) continue;
        if (is_constant(key) || block_dominates(entry->key->block, builder->block)) return entry->value;
    }
    return NULL;
}

static Node *enter(Builder *builder, ValueEntry **list, Node *key, Node *value) {
    ValueEntry *entry = BUILDER_NEW(builder, ValueEntry);
    *entry = (ValueEntry){*list, key, value, version_of(builder, key)};
    *list = entry;
    return value;
}

Node *add_numbered(Builder *builder, Node *node) {
    if (!builder->block) return node;
    Node *equal = find(builder, node);
    return equal ? equal : enter(builder, bucket_of(builder, node), add_node(builder, node), node);
}

void remember_store(Builder *builder, Node *store) {
    if (builder->block) enter(builder, bucket_of(builder, store), store, store->inputs[2]);
}

Node *number(Builder *builder, Kind kind, int64_t bits) {
    if (kind == KIND_INT || kind == KIND_FLOAT) bits = (int32_t)bits;
    Node *known = find(builder, &(Node){.operation = IR_CONSTANT, .kind = kind, .number = bits});
    if (known) return known;
    Node *constant = node_new_number(builder->graph, kind, bits);
    return enter(builder, bucket_of(builder, constant), constant, constant);
}

Node *object_constant(Builder *builder, Ref object) {
    if (ref_is_null(object)) return null_constant(builder);
    for (ValueEntry *entry = builder->objects; entry; entry = entry->next)
        if (ref_same(deref(entry->value->object), object)) return entry->value;
    Node *constant = node_new(builder->graph, IR_CONSTANT, KIND_REFERENCE, 0);
    constant->object = handle_new(builder->task->thread, object);
    constant->reference = (ReferenceType){object_class(object), true, true};
    return enter(builder, &builder->objects, constant, constant);
}

Node *value_constant(Builder *builder, BasicType type, Value value) {
    return type == TYPE_REFERENCE ? object_constant(builder, value_ref(value))
                                  : number(builder, kind_of_type(type), value.as_long);
}

bool keep_class(Builder *builder, Class *class) {
    builder->graph->has_foreign_code |= !class->cld->is_permanent && class->cld != builder->task->method->holder->cld;
    return task_keep_class(builder->task, class);
}
