// Builds the graph by running the bytecode abstractly, once, with nodes for values. It inlines, folds and numbers
// values as it goes, so that what one step learns can steer the next: a constant method handle, a new object's class.
//
// Invariant: `block` is where the next node goes, and every node found by a lookup dominates that place. When no path
// leads on, `block` is NULL: then any function here may still be called, and adds nothing.
#pragma once

#include "vm/compiler/builder/outline.h"
#include "vm/compiler/ir.h"
#include "vm/runtime/resolution/resolution.h"

// Two loads from a part of memory see the same contents if its version is the same.
typedef struct {
    uint32_t versions[ALIAS_COUNT];
} Memory;

// A way to a place whose block is not yet made, with what the frame holds on that way.
typedef struct Arrival {
    struct Arrival *next, *older; // In its Join; in the builder's list of all.
    Block *from;
    unsigned successor, stack_depth;
    Test known; // What the branch has found, if `left` is not NULL.
    Memory memory;
    Node *slots[];
} Arrival;

typedef struct {
    Arrival *first, *last;
} Join;

// The method that is compiled, or one call that is being inlined.
typedef struct Activation {
    struct Activation *caller;
    Method *method;
    Outline outline;
    Join *joins;           // One for each block of the outline.
    Join *returns;         // In the caller, with the result pushed.
    unsigned inline_depth; // Not counting the plumbing of method handles.
    unsigned bci, next_bci;
    unsigned stack_depth, depth_before; // Now, and before the instruction. Popping leaves the values in place.
    Node **slots, **stack;              // The locals, and the operands after them.
    Node *lock;
    FrameState *state_before, *caller_state; // Made on demand.
} Activation;

enum { VALUE_TABLE_SIZE = 256 };

typedef struct {
    Graph *graph;
    CompileTask *task;
    Activation *frame;
    Block *block;
    Block *loop; // The header of the innermost loop that is being built.
    float frequency;
    bool is_cautious; // The method has been invalidated a few times: speculate only where that saves much.
    bool is_unmerged; // The instruction is being built for one of several ways, which the profile does not tell apart.
    Memory memory;
    uint32_t last_version;
    Arrival *newest_arrival;
    Block *merge;    // The latest block with several ways in, unless something but the frame may hold its phis.
    Arrival *merged; // Those ways.
    struct ValueEntry *values[VALUE_TABLE_SIZE];
    struct ValueEntry *objects;
} Builder;

// Returns NULL, or why the method cannot be compiled.
const char *build_graph(Graph *graph);

#define BUILDER_NEW(builder, Type) ARENA_NEW(&(builder)->graph->arena, Type)
#define BUILDER_NEW_ARRAY(builder, Type, count) ARENA_NEW_ARRAY(&(builder)->graph->arena, Type, count)

static inline void push(Builder *builder, Node *value) {
    Activation *frame = builder->frame;
    frame->stack[frame->stack_depth++] = value;
    if (kind_slot_count(value->kind) == 2) frame->stack[frame->stack_depth++] = NULL;
}
static inline Node *pop(Builder *builder) {
    Activation *frame = builder->frame;
    Node *value = frame->stack[--frame->stack_depth];
    return value ? value : frame->stack[--frame->stack_depth];
}
static inline Node **top_slots(Builder *builder, unsigned count) {
    return builder->frame->stack + builder->frame->stack_depth - count;
}
static inline unsigned operand_u2(const Builder *builder) {
    return read_u2(builder->frame->method->code + builder->frame->bci + 1);
}

// values.c: adding nodes, and finding equal ones.

Node *add_node(Builder *builder, Node *node);
Node *add_operation(Builder *builder, IrOperation operation, Kind kind, Node *first,
                    Node *second);                // Either may be NULL.
