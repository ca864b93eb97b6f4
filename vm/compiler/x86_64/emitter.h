// Turns the graph into machine code in one linear scan, which allocates registers as it goes: Traub, Holloway and
// Smith's second-chance binpacking. A value is stored to the frame only on the paths that need its register.
//
// Invariant: every live value is in a register, or in its frame word, or in both. An int is zero-extended in either.
// A node asks for all its registers before it emits a jump, since asking may emit moves; they keep the flags.
#pragma once

#include "vm/compiler/backend/liveness.h"
#include "vm/compiler/x86_64/convention.h"

// Never allocated. Any sequence may change them.
#define SCRATCH R11
#define FLOAT_SCRATCH XMM15

typedef uint32_t RegisterSet;
static inline RegisterSet register_bit(Register which) { return (RegisterSet)1 << which; }
#define GENERAL_REGISTERS (0xffffU & ~(1U << RSP | 1U << SCRATCH | 1U << THREAD))
#define FLOAT_REGISTERS 0x7fff0000U
#define EACH_REGISTER(which, set)                                                                           \
    for (RegisterSet which##_set = (set), which; which##_set && (which = __builtin_ctz(which##_set), true); \
         which##_set &= which##_set - 1)

// Where the values are at one point of the code.
typedef struct {
    Node *holders[NO_REGISTER]; // Valid for the occupied registers.
    RegisterSet occupied;
    uint64_t *in_frame;
} Placement;

typedef struct {
    uint8_t current;     // Its register, if the placement agrees that it holds the value.
    uint8_t home;        // Of a phi: where its block expects it.
    bool is_dying;       // The node being emitted is the last to need it.
    int32_t frame_word;  // Zero until it is first stored; then it keeps that word for life.
    uint32_t latest_use; // A position.
    uint32_t listed_in;  // The last site that has listed it as a reference.
} Binding;

typedef struct {
    Label label;
    Placement *entry; // Chosen by one of the edges that lead here. The others adapt.
    uint64_t *in_frame_at_exit;
    float frequency_seen;
    uint32_t edges_seen;
    struct PendingSite *poll;
    bool is_hot, follows_cold_code;
} BlockCode;

typedef struct PendingSite {
    struct PendingSite *next;
    SiteDraft draft;
    Label *landing_pad;
    uint32_t access_position; // Of an instruction that faults where a null check would have trapped; or zero.
} PendingSite;

// The latest in this block. The calm copy does without it if the very next instruction reads or writes the object.
typedef struct {
    const Node *object;
    PendingSite *site;
    uint32_t role_index, end;
} NullCheck;

typedef struct Emitter Emitter;

// Code that is rarely run, and is emitted after all blocks.
typedef struct SlowPath {
    struct SlowPath *next;
    void (*emit)(Emitter *emitter, struct SlowPath *path);
    Label entry, resume;
    bool is_from_hot_code;
    bool is_hot; // Then both copies have it. It must reach no safepoint.
    Node *node;
    Register result;
    Operand operand;
    union {
        PendingSite *site;
        struct {
            Placement *placement;
            const Edge *edge;
        };
    };
} SlowPath;

typedef struct {
    Operand to, from;
    Node *constant; // In place of `from`.
} Move;

struct Emitter {
    Graph *graph;
    Assembler *code;
    Liveness liveness;
    Binding *bindings;
    BlockCode *blocks;
    uint64_t *references; // The values that are.

    Block *block;
    uint32_t position;
    Placement placement;
    const Node *fresh;  // The object that this block has allocated since its last safepoint, if any.
    RegisterSet locked; // Used by the node being emitted.

    int32_t first_spill_word;
    VECTOR(uint32_t) word_busy_until;
    VECTOR(uint32_t) frame_size_uses;
    VECTOR(uint64_t) literals;
    VECTOR(Move) moves;
    VECTOR(int32_t) listed_words;
    SlowPath *slow_paths, **slow_paths_end;
    PendingSite *sites;
    uint32_t site_count;
    struct EmbeddedOop *oops;
    Label start;
    bool is_twinned, is_hot;
    NullCheck null_check;
};

#define EMITTER_NEW(emitter, Type) ARENA_NEW(&(emitter)->graph->arena, Type)
#define EMITTER_NEW_ARRAY(emitter, Type, count) ARENA_NEW_ARRAY(&(emitter)->graph->arena, Type, count)

static inline Width width_of(const Node *node) {
    return node->kind == KIND_INT || node->kind == KIND_FLOAT ? DWORD : QWORD;
}
static inline Binding *binding_of(const Emitter *emitter, const Node *value) { return &emitter->bindings[value->id]; }
static inline Operand frame_word(int32_t word) { return mem(RSP, word * 8); }
static inline RegisterSet registers_for(const Node *value) {
    return kind_is_float(value->kind) ? FLOAT_REGISTERS : GENERAL_REGISTERS;
}
static inline bool is_immediate(const Node *node) {
    return is_constant(node) && !is_object_constant(node) && !kind_is_float(node->kind) && fits_int32(node->number);
}

// The frame's size is known last. An instruction that ends with 32 bits made from this one is corrected then.
enum { PROVISIONAL_FRAME_BYTES = 0x1008 };
static inline void note_frame_size_use(Emitter *emitter) {
    VECTOR_PUSH(&emitter->frame_size_uses, emitter->code->size - 4);
}

// NO_REGISTER if it is in none.
static inline Register register_of(const Emitter *emitter, const Node *node) {
    if (is_constant(node)) return NO_REGISTER;
    Register which = binding_of(emitter, node)->current;
    return emitter->placement.occupied & register_bit(which) && emitter->placement.holders[which] == node ? which
                                                                                                          : NO_REGISTER;
}

// backend/registers.c. Whatever these return stays locked until the node is done.

Register use_register(Emitter *emitter, Node *node);
Operand use_readable(Emitter *emitter, Node *node); // A register or memory.
Operand use_operand(Emitter *emitter, Node *node);  // Or an immediate.
Register temporary(Emitter *emitter, RegisterSet among);
void reserve(Emitter *emitter, Register which);                     // Before any other request.
Register fresh_result(Emitter *emitter, Node *node);                // Apart from the inputs.
Register define_result(Emitter *emitter, Node *node);               // May be that of an input that dies here.
Register define_as_copy(Emitter *emitter, Node *node, Node *input); // For an instruction that overwrites its operand.
void define_in(Emitter *emitter, Node *node, Register which);
void load_into(Emitter *emitter, Register which, Node *node);
void save_in_frame(Emitter *emitter, Node *value);
int32_t frame_word_of(Emitter *emitter, const Node *value);
uint32_t next_use(Emitter *emitter, const Node *value); // UINT32_MAX if there is none.
void release_value(Emitter *emitter, Node *value);

// moves.c

void add_move(Emitter *emitter, Operand to, Node *node);    // From where the emitter's placement has it.
void emit_moves(Emitter *emitter);                          // As if all at once.
void emit_copy(Emitter *emitter, Operand to, Operand from); // Of a whole word.
void emit_constant(Emitter *emitter, Operand to, Node *constant);
uint32_t oop_index(Emitter *emitter, Node *constant);
Operand literal(Emitter *emitter, uint64_t bits);
void place_literals(Emitter *emitter);

// edges.c

void enter_block(Emitter *emitter, Block *block);
void leave_block(Emitter *emitter); // Before the edges.
Label *edge_label(Emitter *emitter, const Edge *edge);
void take_edge(Emitter *emitter, const Edge *edge); // The block's last.

// copies.c. Those that emit change the flags.
void find_hot_blocks(Emitter *emitter);
void begin_role(Emitter *emitter, MarkKind role); // In cold code, all is cold.
void go_calm_if_possible(Emitter *emitter);
void go_wary_if_need_be(Emitter *emitter, const Node *next); // After a safepoint. `next` is NULL at a block's end.
void resume_after_safepoint(Emitter *emitter, SlowPath *path);
void let_access_check_null(Emitter *emitter, const Node *object, int64_t offset); // Just before that access.

// backend/sites.c

PendingSite *describe_site(Emitter *emitter, Node *node, SiteKind kind); // By the present placement.
void end_site(Emitter *emitter, PendingSite *site);                      // Just after its call.
SlowPath *add_slow_path(Emitter *emitter, Node *node, void (*emit)(Emitter *, SlowPath *));
SlowPath *add_hot_slow_path(Emitter *emitter, Node *node, void (*emit)(Emitter *, SlowPath *));

// The nodes, in emit_*.c.

void emit_arithmetic(Emitter *emitter, Node *node);
void emit_conversion(Emitter *emitter, Node *node);
void emit_guard(Emitter *emitter, Node *node);
void emit_branch(Emitter *emitter, Node *node);
void emit_select(Emitter *emitter, Node *node);
void emit_three_way_comparison(Emitter *emitter, Node *node);
void emit_switch(Emitter *emitter, Node *node);
void emit_load(Emitter *emitter, Node *node);
void emit_store(Emitter *emitter, Node *node);
void emit_atomic(Emitter *emitter, Node *node);
void emit_strip(Emitter *emitter, Node *node);
void emit_mirror(Emitter *emitter, Node *node);
void emit_allocation(Emitter *emitter, Node *node);
void emit_lock(Emitter *emitter, Node *node);
void emit_unlock(Emitter *emitter, Node *node);
void emit_parameter(Emitter *emitter, Node *node);
void emit_call(Emitter *emitter, Node *node);
void emit_leaf_call(Emitter *emitter, Node *node);
void emit_exit(Emitter *emitter, Node *node);

void call_stub_at(Emitter *emitter, Stub which, PendingSite *site);
void load_class_of(Emitter *emitter, Register to, Register object);

// A test whose registers have been allocated.
typedef struct {
    Predicate predicate;
    Kind kind;
    Operand left, right;
    Register first, second; // Temporaries.
} PreparedTest;
void prepare_type_test(Emitter *emitter, const Node *node, PreparedTest *test);
// For the relation that is not negated. Jumps to a label, or ends with the zero flag set if the test holds.
void emit_type_test(Emitter *emitter, const PreparedTest *test, Label *holds, Label *fails);
