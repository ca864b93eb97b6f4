// Where the values are when a block starts, and the moves that bring them there. The first edge that matters decides;
// the other edges adapt, out of line if need be.
#include "vm/compiler/x86_64/emitter.h"

#include <string.h>

// A loop's body needs a few registers of each kind for its own values.
enum { REGISTERS_LEFT_TO_LOOP = 3 };

static uint64_t *copy_set(Emitter *emitter, const uint64_t *set) {
    return arena_copy(&emitter->graph->arena, set, emitter->liveness.set_words * sizeof(uint64_t));
}

static Placement *copy_placement(Emitter *emitter) {
    Placement *copy = arena_copy(&emitter->graph->arena, &emitter->placement, sizeof(Placement));
    copy->in_frame = copy_set(emitter, emitter->placement.in_frame);
    return copy;
}

static void adopt_placement(Emitter *emitter, const Placement *placement) {
    uint64_t *in_frame = emitter->placement.in_frame;
    memcpy(in_frame, placement->in_frame, emitter->liveness.set_words * sizeof(uint64_t));
    emitter->placement = *placement;
    emitter->placement.in_frame = in_frame;
    EACH_REGISTER(which, placement->occupied) binding_of(emitter, placement->holders[which])->current = which;
}

void enter_block(Emitter *emitter, Block *block) {
    BlockCode *code = &emitter->blocks[block->index];
    emitter->is_hot = code->is_hot;
    begin_role(emitter, ROLE_SHARED);
    if (block->loop_end && !emitter->liveness.blocks[block->index].has_inner_loop) asm_mark(emitter->code, MARK_LOOP);
    asm_bind(emitter->code, &code->label);
    if (block->loop_end || code->follows_cold_code) go_calm_if_possible(emitter);
    emitter->block = block;
    if (code->entry) adopt_placement(emitter, code->entry);
}

void leave_block(Emitter *emitter) {
    emitter->blocks[emitter->block->index].in_frame_at_exit = copy_set(emitter, emitter->placement.in_frame);
}

static void place_in_register(Placement *placement, Node *value, Register which) {
    placement->holders[which] = value;
    placement->occupied |= register_bit(which);
}

static void place_in_frame(Emitter *emitter, Placement *placement, Node *value) {
    frame_word_of(emitter, value);
    set_add(placement->in_frame, value->id);
}

// Phis whose input gives up its register go first, so that no other phi takes it.
static void place_phis(Emitter *emitter, Placement *entry, const Edge *edge, uint32_t needed_until) {
    for (Node *phi = edge->to->first; phi->operation == IR_PHI; phi = phi->next) {
        Register which = register_of(emitter, phi->inputs[edge->predecessor_index]);
        bool inherits = which != NO_REGISTER && !(entry->occupied & register_bit(which));
        binding_of(emitter, phi)->home = inherits ? which : NO_REGISTER;
        if (inherits) place_in_register(entry, phi, which);
    }
    for (Node *phi = edge->to->first; phi->operation == IR_PHI; phi = phi->next) {
        Binding *binding = binding_of(emitter, phi);
        if (binding->home != NO_REGISTER) continue;
        RegisterSet vacant = registers_for(phi) & ~entry->occupied;
        if (vacant && next_use(emitter, phi) <= needed_until)
            place_in_register(entry, phi, binding->home = __builtin_ctz(vacant));
        else
            place_in_frame(emitter, entry, phi);
    }
}

// A value that is in a register is expected in the frame too only if it is there on every path already.
static void choose_for_merge(Emitter *emitter, Placement *entry, const Edge *edge) {
    const uint64_t *always_in_frame = emitter->blocks[edge->to->dominator->index].in_frame_at_exit;
    EACH_REGISTER(which, entry->occupied) {
        uint32_t id = entry->holders[which]->id;
        if (!set_has(always_in_frame, id)) set_remove(entry->in_frame, id);
    }
    place_phis(emitter, entry, edge, UINT32_MAX);
}

// What comes from outside is stored before the loop, so that the loop can take its register for free.
static void choose_for_loop(Emitter *emitter, Placement *entry, const Edge *edge) {
    Liveness *liveness = &emitter->liveness;
    const BlockLife *life = &liveness->blocks[edge->to->index];
    uint32_t end = liveness->blocks[edge->to->loop_end->index].end;
    entry->occupied = 0;
    place_phis(emitter, entry, edge, end);
    for (int is_loading = 0; is_loading < 2; is_loading++) {
        EACH_MEMBER(id, liveness, life->live_in[word_index]) {
            Node *value = liveness->values[id].node;
            place_in_frame(emitter, entry, value);
            RegisterSet vacant = registers_for(value) & ~entry->occupied;
            if (life->calls_often || next_use(emitter, value) > end ||
                __builtin_popcount(vacant) <= REGISTERS_LEFT_TO_LOOP)
                continue;
            Register which = register_of(emitter, value);
            bool can_stay = which != NO_REGISTER && vacant & register_bit(which);
            bool has_stayed = which != NO_REGISTER && !can_stay && entry->holders[which] == value;
            if (is_loading ? !has_stayed : can_stay)
                place_in_register(entry, value, can_stay ? which : (Register)__builtin_ctz(vacant));
        }
    }
}

