// The compiler's picture of a method: blocks of nodes in static single assignment form.
//
// Invariant: blocks are listed so that every edge goes forwards, but for the one back edge of each loop, and a loop's
// blocks stand together. The list is also the order of the machine code. Every node at which the interpreter may have
// to take over has a FrameState. Constants belong to no block.
#pragma once

#include "support/arena.h"
#include "vm/compiler/runtime/task.h"
#include "vm/compiler/runtime/traps.h"

typedef struct Node Node;
typedef struct Block Block;

// Addresses outside the heap are KIND_LONG. A KIND_REFERENCE always points at the start of an object.
typedef enum { KIND_VOID, KIND_INT, KIND_LONG, KIND_FLOAT, KIND_DOUBLE, KIND_REFERENCE } Kind;

enum {
    PURE = 1,      // Depends on its inputs alone, and cannot fail: it may be shared, moved or dropped.
    DROPPABLE = 2, // Has no effect, so it is dropped if nothing uses it.
    COMMUTES = 4,
};

// clang-format off
#define EACH_IR_OPERATION(X) \
    X(CONSTANT, PURE)           /* `number`, or `object`. */ \
    X(PARAMETER, DROPPABLE)     /* Argument slot `number`. */ \
    X(PHI, DROPPABLE)           /* One input for each predecessor. */ \
    X(EXCEPTION, DROPPABLE)     /* These two open a landing pad. */ \
    X(CATCH_INDEX, DROPPABLE) \
    X(THREAD, PURE)             /* Only as the base of an access: a continuation may go on in another. */ \
    X(ADD, PURE | COMMUTES) X(SUBTRACT, PURE) X(MULTIPLY, PURE | COMMUTES) X(MULTIPLY_HIGH, PURE | COMMUTES) \
    X(DIVIDE, DROPPABLE) X(REMAINDER, DROPPABLE) /* Must stay behind the test of the divisor. */ \
    X(AND, PURE | COMMUTES) X(OR, PURE | COMMUTES) X(XOR, PURE | COMMUTES) \
    X(SHIFT_LEFT, PURE) X(SHIFT_RIGHT, PURE) X(SHIFT_RIGHT_UNSIGNED, PURE) X(ROTATE_LEFT, PURE) \
    X(NEGATE, PURE) X(ABSOLUTE, PURE) X(SQUARE_ROOT, PURE) \
    X(MULTIPLY_ADD, PURE)       /* Of three floats, with one rounding. */ \
    X(ROUND, PURE)              /* `number` is a Rounding. */ \
    X(BIT_COUNT, PURE) X(LEADING_ZEROS, PURE) X(TRAILING_ZEROS, PURE) X(REVERSE_BYTES, PURE) \
    X(CONVERT, PURE)            /* To `type`, as Java does. */ \
    X(REINTERPRET, PURE) \
    X(COMPARE, PURE)            /* -1, 0 or 1; `number` if the inputs are unordered. */ \
    X(SELECT, PURE)             /* A test, then the value if it holds and the value if not. */ \
    X(LENGTH, DROPPABLE)        /* Of an array. */ \
    X(MIRROR, DROPPABLE)        /* Of an object's class. */ \
    X(LOAD, DROPPABLE)          /* base, index or NULL. At base + (index << shift) + number. With its barrier. */ \
    X(STORE, 0)                 /* The same, then the value. With its barrier. */ \
    X(EXCHANGE, 0) X(FETCH_AND_ADD, 0) \
    X(COMPARE_AND_EXCHANGE, 0)  /* The same, then the expected value. */ \
    X(FENCE, 0)                 /* Orders the compiler's accesses; if `number` is not zero, the processor's too. */ \
    X(KEEP_ALIVE, 0) \
    X(NEW, DROPPABLE) X(NEW_ARRAY, 0) X(LOCK, 0) X(UNLOCK, 0) \
    X(POLL, 0)                  /* Opens a loop's header. The back edge does the testing. */ \
    X(GUARD, 0)                 /* Traps, for `reason`, unless its test holds. */ \
    X(STRIP, 0)                 /* See strip.h. */ \
    X(LEAF_CALL, 0)             /* Of the C function at `number`, which reaches no safepoint. */ \
    X(CALL, 0)                  /* Inputs by argument slot. With a landing pad it ends its block. */ \
    X(GOTO, 0) \
    X(BRANCH, 0)                /* To the first successor if its test holds. */ \
    X(SWITCH, 0)                /* To successor i for keys[i], else to the last. */ \
    X(RETURN, 0) X(UNWIND, 0) X(TRAP, 0) X(UNREACHABLE, 0)

