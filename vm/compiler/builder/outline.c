#include "vm/compiler/builder/outline.h"

#include "classloading/class.h"
#include "vm/runtime/threads/stacks.h"
#include "vm/runtime/threads/thread.h"

typedef struct Link {
    struct Link *next;
    struct Vertex *vertex;
} Link;

typedef struct Vertex {
    unsigned start_bci, end_bci;
    Link *successors, *predecessors;
    struct Vertex *next;      // In reverse postorder.
    struct Vertex *loop;      // As OutlineBlock.loop.
    struct Vertex *next_work; // For the walk that is running.
    unsigned postorder, position;
    bool is_visited, is_header, has_side_entry, is_handler;
} Vertex;

typedef struct {
    Arena *arena;
    Method *method;
    Vertex **vertex_at;
    Vertex *current, *first;
    unsigned count;
    Outline outline;
} Outliner;

bool instruction_each_target(const uint8_t *code, unsigned bci, TargetVisitor *visit, void *context) {
    Opcode opcode = code[bci];
    if (opcode < OP_IFEQ) return true;
    if (opcode <= OP_GOTO || opcode == OP_IFNULL || opcode == OP_IFNONNULL) {
        visit(bci + (int16_t)read_u2(code + bci + 1), context);
        return opcode != OP_GOTO;
    }
    if (opcode == OP_GOTO_W) {
        visit(bci + read_u4(code + bci + 1), context);
        return false;
    }
    if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH) {
        Switch instruction = switch_at(code, bci);
        for (unsigned i = 0; i < instruction.case_count; i++) visit(switch_target_bci(&instruction, i), context);
        visit(instruction.default_bci, context);
        return false;
    }
    return opcode > OP_RETURN && opcode != OP_ATHROW;
}

LocalAccess instruction_local_access(const uint8_t *code, unsigned bci) {
    static const BasicType types[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REFERENCE};
    bool is_wide = code[bci] == OP_WIDE;
    Opcode opcode = code[bci + is_wide];
    bool writes = opcode >= OP_ISTORE;
    unsigned first_long = writes ? OP_ISTORE : OP_ILOAD, first_short = writes ? OP_ISTORE_0 : OP_ILOAD_0;
    if (opcode >= first_short && opcode < first_short + 4 * COUNT_OF(types))
        return (LocalAccess){types[(opcode - first_short) / 4], (opcode - first_short) % 4, !writes, writes};
    if (opcode != OP_IINC && (opcode < first_long || opcode >= first_short)) return (LocalAccess){.type = TYPE_VOID};
    unsigned index = is_wide ? read_u2(code + bci + 2) : code[bci + 1];
    if (opcode == OP_IINC) return (LocalAccess){TYPE_INT, index, true, true};
    return (LocalAccess){types[opcode - first_long], index, !writes, writes};
}

static void start_block(unsigned bci, void *context) {
    Outliner *outliner = context;
    if (bci >= outliner->method->code_length || outliner->vertex_at[bci]) return;
    outliner->vertex_at[bci] = ARENA_NEW(outliner->arena, Vertex);
    outliner->vertex_at[bci]->start_bci = bci;
}

static bool find_block_starts(Outliner *outliner) {
    const Method *method = outliner->method;
    start_block(0, outliner);
    for (unsigned bci = 0, next; bci < method->code_length; bci = next) {
        Opcode opcode = method->code[bci];
        next = bci + instruction_length(method->code, bci);
        if (opcode == OP_JSR || opcode == OP_JSR_W) return false;
        bool goes_on = instruction_each_target(method->code, bci, start_block, outliner);
        bool branches = (opcode >= OP_IFEQ && opcode < OP_GOTO) || opcode == OP_IFNULL || opcode == OP_IFNONNULL;
        if (!goes_on || branches) start_block(next, outliner);
    }
    for (unsigned i = 0; i < method->handler_count; i++) {
        start_block(method->handlers[i].start_bci, outliner);
        start_block(method->handlers[i].end_bci, outliner);
        start_block(method->handlers[i].handler_bci, outliner);
        outliner->vertex_at[method->handlers[i].handler_bci]->is_handler = true;
    }
    return true;
}

// Successors are kept with the last in the code first, so that reverse postorder is close to the code's own order.
static void add_successor(unsigned bci, void *context) {
    Outliner *outliner = context;
    Vertex *from = outliner->current, *to = outliner->vertex_at[bci];
    Link **place = &from->successors;
    while (*place && (*place)->vertex->start_bci > bci) place = &(*place)->next;
    if (*place && (*place)->vertex == to) return;
    Link *links = ARENA_NEW_ARRAY(outliner->arena, Link, 2);
    links[0] = (Link){*place, to};
    links[1] = (Link){to->predecessors, from};
    *place = &links[0];
    to->predecessors = &links[1];
}