static Placement *choose_placement(Emitter *emitter, const Edge *edge) {
    const uint64_t *live_in = emitter->liveness.blocks[edge->to->index].live_in;
    Placement *entry = copy_placement(emitter);
    for (uint32_t i = 0; i < emitter->liveness.set_words; i++) entry->in_frame[i] &= live_in[i];
    EACH_REGISTER(which, entry->occupied)
    if (!set_has(live_in, entry->holders[which]->id)) entry->occupied &= ~register_bit(which);
    if (edge->to->loop_end)
        choose_for_loop(emitter, entry, edge);
    else if (edge->to->predecessor_count > 1)
        choose_for_merge(emitter, entry, edge);
    return entry;
}

// False if the choice is left to a later, more frequent edge.
static bool try_settle(Emitter *emitter, const Edge *edge) {
    BlockCode *target = &emitter->blocks[edge->to->index];
    target->frequency_seen += edge->frequency;
    bool is_last = ++target->edges_seen == edge->to->predecessor_count || edge->to->loop_end;
    if (!target->entry && (is_last || edge->to->frequency - target->frequency_seen <= 2 * edge->frequency))
        target->entry = choose_placement(emitter, edge);
    return target->entry;
}

static Node *source_of(Node *value, const Edge *edge) {
    return value->operation == IR_PHI && value->block == edge->to ? value->inputs[edge->predecessor_index] : value;
}

static void collect_moves(Emitter *emitter, const Edge *edge) {
    if (edge->to->predecessor_count == 1) return;
    const Placement *entry = emitter->blocks[edge->to->index].entry;
    Liveness *liveness = &emitter->liveness;
    const uint64_t *live_in = liveness->blocks[edge->to->index].live_in;
    EACH_REGISTER(which, entry->occupied) add_move(emitter, reg(which), source_of(entry->holders[which], edge));
    EACH_MEMBER(id, liveness,
                entry->in_frame[word_index] & ~(emitter->placement.in_frame[word_index] & live_in[word_index]))
    add_move(emitter, frame_word(emitter->bindings[id].frame_word), source_of(liveness->values[id].node, edge));
}

static void emit_detour(Emitter *emitter, SlowPath *path) {
    adopt_placement(emitter, path->placement);
    collect_moves(emitter, path->edge);
    emit_moves(emitter);
    asm_jump(emitter->code, ALWAYS, &emitter->blocks[path->edge->to->index].label);
}

static Label *add_detour(Emitter *emitter, const Edge *edge) {
    SlowPath *path = add_hot_slow_path(emitter, NULL, emit_detour);
    path->is_hot &= emitter->blocks[edge->to->index].is_hot;
    path->placement = copy_placement(emitter);
    path->edge = edge;
    return &path->entry;
}

Label *edge_label(Emitter *emitter, const Edge *edge) {
    if (!try_settle(emitter, edge)) return add_detour(emitter, edge);
    collect_moves(emitter, edge);
    bool needs_moves = emitter->moves.count;
    emitter->moves.count = 0;
    return needs_moves ? add_detour(emitter, edge) : &emitter->blocks[edge->to->index].label;
}

// The back edge is the poll's own branch, so a loop pays only for one comparison.
static void close_loop(Emitter *emitter, BlockCode *header) {
    if (!header->poll) return asm_jump(emitter->code, ALWAYS, &header->label); // It goes round only once.
    emit_work_reset(emitter->code);
    asm_op(emitter->code, CMP, DWORD, THREAD_FIELD(gc.mutator.poll), imm(0));
    asm_jump(emitter->code, IF_EQUAL, &header->label);
    asm_mark(emitter->code, ROLE_COLD);
    call_stub_at(emitter, STUB_POLL, header->poll);
    asm_jump(emitter->code, ALWAYS, &header->label);
}

void take_edge(Emitter *emitter, const Edge *edge) {
    if (!try_settle(emitter, edge)) {
        asm_jump(emitter->code, ALWAYS, add_detour(emitter, edge));
        return;
    }
    collect_moves(emitter, edge);
    emit_moves(emitter);
    BlockCode *target = &emitter->blocks[edge->to->index];
    if (edge->to->loop_end == emitter->block)
        close_loop(emitter, target);
    else if (edge->to->index != emitter->block->index + 1)
        asm_jump(emitter->code, ALWAYS, &target->label);
}