typedef enum {
#define X(name, properties) IR_##name,
    EACH_IR_OPERATION(X)
#undef X
} IrOperation;

// Flipping the lowest bit negates a relation.
typedef enum {
    IS_EQUAL, IS_NOT_EQUAL, IS_LESS, IS_GREATER_EQUAL, IS_GREATER, IS_LESS_EQUAL,
    IS_BELOW, IS_ABOVE_EQUAL, IS_ABOVE, IS_BELOW_EQUAL, // Unsigned.
    IS_EXACTLY, IS_NOT_EXACTLY,     // `left`, not null, has the very class.
    IS_INSTANCE, IS_NOT_INSTANCE,
    IS_CASTABLE, IS_NOT_CASTABLE,   // Null, or an instance.
    IS_STORABLE, IS_NOT_STORABLE,   // `left` may be stored in the array `right`.
    IS_LAST_LOCK, IS_NOT_LAST_LOCK, // `left` is on top of the thread's stack of locks.
} Relation;
// clang-format on

typedef enum { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;

// What a guard, a branch or a selection asks. In a node, `left` and `right` are the first two inputs.
typedef struct {
    uint8_t relation;
    bool holds_if_unordered; // Floats.
    bool is_non_null;        // `left` is known not to be null.
    ClassId likely_id;       // A class that passes the type test, and is worth trying first.
    Class *class;
} Predicate;

typedef struct {
    Predicate predicate;
    Node *left, *right;
} Test;

typedef struct {
    Class *class; // A supertype, or NULL. An interface only if the VM has checked that.
    bool is_exact, is_non_null;
} ReferenceType;

static inline bool class_has_no_subtypes(const Class *class) {
    while (class_is_array(class)) class = class->component;
    return class_is_primitive(class) || class->access & ACC_FINAL;
}

// Memory is divided so that a store in one part cannot change a load from another.
enum { ALIAS_COUNT = 32, ALIAS_IMMUTABLE = ALIAS_COUNT, ALIAS_ANY };

// One frame of the interpreter. A slot is NULL if it is dead, or the second of a long or a double.
typedef struct FrameState {
    struct FrameState *caller;
    Method *method;
    uint16_t bci, stack_depth;
    uint32_t visit; // Callers are shared, and a pass marks those that it has seen.
    uint32_t count;
    Node *values[]; // The locals, the operands, and what a synchronized method has locked.
} FrameState;

// What the objects that were never allocated hold at one FrameState.
typedef struct VirtualState {
    struct VirtualState *next;
    Node *allocation;
    uint32_t count;
    Node **stores; // One for each field, to give its place and type.
    Node **values;
} VirtualState;

typedef enum { CALL_DIRECT, CALL_CACHED, CALL_VTABLE, CALL_COMPUTED, CALL_RUNTIME, CALL_THROW } CallKind;

// CALL_COMPUTED has the Method as one more input.
typedef struct {
    CallKind kind;
    BasicType result_type;
    Method *method;
    Class *named;
    Value (*function)(JavaThread *thread, const Value *arguments);
    const Catch *catches;
    uint32_t catch_count;
} Call;

struct Node {
    uint8_t operation, kind;
    uint8_t type;             // The BasicType of a memory access or a conversion.
    uint8_t shift, alias;     // Of a memory access.
    uint8_t reason;           // The TrapReason of a guard or a trap.
    uint8_t stable_depth;     // A constant array: for how many dimensions its elements change only once.
    bool is_weak : 1;         // A load of a referent.
    bool is_initializing : 1; // A store into a slot that holds null.
    bool is_virtual : 1;      // An allocation that only frame states name.
    bool is_marked : 1;       // For the pass that is running.
    uint32_t id, input_count;
    Node **inputs;
    Node *previous, *next;
    Block *block;
    Node *replacement; // Set by a pass; graph_apply_replacements() rewrites the uses.
    FrameState *state;
    VirtualState *virtuals;
    ReferenceType reference;
    union {
        Predicate predicate;
        Call *call;
        const int32_t *keys;
        const struct Strip *strip;
        struct {
            int64_t number; // The bits of a constant; an int is sign-extended.
            union {
                Handle object;
                Node *length;                  // A load at a constant index: what that was checked against.
                struct Allocation *allocation; // The graph builder's.
            };
        };
    };
    struct Fact *facts; // The graph builder's.
};

typedef struct {
    Block *to;
    uint32_t predecessor_index;
    float frequency;
} Edge;

// Its phis come first, and its last node says where to go.
struct Block {
    uint32_t index, predecessor_count, successor_count, dominator_depth;
    float frequency; // Runs for each call of the method, roughly.
    Node *first, *last;
    Block **predecessors; // A loop's header has two: the way in, which ends with a goto, and the loop's last block.
    Edge *successors;
    Block *dominator, *far_dominator;
    Block *loop_end; // Set in a loop's header.
};

typedef struct {
    CompileTask *task;
    Arena arena;
    VECTOR(Block *) blocks;
    uint32_t node_count, visit;
    bool has_loops, has_allocations;
    // Some inlined code may be unloaded while the method lives on, so its constants must stay behind their guards.
    bool has_foreign_code;
} Graph;

void graph_free(Graph *graph);
void graph_print(Text *text, const Graph *graph);
void graph_verify(Graph *graph, const char *stage); // The invariant above, and that values come before their uses.
void graph_apply_replacements(Graph *graph);

Block *block_new(Graph *graph, Block *dominator);
bool block_dominates(const Block *dominator, const Block *block);
Block *block_common_dominator(Block *one, Block *other);
void block_insert(Block *block, Node *node, Node *before); // NULL appends.
void block_remove(Node *node);
static inline bool loop_contains(const Block *header, const Node *node) {
    return node->block && node->block->index >= header->index && node->block->index <= header->loop_end->index;
}

#define EACH_BLOCK(block, graph)                              \
    for (Block * block, **block##_at = (graph)->blocks.items; \
         block##_at < (graph)->blocks.items + (graph)->blocks.count && (block = *block##_at); block##_at++)
// The body may remove or move the node.
#define EACH_NODE(node, block) \
    for (Node *node = (block)->first, *node##_next; node && (node##_next = node->next, true); node = node##_next)

Node *node_new(Graph *graph, IrOperation operation, Kind kind, unsigned input_count);
Node *node_new_number(Graph *graph, Kind kind, int64_t bits);
Node *node_new_test(Graph *graph, IrOperation operation, Kind kind, Test test);
FrameState *frame_state_new(Graph *graph, Method *method, unsigned bci, unsigned stack_depth, FrameState *caller);
unsigned ir_properties(IrOperation operation);
// The parts of memory that the node may change, or after which loads must be made again.
uint32_t node_killed_aliases(const Node *node);

static inline Node *node_resolved(Node *node) {
    while (node && node->replacement) node = node->replacement;
    return node;
}
static inline bool is_constant(const Node *node) { return node->operation == IR_CONSTANT; }
static inline bool is_object_constant(const Node *node) { return is_constant(node) && node->object.root; }
// Null is the number zero.
static inline bool is_number(const Node *node, int64_t bits) {
    return is_constant(node) && !node->object.root && node->number == bits;
}
static inline Test node_test(const Node *node) { return (Test){node->predicate, node->inputs[0], node->inputs[1]}; }

typedef struct {
    int64_t low, high;
} Range;
Range node_range(const Node *node); // Of an int or a long, from the node itself.

static inline bool kind_is_float(Kind kind) { return kind == KIND_FLOAT || kind == KIND_DOUBLE; }
static inline unsigned kind_slot_count(Kind kind) {
    return kind == KIND_VOID ? 0 : kind == KIND_LONG || kind == KIND_DOUBLE ? 2 : 1;
}
Kind kind_of_type(BasicType type);

static inline Test test_of(Relation relation, Node *left, Node *right) {
    return (Test){{.relation = relation}, left, right};
}
Test test_negated(Test test);
Test test_swapped(Test test); // Of two numbers or references.

typedef void ValueVisitor(Node **value, void *context);

// Visits the values, other than NULL, that the node's frame state names, but for frames already marked with `visit`.
ALWAYS_INLINE void node_each_state_value(Node *node, uint32_t visit, ValueVisitor *visit_value, void *context) {
    for (FrameState *state = node->state; state && state->visit != visit; state = state->caller) {
        state->visit = visit;
        for (uint32_t i = 0; i < state->count; i++)
            if (state->values[i]) visit_value(&state->values[i], context);
    }
    for (VirtualState *virtual = node->virtuals; virtual; virtual = virtual->next)
        for (uint32_t i = 0; i < virtual->count; i++) visit_value(&virtual->values[i], context);
}

ALWAYS_INLINE void node_each_input(Node *node, ValueVisitor *visit_value, void *context) {
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]) visit_value(&node->inputs[i], context);
}