static void link_block(Outliner *outliner, Vertex *vertex) {
    Method *method = outliner->method;
    unsigned last, next = vertex->start_bci;
    do {
        last = next;
        next += instruction_length(method->code, last);
    } while (next < method->code_length && !outliner->vertex_at[next]);
    vertex->end_bci = next;
    vertex->is_visited = true;
    outliner->current = vertex;
    if (instruction_each_target(method->code, last, add_successor, outliner)) add_successor(next, outliner);
    for (const ExceptionHandler *handler = method->handlers; handler < method->handlers + method->handler_count;
         handler++)
        if (handler_covers(handler, last)) add_successor(handler->handler_bci, outliner);
}

static void search_depth_first(Outliner *outliner) {
    Vertex *top = outliner->vertex_at[0];
    link_block(outliner, top);
    while (top) {
        if (!top->successors) {
            top->postorder = ++outliner->count;
            top->next = outliner->first;
            outliner->first = top;
            top = top->next_work;
            continue;
        }
        Vertex *successor = top->successors->vertex;
        top->successors = top->successors->next;
        if (successor->is_visited) {
            successor->is_header |= !successor->postorder;
            outliner->outline.has_loops |= !successor->postorder && !successor->is_handler;
            continue;
        }
        link_block(outliner, successor);
        successor->next_work = top;
        top = successor;
    }
}

// Walks backwards from the back edges. Inner loops are already collected. To the loops around it, a way into the middle
// of this one counts as a way to its header. (Havlak, "Nesting of reducible and irreducible loops".)
static void collect_loop(Arena *arena, Vertex *header) {
    header->next_work = NULL;
    for (Vertex *work = header; work;) {
        Vertex *vertex = work;
        work = work->next_work;
        for (Link *link = vertex->predecessors; link; link = link->next) {
            Vertex *member = link->vertex;
            if (member->postorder > header->postorder) {
                if (vertex == header) continue;
                header->has_side_entry = true;
                header->predecessors = arena_copy(arena, &(Link){header->predecessors, member}, sizeof(Link));
                continue;
            }
            while (member->loop) member = member->loop;
            if (member == header) continue;
            member->loop = header;
            member->next_work = work;
            work = member;
        }
    }
}

static void collect_loops(Outliner *outliner) {
    Vertex **by_postorder = ARENA_NEW_ARRAY(outliner->arena, Vertex *, outliner->count + 1);
    for (Vertex *vertex = outliner->first; vertex; vertex = vertex->next) by_postorder[vertex->postorder] = vertex;
    for (unsigned i = 1; i <= outliner->count; i++)
        if (by_postorder[i]->is_header) collect_loop(outliner->arena, by_postorder[i]);
}

static void place_members(Outliner *outliner, const Vertex *loop, unsigned side_entry_depth) {
    enum { MAX_SIDE_ENTRY_DEPTH = 5 }; // The body of such a loop is built twice.
    Outline *outline = &outliner->outline;
    if (side_entry_depth > MAX_SIDE_ENTRY_DEPTH) outline->failure = "too many nested loops have two ways in";
    for (Vertex *vertex = loop ? loop->next : outliner->first; vertex; vertex = vertex->next) {
        if (vertex->loop != loop) continue;
        vertex->position = outline->block_count++;
        outline->block_at[vertex->start_bci] = vertex->position;
        if (vertex->is_header) place_members(outliner, vertex, side_entry_depth + vertex->has_side_entry);
        outline->blocks[vertex->position] =
            (OutlineBlock){vertex->start_bci, vertex->end_bci, loop ? loop->position : NO_BLOCK,
                           vertex->is_header ? outline->block_count - 1 : NO_BLOCK};
    }
}

Outline outline_method(Arena *arena, Method *method) {
    if (method->max_locals + method->max_stack > MAX_COMPILED_FRAME_SLOTS)
        return (Outline){.failure = "its frame is too large"};
    Outliner outliner = {
        .arena = arena, .method = method, .vertex_at = ARENA_NEW_ARRAY(arena, Vertex *, method->code_length)};
    if (!find_block_starts(&outliner)) return (Outline){.failure = "it has a subroutine (jsr)"};
    search_depth_first(&outliner);
    collect_loops(&outliner);
    outliner.outline.blocks = ARENA_NEW_ARRAY(arena, OutlineBlock, outliner.count);
    outliner.outline.block_at = ARENA_NEW_ARRAY(arena, uint16_t, method->code_length);
    place_members(&outliner, NULL, 0);
    return outliner.outline;
}
