// Entering, calling and leaving, by the rules of convention.h.
#include "vm/compiler/x86_64/emitter.h"

// A value that has come from other code, in a general register, with an undefined upper half.
static void receive(Emitter *emitter, Node *node, Register from) {
    Register to = kind_is_float(node->kind) ? fresh_result(emitter, node) : from;
    if (node->kind != KIND_LONG && node->kind != KIND_REFERENCE)
        asm_mov(emitter->code, width_of(node), reg(to), reg(from));
    define_in(emitter, node, to);
}

// Parameters come first and in order, so none is loaded into a register that a later one arrives in.
void emit_parameter(Emitter *emitter, Node *node) {
    unsigned slot = (unsigned)node->number;
    if (slot < REGISTER_ARGUMENT_COUNT) {
        receive(emitter, node, argument_register(slot));
        return;
    }
    Register to = define_result(emitter, node);
    asm_mov(emitter->code, width_of(node), reg(to), frame_word(incoming_argument_word(slot, PROVISIONAL_FRAME_BYTES)));
    note_frame_size_use(emitter);
}

void emit_exit(Emitter *emitter, Node *node) {
    if (node->input_count) load_into(emitter, RAX, node->inputs[0]);
    asm_op(emitter->code, ADD, QWORD, reg(RSP), imm(PROVISIONAL_FRAME_BYTES));
    note_frame_size_use(emitter);
    if (node->operation == IR_RETURN)
        asm_plain(emitter->code, RET);
    else
        asm_jump_to(emitter->code, stub(STUB_UNWIND));
}

static void save_survivors(Emitter *emitter, RegisterSet among) {
    EACH_REGISTER(which, emitter->placement.occupied & among) {
        Node *holder = emitter->placement.holders[which];
        if (!binding_of(emitter, holder)->is_dying) save_in_frame(emitter, holder);
    }
}

static void keep_through_call(Node **value, void *context) {
    if (is_value(*value)) binding_of(context, *value)->is_dying = false;
}

static void pass_arguments(Emitter *emitter, Node *node) {
    node_each_state_value(node, ++emitter->graph->visit, keep_through_call, emitter);
    save_survivors(emitter, GENERAL_REGISTERS | FLOAT_REGISTERS);
    bool has_method = node->call->kind == CALL_COMPUTED;
    for (unsigned slot = 0; slot < node->input_count - has_method; slot++) {
        Operand place =
            slot < REGISTER_ARGUMENT_COUNT ? reg(argument_register(slot)) : frame_word(outgoing_argument_word(slot));
        if (node->inputs[slot]) add_move(emitter, place, node->inputs[slot]);
    }
    if (has_method) add_move(emitter, reg(RAX), node->inputs[node->input_count - 1]);
    emit_moves(emitter);
    emitter->placement.occupied = 0;
    for (Death *death = emitter->liveness.deaths[emitter->position]; death; death = death->next)
        if (binding_of(emitter, death->value)->is_dying) release_value(emitter, death->value);
}

static void emit_call_instruction(Emitter *emitter, const Call *call) {
    CompileTask *task = emitter->graph->task;
    switch (call->kind) {
    case CALL_DIRECT:
        if (call->method == task->method && task->osr_bci == NO_OSR_BCI)
            asm_call_label(emitter->code, &emitter->start);
        else
            emit_direct_call(emitter->code, call->method);
        break;
    case CALL_CACHED:
        emit_cached_call(emitter->code, draft_add_inline_cache(&task->draft, (CallTarget){call->named, call->method}));
        break;
    case CALL_VTABLE: emit_vtable_call(emitter->code, call->method, emitter->is_hot ? ROLE_SHARED : ROLE_COLD); break;
    case CALL_COMPUTED: emit_method_call(emitter->code); break;
    case CALL_RUNTIME: emit_runtime_call(emitter->code, call->function); break;
    case CALL_THROW: asm_call(emitter->code, stub(STUB_THROW)); break;
    }
}

void emit_call(Emitter *emitter, Node *node) {
    pass_arguments(emitter, node);
    PendingSite *site = describe_site(emitter, node, SITE_CALL);
    site->draft.catches = node->call->catches;
    site->draft.catch_count = node->call->catch_count;
    site->draft.result_type = node->call->result_type;
    emit_call_instruction(emitter, node->call);
    end_site(emitter, site);
    go_wary_if_need_be(emitter, node->next);
    bool has_landing_pad = !node->next;
    if (has_landing_pad) {
        leave_block(emitter);
        site->landing_pad = edge_label(emitter, &node->block->successors[1]);
    }
    if (node->kind != KIND_VOID) receive(emitter, node, RAX);
    if (has_landing_pad) take_edge(emitter, &node->block->successors[0]);
}

void emit_leaf_call(Emitter *emitter, Node *node) {
    static const Register c_arguments[] = {RDI, RSI, RDX, RCX, R8, R9};
    RegisterSet kept =
        register_bit(RBX) | register_bit(RBP) | register_bit(R12) | register_bit(R13) | register_bit(R14);
    save_survivors(emitter, ~kept);
    unsigned general_count = 0, float_count = 0;
    for (uint32_t i = 0; i < node->input_count; i++) {
        Register to = kind_is_float(node->inputs[i]->kind) ? XMM0 + float_count++ : c_arguments[general_count++];
        add_move(emitter, reg(to), node->inputs[i]);
    }
    emit_moves(emitter);
    emitter->placement.occupied &= kept;
    asm_call_through(emitter->code, literal(emitter, node->number));
    if (kind_is_float(node->kind))
        define_in(emitter, node, XMM0);
    else if (node->kind != KIND_VOID)
        receive(emitter, node, RAX);
}

void call_stub_at(Emitter *emitter, Stub which, PendingSite *site) {
    asm_call(emitter->code, stub(which));
    end_site(emitter, site);
    if (which == STUB_TRAP) asm_mark(emitter->code, MARK_DEAD_END);
}
