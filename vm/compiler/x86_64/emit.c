// The scan over the blocks, and what comes before and after it.
#include "vm/compiler/backend/machine.h"
#include "vm/compiler/x86_64/emitter.h"
#include "vm/compiler/x86_64/layout.h"

#include <string.h>
#include <sys/platform/x86.h>

bool machine_supports(IrOperation operation) {
    switch (operation) {
    case IR_BIT_COUNT: return CPU_FEATURE_ACTIVE(POPCNT);
    case IR_LEADING_ZEROS: return CPU_FEATURE_ACTIVE(LZCNT);
    case IR_TRAILING_ZEROS: return CPU_FEATURE_ACTIVE(BMI1);
    case IR_ROUND: return CPU_FEATURE_ACTIVE(SSE4_1);
    case IR_MULTIPLY_ADD: return CPU_FEATURE_ACTIVE(FMA);
    case IR_STRIP: return CPU_FEATURE_ACTIVE(AVX2);
    default: return true;
    }
}

static void emit_node(Emitter *emitter, Node *node) {
    switch ((IrOperation)node->operation) {
    case IR_CONSTANT:
    case IR_PHI:
    case IR_KEEP_ALIVE: break;
    case IR_PARAMETER: emit_parameter(emitter, node); break;
    case IR_EXCEPTION: define_in(emitter, node, RAX); break;
    case IR_CATCH_INDEX: define_in(emitter, node, RDX); break;
    case IR_THREAD: asm_mov(emitter->code, QWORD, reg(define_result(emitter, node)), reg(THREAD)); break;
    case IR_ADD ... IR_REVERSE_BYTES: emit_arithmetic(emitter, node); break;
    case IR_CONVERT:
    case IR_REINTERPRET: emit_conversion(emitter, node); break;
    case IR_COMPARE: emit_three_way_comparison(emitter, node); break;
    case IR_SELECT: emit_select(emitter, node); break;
    case IR_LENGTH:
    case IR_LOAD: emit_load(emitter, node); break;
    case IR_MIRROR: emit_mirror(emitter, node); break;
    case IR_STORE: emit_store(emitter, node); break;
    case IR_EXCHANGE ... IR_COMPARE_AND_EXCHANGE: emit_atomic(emitter, node); break;
    case IR_FENCE:
        if (node->number) asm_store_load_fence(emitter->code);
        break;
    case IR_NEW:
    case IR_NEW_ARRAY: emit_allocation(emitter, node); break;
    case IR_LOCK: emit_lock(emitter, node); break;
    case IR_UNLOCK: emit_unlock(emitter, node); break;
    case IR_POLL: emitter->blocks[node->block->index].poll = describe_site(emitter, node, SITE_POLL); break;
    case IR_GUARD: emit_guard(emitter, node); break;
    case IR_STRIP: emit_strip(emitter, node); break;
    case IR_LEAF_CALL: emit_leaf_call(emitter, node); break;
    case IR_CALL: emit_call(emitter, node); break;
    case IR_GOTO:
        leave_block(emitter);
        take_edge(emitter, &node->block->successors[0]);
        break;
    case IR_BRANCH: emit_branch(emitter, node); break;
    case IR_SWITCH: emit_switch(emitter, node); break;
    case IR_RETURN:
    case IR_UNWIND: emit_exit(emitter, node); break;
    case IR_TRAP: call_stub_at(emitter, STUB_TRAP, describe_site(emitter, node, SITE_TRAP)); break;
    case IR_UNREACHABLE: asm_plain(emitter->code, INT3); break;
    }
}

static void emit_block(Emitter *emitter, Block *block) {
    enter_block(emitter, block);
    emitter->fresh = emitter->null_check.object = NULL;
    for (Node *node = block->first; node; node = node->next) {
        Death *deaths = emitter->liveness.deaths[++emitter->position];
        for (Death *death = deaths; death; death = death->next) binding_of(emitter, death->value)->is_dying = true;
        emitter->locked = 0;
        emit_node(emitter, node);
        for (Death *death = deaths; death; death = death->next) release_value(emitter, death->value);
    }
}

