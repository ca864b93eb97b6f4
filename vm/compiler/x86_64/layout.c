// The code is cut into pieces that control enters only at the top. A part is a piece in one of the copies.
#include "vm/compiler/x86_64/layout.h"

#include "support/check.h"

#include <string.h>

enum { NO_JUMP = ALWAYS + 1, SHORT_JUMP_BYTES = 2, LOOP_ALIGNMENT = 16 };

typedef struct {
    uint32_t start, end; // Without the jump that may close it.
    uint32_t target;     // That jump's position.
    uint8_t condition, role;
    bool falls_through;
} Piece;

typedef struct Part {
    const Piece *piece; // NULL if the copy lacks it.
    uint32_t offset;
    bool is_aligned;
    uint8_t jump_count;
    struct Jump {
        uint8_t condition;
        bool is_short;
        const struct Part *to;
    } jumps[2];
} Part;

struct Layout {
    Assembler old;
    bool is_twinned;
    uint32_t *piece_at; // For each byte.
    uint32_t piece_count;
    Piece *pieces;
    Part *parts; // Those of the calm copy, then those of the wary one.
};

static uint32_t target_of_distance(const Assembler *code, uint32_t position) {
    uint32_t distance;
    memcpy(&distance, code->bytes + position, sizeof distance);
    return position + 4 + distance;
}

static uint32_t jump_bytes(ConditionCode condition, bool is_short) {
    return is_short ? SHORT_JUMP_BYTES : condition == ALWAYS ? 5 : 6;
}

// Closes the piece with the jump at that position, and gives the position after it.
static uint32_t read_jump(const Assembler *code, uint32_t position, Piece *piece) {
    const uint8_t *bytes = code->bytes + position;
    bool is_short = bytes[0] != 0x0f && bytes[0] != 0xe9;
    piece->condition = bytes[0] == 0xeb || bytes[0] == 0xe9 ? ALWAYS : bytes[!is_short] & 15;
    piece->falls_through = piece->condition != ALWAYS;
    piece->end = position;
    uint32_t after = position + jump_bytes(piece->condition, is_short);
    piece->target = is_short ? after + (int8_t)bytes[1] : target_of_distance(code, after - 4);
    return after;
}

#define EACH_MARK(mark, code) \
    for (const Mark *mark = (code)->marks.items; mark < (code)->marks.items + (code)->marks.count; mark++)

static void cut_into_pieces(Layout *layout, Arena *arena) {
    const Assembler *code = &layout->old;
    uint32_t *is_cut = layout->piece_at = ARENA_NEW_ARRAY(arena, uint32_t, code->size + 1);
    EACH_MARK(mark, code) {
        Piece piece = {.target = mark->position};
        if (mark->kind == MARK_JUMP) is_cut[read_jump(code, mark->position, &piece)] = true;
        is_cut[mark->kind == MARK_DISTANCE ? target_of_distance(code, mark->position) : piece.target] = true;
    }
    is_cut[0] = true;
    layout->pieces = ARENA_NEW_ARRAY(arena, Piece, 2 * code->marks.count + 1);
    for (uint32_t position = 0, end = 0; position < code->size; layout->piece_count++) {
        do end++;
        while (end < code->size && !is_cut[end]);
        layout->pieces[layout->piece_count] = (Piece){position, end, .condition = NO_JUMP, .falls_through = true};
        while (position < end) layout->piece_at[position++] = layout->piece_count;
    }
    layout->piece_at[code->size] = layout->piece_count;
}

static void describe_pieces(Layout *layout) {
    uint32_t index = 0;
    uint8_t role = ROLE_SHARED;
    EACH_MARK(mark, &layout->old) {
        uint32_t marked = layout->piece_at[mark->position];
        if (mark->kind == MARK_JUMP) read_jump(&layout->old, mark->position, &layout->pieces[marked]);
        if (mark->kind == MARK_DEAD_END) layout->pieces[marked - 1].falls_through = false;
        if (mark->kind < ROLE_SHARED) continue;
        while (index < marked) layout->pieces[index++].role = role;
        role = mark->kind;
    }
    while (index < layout->piece_count) layout->pieces[index++].role = role;
}

static bool copy_has(const Layout *layout, Copy copy, MarkKind role) {
    if (role == ROLE_SHARED) return copy == COPY_CALM || layout->is_twinned;
    if (role == ROLE_CALM_EXIT) return copy == COPY_CALM;
    return copy == COPY_WARY && (role == ROLE_COLD || layout->is_twinned);
}

// Only forward jumps count, so that a search through them ends.
static bool only_jumps_on(const Piece *piece) {
    return piece->start == piece->end && piece->condition == ALWAYS && piece->target > piece->start;
}

static Part *part_of(const Layout *layout, uint32_t index, Copy copy) {
    return &layout->parts[copy * layout->piece_count + index];
}

// What runs next when control comes to that piece.
static Part *find_part(const Layout *layout, uint32_t index, Copy copy) {
    for (;;) {
        ASSERT(index < layout->piece_count, "control runs off the end of the code");
        const Piece *piece = &layout->pieces[index];
        Copy found = piece->role == ROLE_COLD ? COPY_WARY : layout->is_twinned ? copy : COPY_CALM;
        if (!copy_has(layout, found, piece->role))
            index++;
        else if (only_jumps_on(piece))
            index = layout->piece_at[piece->target];
        else
            return part_of(layout, index, found);
    }
}

