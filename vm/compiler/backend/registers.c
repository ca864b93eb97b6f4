// Hands out registers. When none is free, the value whose next use is furthest away gives up its own.
#include "vm/compiler/x86_64/emitter.h"

uint32_t next_use(Emitter *emitter, const Node *value) {
    Use **uses = &emitter->liveness.values[value->id].uses;
    while (*uses && (*uses)->position < emitter->position) {
        binding_of(emitter, value)->latest_use = (*uses)->position;
        *uses = (*uses)->next;
    }
    return *uses ? (*uses)->position : UINT32_MAX;
}

// A value from outside the loop that this iteration has used is used again by the next.
static uint32_t next_use_around_loop(Emitter *emitter, const Node *value) {
    uint32_t next = next_use(emitter, value), latest = binding_of(emitter, value)->latest_use;
    const BlockLife *blocks = emitter->liveness.blocks;
    const Block *loop = blocks[emitter->block->index].loop;
    if (!loop) return next;
    uint32_t start = blocks[loop->index].start, end = blocks[loop->loop_end->index].end;
    if (next <= end) return next;
    const Lifetime *lifetime = &emitter->liveness.values[value->id];
    if (lifetime->start >= start) return lifetime->phi ? end : next;
    return latest >= start ? end + (latest - start) : MIN(next, UINT32_MAX - end) + end;
}

int32_t frame_word_of(Emitter *emitter, const Node *value) {
    Binding *binding = binding_of(emitter, value);
    if (binding->frame_word) return binding->frame_word;
    size_t index = 0;
    while (index < emitter->word_busy_until.count && emitter->word_busy_until.items[index] >= emitter->position)
        index++;
    if (index == emitter->word_busy_until.count) VECTOR_PUSH(&emitter->word_busy_until, 0);
    emitter->word_busy_until.items[index] = emitter->liveness.values[value->id].end;
    return binding->frame_word = emitter->first_spill_word + (int32_t)index;
}

void save_in_frame(Emitter *emitter, Node *value) {
    if (set_has(emitter->placement.in_frame, value->id)) return;
    ASSERT(register_of(emitter, value) != NO_REGISTER, "value %u is nowhere", value->id);
    emit_copy(emitter, frame_word(frame_word_of(emitter, value)), reg(register_of(emitter, value)));
    set_add(emitter->placement.in_frame, value->id);
}

void define_in(Emitter *emitter, Node *node, Register which) {
    emitter->placement.holders[which] = node;
    emitter->placement.occupied |= register_bit(which);
    emitter->locked |= register_bit(which);
    binding_of(emitter, node)->current = which;
}

void release_value(Emitter *emitter, Node *value) {
    Register which = register_of(emitter, value);
    if (which != NO_REGISTER) emitter->placement.occupied &= ~register_bit(which);
    set_remove(emitter->placement.in_frame, value->id);
    binding_of(emitter, value)->is_dying = false;
}

static Register evict(Emitter *emitter, RegisterSet among) {
    ASSERT(among, "node %u needs too many registers", emitter->position);
    Register victim = NO_REGISTER;
    uint32_t furthest = 0;
    EACH_REGISTER(which, among) {
        uint32_t use = next_use_around_loop(emitter, emitter->placement.holders[which]);
        if (use < furthest) continue;
        furthest = use;
        victim = which;
    }
    save_in_frame(emitter, emitter->placement.holders[victim]);
    emitter->placement.occupied &= ~register_bit(victim);
    return victim;
}

Register temporary(Emitter *emitter, RegisterSet among) {
    among &= ~emitter->locked;
    RegisterSet vacant = among & ~emitter->placement.occupied;
    Register which = vacant ? (Register)__builtin_ctz(vacant) : evict(emitter, among);
    emitter->locked |= register_bit(which);
    return which;
}

// Where the value would need no further move; or NO_REGISTER.
static Register preferred_register(const Emitter *emitter, const Node *value) {
    const Lifetime *lifetime = &emitter->liveness.values[value->id];
    if (lifetime->phi && emitter->blocks[lifetime->phi->block->index].entry)
        return binding_of(emitter, lifetime->phi)->home;
    unsigned slot = lifetime->argument_slot - 1U;
    return slot < REGISTER_ARGUMENT_COUNT ? argument_register(slot) : NO_REGISTER;
}

