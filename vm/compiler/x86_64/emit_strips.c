// A strip as a loop of AVX2 instructions.
#include "vm/compiler/backend/machine.h"
#include "vm/compiler/x86_64/emitter.h"

// clang-format off
enum {
    VMOVDQU_LOAD = 0xf3000f6f, VMOVDQU_STORE = 0xf3000f7f, VPXOR = 0x66000fef, VPSHUFD = 0x66000f70, VPERM2I128 = 0x660f3a46,
    VPMOVSX = 0x660f3820, VPMOVZX = 0x660f3830, // The first of six, for each pair of sizes.
};

// By the size of a lane. Zero where there is none.
static const uint32_t BROADCASTS[4] = {0x660f3878, 0x660f3879, 0x660f3858, 0x660f3859};
static const uint32_t ON_INTEGERS[][4] = {
    [IR_ADD]                  = {0x66000ffc, 0x66000ffd, 0x66000ffe, 0x66000fd4},
    [IR_SUBTRACT]             = {0x66000ff8, 0x66000ff9, 0x66000ffa, 0x66000ffb},
    [IR_MULTIPLY]             = {0,          0x66000fd5, 0x660f3840, 0},
    [IR_AND]                  = {0x66000fdb, 0x66000fdb, 0x66000fdb, 0x66000fdb},
    [IR_OR]                   = {0x66000feb, 0x66000feb, 0x66000feb, 0x66000feb},
    [IR_XOR]                  = {VPXOR,      VPXOR,      VPXOR,      VPXOR},
    [IR_SHIFT_LEFT]           = {0,          0x66000f71, 0x66000f72, 0x66000f73},
    [IR_SHIFT_RIGHT]          = {0,          0,          0x66000f72, 0},
    [IR_SHIFT_RIGHT_UNSIGNED] = {0,          0,          0x66000f72, 0x66000f73},
};
static const uint32_t ON_FLOATS[][4] = {
    [IR_ADD]         = {0, 0, 0x0f58, 0x66000f58},
    [IR_SUBTRACT]    = {0, 0, 0x0f5c, 0x66000f5c},
    [IR_MULTIPLY]    = {0, 0, 0x0f59, 0x66000f59},
    [IR_DIVIDE]      = {0, 0, 0x0f5e, 0x66000f5e},
    [IR_SQUARE_ROOT] = {0, 0, 0x0f51, 0x66000f51},
};
// clang-format on

static uint32_t instruction_for(IrOperation operation, Kind kind, unsigned lane_shift) {
    if (kind_is_float(kind)) return operation < COUNT_OF(ON_FLOATS) ? ON_FLOATS[operation][lane_shift] : 0;
    return operation < COUNT_OF(ON_INTEGERS) ? ON_INTEGERS[operation][lane_shift] : 0;
}

bool machine_has_vector_form(IrOperation operation, Kind kind, unsigned lane_shift) {
    return instruction_for(operation, kind, lane_shift);
}

static bool is_used_after(const Strip *strip, unsigned step, unsigned position) {
    for (unsigned i = position + 1; i < strip->step_count; i++)
        if (strip->steps[i].left == step || strip->steps[i].right == step) return true;
    return false;
}

// Numbers the vectors that the steps need, and gives their count. Invariants and the sum last from round to round.
static unsigned number_vectors(const Strip *strip, uint8_t *numbers) {
    uint32_t vacant = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < strip->step_count; i++) {
        const StripStep *step = &strip->steps[i];
        for (unsigned side = 0; side < 2; side++) {
            unsigned used = side ? step->right : step->left;
            if (used != NO_STEP && strip->steps[used].operation != IR_CONSTANT && !is_used_after(strip, used, i))
                vacant |= 1U << numbers[used];
        }
        if (step->operation == IR_STORE) continue;
        bool lasts = step->operation == IR_CONSTANT || step->operation == IR_PHI;
        numbers[i] = (uint8_t)(vacant && !lasts ? (unsigned)__builtin_ctz(vacant) : count++);
        vacant &= ~(1U << numbers[i]);
    }
    return count;
}

bool machine_has_room_for(const Strip *strip) {
    uint8_t numbers[MAX_STRIP_STEPS];
    unsigned count = number_vectors(strip, numbers);
    for (unsigned i = 0; i < strip->step_count; i++)
        count += strip->steps[i].operation == IR_CONSTANT && kind_is_float(strip->steps[i].kind);
    return count <= (unsigned)__builtin_popcount(FLOAT_REGISTERS);
}

typedef struct {
    Assembler *code;
    const Strip *strip;
    Register index, inputs[MAX_STRIP_INPUTS], vectors[MAX_STRIP_STEPS];
} Kernel;

static Operand element_of(const Kernel *kernel, const StripStep *step) {
    unsigned shift = type_size_shift(step->type);
    return mem_indexed(kernel->inputs[step->input], kernel->index, shift,
                       ARRAY_DATA_OFFSET + step->number * (1 << shift));
}

static uint32_t loading(BasicType type, unsigned lane_shift) {
    static const uint8_t FIRST_WIDENING[] = {0, 3, 5};
    unsigned shift = type_size_shift(type);
    if (shift == lane_shift) return VMOVDQU_LOAD;
    return (type == TYPE_CHAR || type == TYPE_BOOLEAN ? VPMOVZX : VPMOVSX) + FIRST_WIDENING[shift] + lane_shift -
           shift - 1;
}