Node *add_numbered(Builder *builder, Node *node); // An equal node that dominates, or else this one, added.
void remember_store(Builder *builder, Node *store);
void forget_memory(Builder *builder, uint32_t aliases);
Node *number(Builder *builder, Kind kind, int64_t bits);
static inline Node *int_number(Builder *builder, int32_t value) { return number(builder, KIND_INT, value); }
static inline Node *null_constant(Builder *builder) { return number(builder, KIND_REFERENCE, 0); }
static inline Node *address_constant(Builder *builder, const void *address) {
    return number(builder, KIND_LONG, (intptr_t)address);
}
Node *object_constant(Builder *builder, Ref object);
Node *value_constant(Builder *builder, BasicType type, Value value);
bool keep_class(Builder *builder, Class *class); // As task_keep_class().

// folding.c: arithmetic, simplified.

Node *binary(Builder *builder, IrOperation operation, Node *left, Node *right);
Node *unary(Builder *builder, IrOperation operation, Node *value);
Node *convert(Builder *builder, BasicType type, Node *value); // To a boolean, it keeps the lowest bit.
Node *divide(Builder *builder, IrOperation operation, Node *left, Node *right); // With the test for zero.

// knowledge.c: what the tests on the way here have shown.

typedef enum { NEVER_HOLDS, ALWAYS_HOLDS, MAY_HOLD } Verdict;
Verdict decide(Builder *builder, Test *test); // Also simplifies it.
void learn(Builder *builder, Test test);
ReferenceType type_in(const Block *block, const Node *node);
static inline ReferenceType type_of(const Builder *builder, const Node *node) { return type_in(builder->block, node); }
static inline Test type_test(Relation relation, Node *object, Class *class) {
    return (Test){{.relation = relation, .class = class}, object, NULL};
}
ReferenceType declared_type(const char *descriptor);

// guards.c: frame states, and leaving the rest to the interpreter.

FrameState *state_at(Builder *builder, Activation *frame, unsigned bci, unsigned stack_depth);
FrameState *state_before(Builder *builder); // To run the current instruction again.
bool may_speculate(const Builder *builder, TrapReason reason);
void trap(Builder *builder, TrapReason reason);
void guard(Builder *builder, Test test, TrapReason reason);
void check_non_null(Builder *builder, Node *object); // The current instruction throws if it is null.
void guard_non_null(Builder *builder, Node *object); // Something that the instruction calls does.
void guard_initialized(Builder *builder, Class *class);
Node *select_value(Builder *builder, Test test, Node *if_holds, Node *otherwise);
Node *test_result(Builder *builder, Test test); // 1 or 0.

// joins.c: ending blocks and starting them.

Block *end_block(Builder *builder, Node *last, unsigned successor_count); // Returns the block that it has ended.
// Carries the frame's locals, `stack_depth` operands and `pushed`, which may be NULL, along that edge.
Arrival *arrive(Builder *builder, Join *join, Edge *edge, Block *from, Activation *frame, unsigned stack_depth,
                Node *pushed);
void jump_with(Builder *builder, Join *join, Activation *frame, unsigned stack_depth, Node *pushed);
void jump(Builder *builder, Join *join);
void branch(Builder *builder, Test test, float probability, Join *if_holds, Join *otherwise);
// Goes on where the test holds, and sends the other way to `otherwise`.
void continue_if(Builder *builder, Test test, float probability, Join *otherwise);
// Goes on from the join, which it empties. False if nothing has arrived. `live` may be NULL.
bool continue_at(Builder *builder, Join *join, const uint64_t *live);
// If the block has nothing yet but the phis of a few ways in, takes it back, and adds each way to `ways` with what the
// frame holds on it. What comes next can then be built for each, and may be known there.
bool try_unmerge(Builder *builder, Join *ways);
Node *phi_new(Builder *builder, Kind kind);
static inline Join *join_at(Activation *frame, unsigned bci) { return &frame->joins[frame->outline.block_at[bci]]; }

// walk.c and instructions.c: the bytecode, block by block.