Register fresh_result(Emitter *emitter, Node *node) {
    Register preferred = preferred_register(emitter, node);
    RegisterSet vacant = registers_for(node) & ~emitter->locked & ~emitter->placement.occupied;
    bool is_vacant = preferred != NO_REGISTER && vacant & register_bit(preferred);
    return temporary(emitter, is_vacant ? register_bit(preferred) : registers_for(node));
}

static Register register_if_dying(const Emitter *emitter, const Node *input, const Node *result) {
    bool is_reusable = input && !is_constant(input) && binding_of(emitter, input)->is_dying &&
                       registers_for(input) == registers_for(result);
    return is_reusable ? register_of(emitter, input) : NO_REGISTER;
}

Register define_result(Emitter *emitter, Node *node) {
    Register which = NO_REGISTER, preferred = preferred_register(emitter, node);
    bool is_preferred_vacant = preferred != NO_REGISTER && registers_for(node) &
                                                               ~(emitter->locked | emitter->placement.occupied) &
                                                               register_bit(preferred);
    for (uint32_t i = 0; !is_preferred_vacant && i < node->input_count; i++) {
        Register reusable = register_if_dying(emitter, node->inputs[i], node);
        if (reusable != NO_REGISTER && (which == NO_REGISTER || reusable == preferred)) which = reusable;
    }
    if (which == NO_REGISTER) which = fresh_result(emitter, node);
    define_in(emitter, node, which);
    return which;
}

void load_into(Emitter *emitter, Register which, Node *node) {
    Register current = register_of(emitter, node);
    if (is_constant(node))
        emit_constant(emitter, reg(which), node);
    else if (current == NO_REGISTER)
        emit_copy(emitter, reg(which), frame_word(binding_of(emitter, node)->frame_word));
    else if (current != which)
        emit_copy(emitter, reg(which), reg(current));
    ASSERT(is_constant(node) || current != NO_REGISTER || set_has(emitter->placement.in_frame, node->id),
           "value %u is nowhere", node->id);
}

Register define_as_copy(Emitter *emitter, Node *node, Node *input) {
    Register which = register_if_dying(emitter, input, node);
    if (which == NO_REGISTER) {
        if (register_of(emitter, input) != NO_REGISTER) emitter->locked |= register_bit(register_of(emitter, input));
        which = fresh_result(emitter, node);
        load_into(emitter, which, input);
    }
    define_in(emitter, node, which);
    return which;
}

Register use_register(Emitter *emitter, Node *node) {
    Register which = register_of(emitter, node);
    if (which == NO_REGISTER) {
        which = is_constant(node) ? temporary(emitter, registers_for(node)) : fresh_result(emitter, node);
        load_into(emitter, which, node);
        if (!is_constant(node)) define_in(emitter, node, which);
    }
    emitter->locked |= register_bit(which);
    return which;
}

// It is worth loading only if it will be used again, and a register is free.
static bool is_worth_loading(Emitter *emitter, const Node *value) {
    next_use(emitter, value);
    const Use *use = emitter->liveness.values[value->id].uses;
    return !binding_of(emitter, value)->is_dying && use && use->next &&
           registers_for(value) & ~(emitter->placement.occupied | emitter->locked);
}

Operand use_readable(Emitter *emitter, Node *node) {
    if (is_constant(node))
        return is_object_constant(node) ? reg(use_register(emitter, node)) : literal(emitter, node->number);
    if (register_of(emitter, node) != NO_REGISTER || is_worth_loading(emitter, node))
        return reg(use_register(emitter, node));
    ASSERT(set_has(emitter->placement.in_frame, node->id), "value %u is nowhere", node->id);
    return frame_word(binding_of(emitter, node)->frame_word);
}

Operand use_operand(Emitter *emitter, Node *node) {
    return is_immediate(node) ? imm(node->number) : use_readable(emitter, node);
}

void reserve(Emitter *emitter, Register which) {
    Placement *placement = &emitter->placement;
    emitter->locked |= register_bit(which);
    if (!(placement->occupied & register_bit(which))) return;
    Node *holder = placement->holders[which];
    RegisterSet vacant =
        GENERAL_REGISTERS & ~(placement->occupied | emitter->locked | register_bit(RAX) | register_bit(RDX));
    if (vacant) {
        Register refuge = __builtin_ctz(vacant);
        load_into(emitter, refuge, holder);
        define_in(emitter, holder, refuge);
        emitter->locked &= ~register_bit(refuge);
    } else {
        save_in_frame(emitter, holder);
    }
    placement->occupied &= ~register_bit(which);
}