static void add_jump(Part *part, ConditionCode condition, const Part *to) {
    part->jumps[part->jump_count++] = (struct Jump){condition, true, to};
}

static void choose_jumps(const Layout *layout, Part *part, Copy copy, const Part *following) {
    const Piece *piece = part->piece;
    Copy of_target = piece->role == ROLE_WARY_EXIT ? COPY_CALM : piece->role == ROLE_CALM_EXIT ? COPY_WARY : copy;
    const Part *taken =
        piece->condition == NO_JUMP ? NULL : find_part(layout, layout->piece_at[piece->target], of_target);
    const Part *next = piece->falls_through ? find_part(layout, (uint32_t)(piece - layout->pieces) + 1, copy) : NULL;
    if (taken && taken != following) add_jump(part, piece->condition, taken);
    if (next && next != following)
        add_jump(part, taken && taken == following ? negated(piece->condition) : ALWAYS, next);
}

static void make_parts(Layout *layout, Arena *arena) {
    layout->parts = ARENA_NEW_ARRAY(arena, Part, 2 * (size_t)layout->piece_count);
    const Part *following = NULL;
    for (int copy = COPY_WARY; copy >= COPY_CALM; copy--) {
        for (uint32_t index = layout->piece_count; index-- > 0;) {
            const Piece *piece = &layout->pieces[index];
            if (!copy_has(layout, copy, piece->role) || only_jumps_on(piece)) continue;
            Part *part = part_of(layout, index, copy);
            part->piece = piece;
            choose_jumps(layout, part, copy, following);
            following = part;
        }
    }
    EACH_MARK(mark, &layout->old) {
        if (mark->kind == MARK_LOOP) find_part(layout, layout->piece_at[mark->position], COPY_CALM)->is_aligned = true;
    }
}

#define EACH_PART(part, layout)                                                                            \
    for (Part *part = (layout)->parts; part < (layout)->parts + 2 * (size_t)(layout)->piece_count; part++) \
        if (part->piece)

static void place_parts(Layout *layout) {
    uint32_t offset = 0;
    EACH_PART(part, layout) {
        part->offset = part->is_aligned ? (uint32_t)align_up(offset, LOOP_ALIGNMENT) : offset;
        offset = part->offset + part->piece->end - part->piece->start;
        for (int i = 0; i < part->jump_count; i++)
            offset += jump_bytes(part->jumps[i].condition, part->jumps[i].is_short);
    }
}

// Every jump starts short and only grows, so this comes to an end.
static bool lengthen_jumps(Layout *layout) {
    bool has_changed = false;
    EACH_PART(part, layout) {
        uint32_t end = part->offset + part->piece->end - part->piece->start;
        for (struct Jump *jump = part->jumps; jump < part->jumps + part->jump_count; jump++) {
            end += jump_bytes(jump->condition, jump->is_short);
            int32_t distance = (int32_t)(jump->to->offset - end);
            if (!jump->is_short || distance == (int8_t)distance) continue;
            jump->is_short = false;
            has_changed = true;
        }
    }
    return has_changed;
}

static void write_parts(const Layout *layout, Assembler *code) {
    EACH_PART(part, layout) {
        if (part->is_aligned) asm_align(code, LOOP_ALIGNMENT);
        asm_bytes(code, layout->old.bytes + part->piece->start, part->piece->end - part->piece->start);
        for (const struct Jump *jump = part->jumps; jump < part->jumps + part->jump_count; jump++) {
            uint32_t end = code->size + jump_bytes(jump->condition, jump->is_short);
            asm_jump_by(code, jump->condition, jump->is_short, (int32_t)(jump->to->offset - end));
        }
    }
}

uint32_t layout_entry(const Layout *layout, uint32_t position, Copy copy) {
    return find_part(layout, layout->piece_at[position], copy)->offset;
}

uint32_t layout_return(const Layout *layout, uint32_t position, Copy copy) {
    const Part *part = part_of(layout, layout->piece_at[position - 1], copy);
    return part->piece ? part->offset + position - part->piece->start : 0;
}

static void complete_references(const Layout *layout, Assembler *code, Copy copy) {
    EACH_MARK(mark, &layout->old) {
        uint32_t end = mark->kind == MARK_DISTANCE ? layout_return(layout, mark->position + 4, copy) : 0;
        if (!end) continue;
        uint32_t target = target_of_distance(&layout->old, mark->position);
        uint32_t distance = (target ? layout_entry(layout, target, copy) : 0) - end; // A recursive call chooses anew.
        memcpy(code->bytes + end - 4, &distance, sizeof distance);
    }
    for (size_t i = 0; i < layout->old.relocations.count; i++) {
        Relocation relocation = layout->old.relocations.items[i];
        uint32_t end = layout_return(layout, relocation.instruction_end, copy);
        relocation.position += end - relocation.instruction_end;
        relocation.instruction_end = end;
        if (end) VECTOR_PUSH(&code->relocations, relocation);
    }
}

Layout *lay_out(Assembler *code, bool is_twinned, Arena *arena) {
    Layout *layout = ARENA_NEW(arena, Layout);
    *layout = (Layout){.old = *code, .is_twinned = is_twinned};
    *code = (Assembler){0};
    cut_into_pieces(layout, arena);
    describe_pieces(layout);
    make_parts(layout, arena);
    do place_parts(layout);
    while (lengthen_jumps(layout));
    write_parts(layout, code);
    complete_references(layout, code, COPY_CALM);
    complete_references(layout, code, COPY_WARY);
    asm_free(&layout->old);
    return layout;
}