Activation *activation_new(Builder *builder, Method *method, Outline outline);
void build_from(Builder *builder, unsigned bci); // To the end of the current activation.
void build_instruction(Builder *builder, Opcode opcode);

// branches.c

void build_conditional(Builder *builder, Opcode opcode);
void build_switch(Builder *builder);
void build_return(Builder *builder, Opcode opcode);

// memory.c: fields and elements.

typedef struct {
    Node *base, *index;
    int32_t offset;
    uint8_t type, shift, alias;
    bool is_final; // Once a constructor has set it, it stays.
} Place;
Node *access_new(Builder *builder, IrOperation operation, Kind kind, Place place, unsigned value_count);
Node *load(Builder *builder, Place place);
void store(Builder *builder, Place place, Node *value);
Node *load_afresh(Builder *builder, Node *base, size_t offset, BasicType type); // Never shared or moved.
void fence(Builder *builder, bool orders_store_and_load);
Node *length_of(Builder *builder, Node *array);
Place element_place(Node *array, Node *index, BasicType type);
void build_field_access(Builder *builder, Opcode opcode);
void build_array_load(Builder *builder, BasicType type);
void build_array_store(Builder *builder, BasicType type);

// allocations.c: new objects, and what they hold while no one else can see them.

Node *allocate(Builder *builder, Class *class, Node *length); // `length` is NULL for an instance.
void note_uses(Node *user);
Node *recall_field(Builder *builder, Place place); // NULL if it is not known.
void record_field(Builder *builder, Place place, Node *value);

// objects.c: the other instructions on objects.

void build_ldc(Builder *builder, unsigned index);
void build_new(Builder *builder, Opcode opcode);
void build_type_test(Builder *builder, Opcode opcode);
void build_monitor(Builder *builder, Opcode opcode);
void lock_on_entry(Builder *builder);
void unlock_on_exit(Builder *builder, const Activation *frame);

// calls.c, inlining.c, method_handles.c and the intrinsics. Arguments are on top of the operand stack,
// and the result takes their place.

void build_invoke(Builder *builder, Opcode opcode);
void invoke(Builder *builder, Method *method, Dispatch dispatch, Class *named, bool has_profile);
void add_call(Builder *builder, Call call, unsigned popped_slots, Node *const *inputs, unsigned input_count);
void add_plain_call(Builder *builder, Method *method);
void add_runtime_call(Builder *builder, Value (*function)(JavaThread *, const Value *), BasicType result_type,
                      unsigned popped_slots, Node *const *inputs, unsigned input_count);
Node *add_leaf_call(Builder *builder, void *function, Kind kind, unsigned alias, Node *const *inputs,
                    unsigned input_count);
bool try_inline(Builder *builder, Method *method);
bool try_intrinsic(Builder *builder, Method *method);
Node *class_address_of(Builder *builder, Node *object);                     // A Class *, good until the next safepoint.
void try_inherited_hash_code(Builder *builder, Method *method, Join *done); // Goes on where it is overridden.
bool try_method_handle_intrinsic(Builder *builder, Method *method);
bool try_unsafe_intrinsic(Builder *builder, Method *method);
bool try_bulk_intrinsic(Builder *builder, Method *method);
bool try_math_intrinsic(Builder *builder, Method *method);
void finish_call(Builder *builder, const Method *method, Node *result); // `result` may be NULL.

// exceptions.c: catching what a call throws.
// Where a catch leads. A NULL frame means out of the compiled method, giving back the locks on the way.
typedef struct {
    Activation *frame;
    unsigned bci;
} Destination;
void add_landing_pad(Builder *builder, Node *call);
bool handler_has_run(const Method *method, const ExceptionHandler *handler);
void go_to_handler(Builder *builder, Node *exception, Destination destination);

// throws.c: what instructions throw.
void build_throw(Builder *builder);
// For a check that the current instruction demands. It traps, unless it fails often.
void guard_or_throw(Builder *builder, Test test, TrapReason reason);
