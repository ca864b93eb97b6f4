// What goes into each of the two copies of layout.h, and where control crosses between them.
//
// Invariant: the calm copy loads a reference only if the thread has found BARRIER_FORWARDING off since its last
// safepoint. Each safepoint but a call is in cold code, and so goes on in the wary copy.
#include "vm/compiler/x86_64/emitter.h"

#define RARELY 0.02F

static bool needs_load_barrier(const Node *node) {
    return node->operation == IR_MIRROR || (node->operation == IR_LOAD && node->type == TYPE_REFERENCE);
}

// Each case of a large switch is rare, and yet the switch is nothing without them.
static bool is_rare(const Block *from, const Edge *edge) {
    if (from->last->operation == IR_CALL) return edge != from->successors;
    float total = from->successors[0].frequency + from->successors[from->successor_count - 1].frequency;
    return from->last->operation == IR_BRANCH && edge->frequency < RARELY * total;
}

// A loop may run for long, however rarely it is entered.
void find_hot_blocks(Emitter *emitter) {
    emitter->blocks[0].is_hot = true;
    EACH_BLOCK(block, emitter->graph) {
        BlockCode *code = &emitter->blocks[block->index];
        code->is_hot |= block->loop_end != NULL;
        if (block->index && !block->successor_count && block->last->operation != IR_RETURN) code->is_hot = false;
        for (const Edge *edge = block->successors; edge < block->successors + block->successor_count; edge++) {
            BlockCode *target = &emitter->blocks[edge->to->index];
            bool is_often_taken = code->is_hot && !is_rare(block, edge);
            target->is_hot |= is_often_taken;
            target->follows_cold_code |= !is_often_taken;
        }
        if (code->is_hot) EACH_NODE(node, block) emitter->is_twinned |= needs_load_barrier(node);
    }
}

void begin_role(Emitter *emitter, MarkKind role) { asm_mark(emitter->code, emitter->is_hot ? role : ROLE_COLD); }

static void jump_if_forwarding(Emitter *emitter, bool is_on, Label *target) {
    asm_test(emitter->code, BYTE, THREAD_FIELD(gc.barriers), imm(BARRIER_FORWARDING));
    asm_jump(emitter->code, is_on ? IF_NOT_ZERO : IF_ZERO, target);
}

static void cross_here(Emitter *emitter, MarkKind role) {
    if (!emitter->is_twinned || !emitter->is_hot) return;
    Label here = {0};
    begin_role(emitter, role);
    jump_if_forwarding(emitter, role == ROLE_CALM_EXIT, &here);
    asm_bind(emitter->code, &here);
    begin_role(emitter, ROLE_SHARED);
}

void go_calm_if_possible(Emitter *emitter) { cross_here(emitter, ROLE_WARY_EXIT); }

void go_wary_if_need_be(Emitter *emitter, const Node *next) {
    while (next && next->operation != IR_CALL && next->operation != IR_RETURN && !needs_load_barrier(next))
        next = next->next;
    if (!next || needs_load_barrier(next)) cross_here(emitter, ROLE_CALM_EXIT);
}

void resume_after_safepoint(Emitter *emitter, SlowPath *path) {
    if (emitter->is_twinned && path->is_from_hot_code) {
        asm_mark(emitter->code, ROLE_WARY_EXIT);
        jump_if_forwarding(emitter, false, &path->resume);
        asm_mark(emitter->code, ROLE_COLD);
    }
    asm_jump(emitter->code, ALWAYS, &path->resume);
}

void let_access_check_null(Emitter *emitter, const Node *object, int64_t offset) {
    NullCheck *check = &emitter->null_check;
    if (check->object != object || check->end != emitter->code->size || (uint64_t)offset > NULL_PAGE_BYTES - QWORD)
        return;
    emitter->code->marks.items[check->role_index].kind = ROLE_WARY;
    check->site->access_position = check->end;
    check->object = NULL;
}