static void prepare(Emitter *emitter) {
    Liveness *liveness = &emitter->liveness;
    emitter->bindings = EMITTER_NEW_ARRAY(emitter, Binding, liveness->value_count);
    emitter->blocks = EMITTER_NEW_ARRAY(emitter, BlockCode, emitter->graph->blocks.count);
    emitter->placement.in_frame = EMITTER_NEW_ARRAY(emitter, uint64_t, liveness->set_words);
    emitter->references = EMITTER_NEW_ARRAY(emitter, uint64_t, liveness->set_words);
    for (uint32_t id = 0; id < liveness->value_count; id++)
        if (liveness->values[id].node->kind == KIND_REFERENCE) set_add(emitter->references, id);
    emitter->first_spill_word = outgoing_argument_word(MAX(liveness->max_argument_slots, REGISTER_ARGUMENT_COUNT));
    emitter->slow_paths_end = &emitter->slow_paths;
    find_hot_blocks(emitter);
}

static void add_to_word(Assembler *code, uint32_t position, uint32_t amount) {
    uint32_t word;
    memcpy(&word, code->bytes + position, sizeof word);
    word += amount;
    memcpy(code->bytes + position, &word, sizeof word);
}

static void add_site(Draft *draft, PendingSite *site, const Layout *layout) {
    uint32_t calm = layout_return(layout, site->draft.return_offset, COPY_CALM);
    uint32_t wary = layout_return(layout, site->draft.return_offset, COPY_WARY);
    ASSERT(!calm || site->draft.kind != SITE_POLL, "a poll at %u goes on in the calm copy", calm);
    if (site->access_position) calm = layout_entry(layout, site->access_position, COPY_CALM) + 1; // See faults.c.
    site->draft.return_offset = wary ? wary : calm;
    site->draft.twin_offset = wary ? calm : 0;
    if (site->landing_pad) site->draft.landing_offset = layout_entry(layout, site->landing_pad->position, COPY_WARY);
    draft_add_site(draft, &site->draft);
}

static void finish(Emitter *emitter) {
    Draft *draft = &emitter->graph->task->draft;
    draft->frame_bytes = (uint32_t)((emitter->first_spill_word + emitter->word_busy_until.count) | 1) * 8;
    for (size_t i = 0; i < emitter->frame_size_uses.count; i++)
        add_to_word(emitter->code, emitter->frame_size_uses.items[i], draft->frame_bytes - PROVISIONAL_FRAME_BYTES);
    const Layout *layout = lay_out(emitter->code, emitter->is_twinned, &emitter->graph->arena);
    place_literals(emitter);
    for (PendingSite *site = emitter->sites; site; site = site->next) add_site(draft, site, layout);
    VECTOR_FREE(&emitter->word_busy_until);
    VECTOR_FREE(&emitter->frame_size_uses);
    VECTOR_FREE(&emitter->literals);
    VECTOR_FREE(&emitter->moves);
    VECTOR_FREE(&emitter->listed_words);
}

void machine_emit(Graph *graph) {
    Emitter emitter = {.graph = graph, .code = &graph->task->code, .liveness = analyze_liveness(graph)};
    prepare(&emitter);
    EntryKind entry = emitter.liveness.makes_java_calls ? ENTRY_CALLING : ENTRY_LEAF;
    bool is_osr = graph->task->osr_bci != NO_OSR_BCI;
    Label entry_checks = {0};
    asm_bind(emitter.code, &emitter.start);
    emit_prologue(emitter.code, is_osr ? ENTRY_OSR : entry, emitter.is_twinned, PROVISIONAL_FRAME_BYTES, &entry_checks);
    note_frame_size_use(&emitter);
    EACH_BLOCK(block, graph) emit_block(&emitter, block);
    for (SlowPath *path = emitter.slow_paths; path; path = path->next) {
        asm_mark(emitter.code, path->is_hot ? ROLE_SHARED : ROLE_COLD);
        asm_bind(emitter.code, &path->entry);
        path->emit(&emitter, path);
    }
    asm_mark(emitter.code, ROLE_COLD);
    if (!is_osr) emit_prologue_slow_path(emitter.code, &entry_checks);
    asm_plain(emitter.code, INT3); // So that every return address lies in the code.
    finish(&emitter);
}