static void emit_step(const Kernel *kernel, unsigned position) {
    const StripStep *step = &kernel->strip->steps[position];
    unsigned lanes = kernel->strip->lane_shift;
    Assembler *code = kernel->code;
    Register to = kernel->vectors[position], left = step->left == NO_STEP ? NO_REGISTER : kernel->vectors[step->left];
    uint32_t instruction = instruction_for(step->operation, step->kind, lanes);
    switch (step->operation) {
    case IR_CONSTANT: return;
    case IR_LOAD: return asm_vector(code, loading(step->type, lanes), to, NO_REGISTER, element_of(kernel, step));
    case IR_STORE: return asm_vector(code, VMOVDQU_STORE, left, NO_REGISTER, element_of(kernel, step));
    case IR_PHI: return asm_vector(code, ON_INTEGERS[IR_ADD][lanes], to, to, reg(left));
    case IR_SQUARE_ROOT: return asm_vector(code, instruction, to, NO_REGISTER, reg(left));
    case IR_SHIFT_LEFT ... IR_SHIFT_RIGHT_UNSIGNED:
        asm_vector(code, instruction,
                   step->operation == IR_SHIFT_LEFT    ? 6
                   : step->operation == IR_SHIFT_RIGHT ? 4
                                                       : 2,
                   to, reg(left));
        return asm_data(code, BYTE, step->number);
    default: return asm_vector(code, instruction, to, left, reg(kernel->vectors[step->right]));
    }
}

// Gives the vector of the sum, if there is one.
static Register fill_lasting_vectors(const Kernel *kernel) {
    const Strip *strip = kernel->strip;
    Register sum = NO_REGISTER;
    for (unsigned i = 0; i < strip->step_count; i++) // The older encoding comes first, as it is slow after the newer.
        if (strip->steps[i].operation == IR_CONSTANT)
            asm_mov(kernel->code, QWORD, reg(kernel->vectors[i]), reg(kernel->inputs[strip->steps[i].input]));
    for (unsigned i = 0; i < strip->step_count; i++) {
        Register vector = kernel->vectors[i];
        if (strip->steps[i].operation == IR_CONSTANT)
            asm_vector(kernel->code, BROADCASTS[strip->lane_shift], vector, NO_REGISTER, reg(vector));
        if (strip->steps[i].operation == IR_PHI) asm_vector(kernel->code, VPXOR, sum = vector, vector, reg(vector));
    }
    return sum;
}

// Each turn adds the vector to itself, with its halves, quarters or eighths swapped.
static void add_up_lanes(const Kernel *kernel, Register sum) {
    static const uint8_t SWAPS[] = {0x01, 0x4e, 0xb1};
    unsigned lanes = kernel->strip->lane_shift;
    for (unsigned turn = 0; turn < 5 - lanes; turn++) {
        asm_vector(kernel->code, turn ? VPSHUFD : VPERM2I128, FLOAT_SCRATCH, turn ? NO_REGISTER : sum, reg(sum));
        asm_data(kernel->code, BYTE, SWAPS[turn]);
        asm_vector(kernel->code, ON_INTEGERS[IR_ADD][lanes], sum, sum, reg(FLOAT_SCRATCH));
    }
}

void emit_strip(Emitter *emitter, Node *node) {
    Kernel kernel = {.code = emitter->code, .strip = node->strip, .index = SCRATCH};
    for (unsigned i = 0; i < node->input_count; i++) kernel.inputs[i] = use_register(emitter, node->inputs[i]);
    uint8_t numbers[MAX_STRIP_STEPS] = {0};
    Register temporaries[MAX_STRIP_STEPS] = {0};
    for (unsigned i = 0, count = number_vectors(node->strip, numbers); i < count; i++)
        temporaries[i] = temporary(emitter, FLOAT_REGISTERS);
    for (unsigned i = 0; i < node->strip->step_count; i++) kernel.vectors[i] = temporaries[numbers[i]];
    Register result = node->kind == KIND_VOID ? NO_REGISTER : fresh_result(emitter, node);
    if (result != NO_REGISTER) asm_mov(kernel.code, DWORD, reg(result), imm(0));

    Label again = {0}, done = {0};
    Operand start = reg(kernel.inputs[STRIP_START]), end = reg(kernel.inputs[STRIP_END]);
    asm_op(kernel.code, CMP, DWORD, start, end);
    asm_jump(kernel.code, IF_EQUAL, &done);
    asm_movsx(kernel.code, QWORD, kernel.index, DWORD, start); // With an offset, the counter may be negative.
    Register sum = fill_lasting_vectors(&kernel);
    asm_bind(kernel.code, &again);
    for (unsigned i = 0; i < node->strip->step_count; i++) emit_step(&kernel, i);
    asm_op(kernel.code, ADD, QWORD, reg(kernel.index), imm(VECTOR_BYTES >> node->strip->lane_shift));
    asm_op(kernel.code, CMP, DWORD, reg(kernel.index), end);
    asm_jump(kernel.code, IF_NOT_EQUAL, &again);
    if (result != NO_REGISTER) add_up_lanes(&kernel, sum);
    asm_plain(kernel.code, VZEROUPPER);
    if (result != NO_REGISTER) asm_mov(kernel.code, width_of(node), reg(result), reg(sum));
    asm_bind(kernel.code, &done);
    if (result != NO_REGISTER) define_in(emitter, node, result);
}
