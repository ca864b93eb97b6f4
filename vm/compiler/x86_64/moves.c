// Constants, and moves that must act as if they happened at once: on an edge, or ahead of a call.
#include "vm/compiler/x86_64/emitter.h"

#include <string.h>

enum { AREA_LITERALS = AREA_COUNT };

typedef struct EmbeddedOop {
    struct EmbeddedOop *next;
    const Node *constant;
    uint32_t index;
} EmbeddedOop;

uint32_t oop_index(Emitter *emitter, Node *constant) {
    for (EmbeddedOop *oop = emitter->oops; oop; oop = oop->next)
        if (oop->constant == constant) return oop->index;
    CompileTask *task = emitter->graph->task;
    EmbeddedOop *oop = EMITTER_NEW(emitter, EmbeddedOop);
    mutator_unblock(thread_mutator(task->thread));
    *oop = (EmbeddedOop){emitter->oops, constant, task_embed_oop(task, deref(constant->object))};
    mutator_block(thread_mutator(task->thread));
    emitter->oops = oop;
    return oop->index;
}

Operand literal(Emitter *emitter, uint64_t bits) {
    size_t index = 0;
    while (index < emitter->literals.count && emitter->literals.items[index] != bits) index++;
    if (index == emitter->literals.count) VECTOR_PUSH(&emitter->literals, bits);
    return external(AREA_LITERALS, (int64_t)(index * sizeof bits));
}

// They follow the code, so the references to them are completed here.
void place_literals(Emitter *emitter) {
    Assembler *code = emitter->code;
    if (!emitter->literals.count) return;
    asm_align(code, sizeof(uint64_t));
    uint32_t start = code->size;
    for (size_t i = 0; i < emitter->literals.count; i++) asm_data(code, QWORD, emitter->literals.items[i]);
    size_t kept_count = 0;
    for (size_t i = 0; i < code->relocations.count; i++) {
        Relocation relocation = code->relocations.items[i];
        uint32_t distance = (uint32_t)(start + relocation.offset - relocation.instruction_end);
        if (relocation.area == AREA_LITERALS)
            memcpy(code->bytes + relocation.position, &distance, sizeof distance);
        else
            code->relocations.items[kept_count++] = relocation;
    }
    code->relocations.count = kept_count;
}

// Keeps the flags.
void emit_constant(Emitter *emitter, Operand to, Node *constant) {
    Assembler *code = emitter->code;
    int64_t bits = width_of(constant) == DWORD ? (uint32_t)constant->number : constant->number;
    bool is_register = to.kind == OPERAND_REGISTER;
    if (is_object_constant(constant)) {
        Register address = is_register ? to.base : SCRATCH;
        asm_mov(code, DWORD, reg(address), embedded_oop(oop_index(emitter, constant)));
        if (gc_slot_shift) asm_lea(code, QWORD, address, mem_indexed(NO_REGISTER, address, gc_slot_shift, 0));
        if (!is_register) asm_mov(code, QWORD, to, reg(address));
    } else if (is_register && is_xmm(to.base)) {
        if (bits)
            asm_mov(code, QWORD, to, literal(emitter, bits));
        else
            asm_emit(code, XORPS, DWORD, to.base, to);
    } else if (is_register || fits_int32(bits)) {
        asm_mov(code, QWORD, to, imm(bits));
    } else {
        asm_mov(code, QWORD, reg(SCRATCH), imm(bits));
        asm_mov(code, QWORD, to, reg(SCRATCH));
    }
}

static bool is_same_place(Operand one, Operand other) {
    return one.kind == other.kind && one.base == other.base && one.value == other.value;
}

void add_move(Emitter *emitter, Operand to, Node *node) {
    if (is_constant(node)) {
        VECTOR_PUSH(&emitter->moves, (Move){to, imm(0), node});
        return;
    }
    Register current = register_of(emitter, node);
    bool is_in_frame = set_has(emitter->placement.in_frame, node->id);
    ASSERT(current != NO_REGISTER || is_in_frame, "value %u is nowhere", node->id);
    Operand word = frame_word(binding_of(emitter, node)->frame_word),
            from = current == NO_REGISTER ? word : reg(current);
    if (!is_same_place(to, from) && !(is_in_frame && is_same_place(to, word)))
        VECTOR_PUSH(&emitter->moves, (Move){to, from, NULL});
}

static void emit_move(Emitter *emitter, Operand to, Operand from) {
    if (to.kind != OPERAND_REGISTER && from.kind != OPERAND_REGISTER) {
        asm_mov(emitter->code, QWORD, reg(FLOAT_SCRATCH), from);
        from = reg(FLOAT_SCRATCH);
    }
    asm_mov(emitter->code, QWORD, to, from);
}

static bool is_still_read(const Move *moves, size_t count, Operand place) {
    for (size_t i = 0; i < count; i++)
        if (is_same_place(moves[i].from, place)) return true;
    return false;
}

// Constants go last, since they read nothing and may need the scratch register, which also breaks cycles.
void emit_moves(Emitter *emitter) {
    Move *moves = emitter->moves.items;
    size_t pending = emitter->moves.count;
    while (pending) {
        size_t before = pending;
        for (size_t i = pending; i-- > 0;) {
            Move move = moves[i];
            if (!move.constant && is_still_read(moves, pending, move.to)) continue;
            if (!move.constant) emit_move(emitter, move.to, move.from);
            moves[i] = moves[--pending];
            moves[pending] = move;
        }
        if (pending < before) continue;
        Operand saved = moves[0].from;
        emit_move(emitter, reg(SCRATCH), saved);
        for (size_t i = 0; i < pending; i++)
            if (is_same_place(moves[i].from, saved)) moves[i].from = reg(SCRATCH);
    }
    for (size_t i = 0; i < emitter->moves.count; i++)
        if (moves[i].constant) emit_constant(emitter, moves[i].to, moves[i].constant);
    emitter->moves.count = 0;
}

void emit_copy(Emitter *emitter, Operand to, Operand from) { asm_mov(emitter->code, QWORD, to, from); }
