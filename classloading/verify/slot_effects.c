// What one instruction does to the slots.
#include "classloading/class.h"
#include "classloading/verify/slot_flow.h"

typedef struct {
    bool is_reference;
    uint16_t return_bci;
} Content;

static Content content_of(const SlotState *state, unsigned slot) {
    return (Content){slot_bit(state->references, slot), state->return_bcis ? state->return_bcis[slot] : 0};
}

static void put(SlotState *state, unsigned slot, Content content) {
    slot_bit_put(state->references, slot, content.is_reference);
    if (state->return_bcis) state->return_bcis[slot] = content.return_bci;
}

static void push(SlotState *state, Content content) { put(state, state->top++, content); }

// Slots above the top are kept empty, so that states compare as wholes.
static void pop(SlotState *state, unsigned count) {
    for (; count; count--) put(state, --state->top, (Content){0});
}

static unsigned letter_slots(char letter) { return letter == 'J' || letter == 'D' ? 2 : letter != 'V'; }

static void push_letter(SlotState *state, char letter) {
    if (letter == 'A' || letter == 'L' || letter == '[')
        push(state, (Content){.is_reference = true});
    else
        state->top += letter_slots(letter);
}

static void shuffle(SlotState *state, Shuffle how) {
    Content taken[4];
    for (unsigned i = 0; i < how.taken_count; i++) taken[i] = content_of(state, state->top - how.taken_count + i);
    pop(state, how.taken_count);
    for (const char *which = how.result; *which; which++) push(state, taken[*which - '0']);
}

static char constant_letter(const ConstantPool *pool, unsigned index) {
    switch (pool->tags[index]) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: return 'I';
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return 'J';
    case CONSTANT_DYNAMIC: return constant_member_descriptor(pool, index)->text[0];
    default: return 'A';
    }
}

static void use_member(const ConstantPool *pool, SlotState *state, Instruction instruction) {
    const char *descriptor = constant_member_descriptor(pool, instruction.operand)->text;
    Opcode opcode = instruction.opcode;
    if (opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD) {
        pop(state, letter_slots(*descriptor) + (opcode == OP_PUTFIELD));
    } else if (opcode == OP_GETSTATIC || opcode == OP_GETFIELD) {
        pop(state, opcode == OP_GETFIELD);
        push_letter(state, *descriptor);
    } else {
        MethodShape shape = descriptor_shape(descriptor);
        pop(state, shape.parameter_slots + (opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC));
        push_letter(state, *shape.result);
    }
}

// Of the local that the instruction names.
static unsigned local_slots(Opcode opcode) {
    return opcode == OP_LLOAD || opcode == OP_DLOAD || opcode == OP_LSTORE || opcode == OP_DSTORE ? 2 : 1;
}

void slot_state_step(const Method *method, SlotState *state, Instruction instruction) {
    Opcode opcode = instruction.opcode;
    if (opcode_is_store(opcode)) {
        unsigned count = local_slots(opcode);
        for (unsigned i = 0; i < count; i++)
            put(state, instruction.operand + i, content_of(state, state->top - count + i));
    }
    if (opcode == OP_RET) put(state, instruction.operand, (Content){0});
    const char *effect = opcode_effect(opcode);
    if (effect) {
        for (; *effect != '>'; effect++) pop(state, letter_slots(*effect));
        if (effect[1]) push_letter(state, effect[1]);
    } else if (opcode_is_shuffle(opcode)) {
        shuffle(state, opcode_shuffle(opcode));
    } else if (opcode == OP_LDC || opcode == OP_LDC2_W) {
        push_letter(state, constant_letter(&method_source(method)->pool, instruction.operand));
    } else if (opcode == OP_JSR) {
        push(state, (Content){.return_bci = instruction.next});
    } else if (opcode == OP_MULTIANEWARRAY) {
        pop(state, method->code[instruction.bci + 3]);
        push_letter(state, 'A');
    } else {
        use_member(&method_source(method)->pool, state, instruction);
    }
}

void slot_state_copy(const SlotFlow *flow, SlotState *to, const SlotState *from) {
    to->top = from->top;
    memcpy(to->references, from->references, flow->word_count * sizeof(uint64_t));
    if (to->return_bcis) memcpy(to->return_bcis, from->return_bcis, flow->slot_count * sizeof(uint16_t));
}

void slot_flow_scan_uses(const Method *method, const SlotBlock *block, unsigned bci, uint64_t *read,
                         uint64_t *written) {
    while (bci < block->end_bci) {
        Instruction instruction = instruction_at(method->code, bci);
        Opcode opcode = instruction.opcode;
        bci = instruction.next;
        if (!opcode_names_local(opcode)) continue;
        for (unsigned slot = instruction.operand; slot < instruction.operand + local_slots(opcode); slot++)
            if (!slot_bit(written, slot)) slot_bit_put(opcode_is_store(opcode) ? written : read, slot, true);
    }
}
