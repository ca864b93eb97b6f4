// Walks a method's outline in order, opening and closing its loops.
#include "classloading/verify/slot_maps.h"
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/frames/frame.h"

enum { ASSUMED_ITERATIONS = 8 };

Activation *activation_new(Builder *builder, Method *method, Outline outline) {
    Activation *frame = BUILDER_NEW(builder, Activation);
    builder->merge = NULL;
    frame->caller = builder->frame;
    frame->method = method;
    frame->outline = outline;
    frame->joins = BUILDER_NEW_ARRAY(builder, Join, outline.block_count);
    frame->slots = BUILDER_NEW_ARRAY(builder, Node *, method->max_locals + method->max_stack + APPENDIX_SLOTS);
    frame->stack = frame->slots + method->max_locals;
    return frame;
}

static bool continue_at_block(Builder *builder, unsigned index) {
    Activation *frame = builder->frame;
    Join *join = &frame->joins[index];
    bool merges = join->first != join->last;
    return continue_at(builder, join,
                       merges ? method_live_locals(frame->method, frame->outline.blocks[index].start_bci) : NULL);
}

static void build_instructions(Builder *builder, const OutlineBlock *block) {
    Activation *frame = builder->frame;
    const uint8_t *code = frame->method->code;
    for (unsigned bci = block->start_bci; builder->block && bci < block->end_bci; bci = frame->next_bci) {
        frame->bci = bci;
        frame->next_bci = bci + instruction_length(code, bci);
        frame->depth_before = frame->stack_depth;
        frame->state_before = NULL;
        build_instruction(builder, code[bci]);
    }
    if (builder->block) jump(builder, join_at(frame, block->end_bci));
    thread_poll(builder->task->thread);
}

// Which slots the loop may change.
static bool *find_changed_slots(Builder *builder, unsigned header) {
    Activation *frame = builder->frame;
    const OutlineBlock *blocks = frame->outline.blocks;
    const uint8_t *code = frame->method->code;
    bool *is_changed = BUILDER_NEW_ARRAY(builder, bool, frame->method->max_locals + frame->stack_depth);
    for (unsigned i = 0; i < frame->stack_depth; i++) is_changed[frame->method->max_locals + i] = true;
    for (unsigned i = header; i <= blocks[header].loop_last; i++) {
        for (unsigned bci = blocks[i].start_bci; bci < blocks[i].end_bci; bci += instruction_length(code, bci)) {
            LocalAccess access = instruction_local_access(code, bci);
            if (access.writes) is_changed[access.index] = true;
        }
    }
    return is_changed;
}

static void connect(Builder *builder, Block *from, Block *header, unsigned predecessor_index) {
    end_block(builder, node_new(builder->graph, IR_GOTO, KIND_VOID, 0), 1);
    from->successors[0] = (Edge){header, predecessor_index, from->frequency};
    header->predecessors[predecessor_index] = from;
}

// Returns the header's poll. Until the loop is closed, a phi's `number` is its slot.
static Node *open_loop(Builder *builder, unsigned index) {
    Activation *frame = builder->frame;
    unsigned bci = frame->outline.blocks[index].start_bci, local_count = frame->method->max_locals;
    Block *header = block_new(builder->graph, builder->block);
    header->predecessor_count = 2;
    header->predecessors = BUILDER_NEW_ARRAY(builder, Block *, 2);
    connect(builder, builder->block, header, 0);
    builder->block = builder->loop = header;
    builder->frequency = header->frequency = builder->frequency * ASSUMED_ITERATIONS;
    forget_memory(builder, UINT32_MAX);

    bool *is_changed = find_changed_slots(builder, index);
    const uint64_t *live = method_live_locals(frame->method, bci);
    for (unsigned slot = 0; slot < local_count + frame->stack_depth; slot++) {
        if (slot < local_count && !slot_bit(live, slot)) frame->slots[slot] = NULL;
        if (!frame->slots[slot] || !is_changed[slot]) continue;
        Node *phi = phi_new(builder, frame->slots[slot]->kind);
        phi->inputs[0] = frame->slots[slot];
        phi->number = slot;
        frame->slots[slot] = add_node(builder, phi);
    }
    Node *poll = node_new(builder->graph, IR_POLL, KIND_VOID, 0);
    poll->state = state_at(builder, frame, bci, frame->stack_depth);
    return add_node(builder, poll);
}

// The profile's view of how often the loop ends has nothing to do with the assumed number of iterations.
static void rescale_exits(Builder *builder, const Block *header, const Arrival *before_loop) {
    float total = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (Arrival *arrival = builder->newest_arrival; arrival != before_loop; arrival = arrival->older) {
            Edge *edge = arrival->from ? &arrival->from->successors[arrival->successor] : NULL;
            if (!edge || edge->to) continue;
            if (pass == 0) total += edge->frequency;
            if (pass == 1 && total > 0) edge->frequency = edge->frequency / total * header->predecessors[0]->frequency;
        }
    }
}

static void close_loop(Builder *builder, unsigned index, Node *poll) {
    Block *header = poll->block;
    if (!continue_at_block(builder, index)) { // It never goes round.
        header->predecessor_count = 1;
        for (Node *phi = header->first; phi != poll; phi = phi->next) phi->input_count = 1;
        block_remove(poll);
        return;
    }
    for (Node *phi = header->first; phi != poll; phi = phi->next) {
        Node *value = builder->frame->slots[phi->number];
        phi->inputs[1] = value && value->kind == phi->kind ? value : phi;
        note_uses(phi);
    }
    header->loop_end = builder->block;
    builder->graph->has_loops = true;
    connect(builder, builder->block, header, 1);
}

static void build_blocks(Builder *builder, unsigned first, unsigned last);

static void build_loop(Builder *builder, unsigned index) {
    Activation *frame = builder->frame;
    const OutlineBlock *header = &frame->outline.blocks[index];
    // On-stack replacement and coroutines enter in the middle: the rest of that iteration comes first, and then the
    // whole loop.
    unsigned entry = index + 1;
    while (entry <= header->loop_last && !frame->joins[entry].first) entry++;
    if (entry <= header->loop_last) build_blocks(builder, index + 1, header->loop_last);
    if (!continue_at_block(builder, index)) return;
    Block *outer = builder->loop;
    Arrival *before_loop = builder->newest_arrival;
    Node *poll = open_loop(builder, index);
    build_instructions(builder, header);
    build_blocks(builder, index + 1, header->loop_last);
    close_loop(builder, index, poll);
    rescale_exits(builder, builder->loop, before_loop);
    builder->loop = outer;
}

static void build_blocks(Builder *builder, unsigned first, unsigned last) {
    for (unsigned index = first; index <= last; index++) {
        const OutlineBlock *block = &builder->frame->outline.blocks[index];
        if (block->loop_last != NO_BLOCK) {
            build_loop(builder, index);
            index = block->loop_last;
        } else if (continue_at_block(builder, index)) {
            build_instructions(builder, block);
        }
    }
}

void build_from(Builder *builder, unsigned bci) {
    const Outline *outline = &builder->frame->outline;
    if (bci == 0 && outline->blocks[0].loop_last == NO_BLOCK)
        build_instructions(builder, &outline->blocks[0]);
    else
        jump(builder, join_at(builder->frame, bci));
    build_blocks(builder, 0, outline->block_count - 1);
}
