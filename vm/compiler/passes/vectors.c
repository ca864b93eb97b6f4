// A counted loop that only computes on the elements of arrays gets a *strip*: at the end of each round, it does as many
// further rounds as fill whole vectors, up to a limit. The loop itself does the rest, and the polling.
#include "vm/compiler/backend/machine.h"
#include "vm/compiler/passes/passes.h"
#include "vm/compiler/strip.h"

#include <string.h>

enum { MAX_STRIP_ROUNDS = 4096, MAX_OFFSET = 1 << 20 };
#define LEAST_CHANCE_TO_GO_ON 0.9F

typedef struct {
    CountedLoop loop;
    Node *sum; // The one phi beside the counter, if there is one.
    Strip strip;
    Node *inputs[MAX_STRIP_INPUTS], *results[MAX_STRIP_STEPS];
    unsigned input_count;
    bool has_failed;
} Plan;

static uint8_t input_for(Plan *plan, Node *value) {
    unsigned at = FIRST_STRIP_INPUT;
    while (at < plan->input_count && plan->inputs[at] != value) at++;
    plan->has_failed |= at == MAX_STRIP_INPUTS || loop_contains(plan->loop.preheader.header, value);
    if (!plan->has_failed && at == plan->input_count) plan->inputs[plan->input_count++] = value;
    return (uint8_t)at;
}

static uint8_t add_step(Plan *plan, Node *result, StripStep step) {
    plan->has_failed |= plan->strip.step_count == MAX_STRIP_STEPS;
    if (plan->has_failed) return NO_STEP;
    plan->results[plan->strip.step_count] = result;
    plan->strip.steps[plan->strip.step_count] = step;
    return (uint8_t)plan->strip.step_count++;
}

// Whether a lane has all of the value, or at least its low bits.
static bool fits_lane(const Plan *plan, Kind kind) {
    unsigned shift = plan->strip.lane_shift;
    return kind == KIND_INT ? shift <= 2 : shift == (kind == KIND_FLOAT ? 2 : 3);
}

static uint8_t step_for(Plan *plan, Node *value) {
    // A conversion changes nothing if the lane has no more bits than it keeps, or was widened by its load.
    while (value->operation == IR_CONVERT && loop_contains(plan->loop.preheader.header, value) &&
           !kind_is_float(value->kind) && value->inputs[0]->kind == KIND_INT &&
           type_size_shift(value->type) >= plan->strip.lane_shift && value->type != TYPE_BOOLEAN)
        value = value->inputs[0];
    for (unsigned i = 0; i < plan->strip.step_count; i++)
        if (plan->results[i] == value) return (uint8_t)i;
    plan->has_failed |= !fits_lane(plan, value->kind);
    return add_step(
        plan, value,
        (StripStep){IR_CONSTANT, value->kind, .left = NO_STEP, .right = NO_STEP, .input = input_for(plan, value)});
}

static bool try_add_access(Plan *plan, Node *node) {
    int64_t offset;
    bool is_store = node->operation == IR_STORE;
    bool is_element = node->inputs[1] && node->alias != ALIAS_ANY && node->number == ARRAY_DATA_OFFSET;
    if (!is_element || node->type == TYPE_REFERENCE ||
        !counted_loop_index_offset(&plan->loop, node->inputs[1], &offset))
        return false;
    if (offset < -MAX_OFFSET || offset > MAX_OFFSET) return false;
    if ((is_store || kind_is_float(node->kind)) && node->shift != plan->strip.lane_shift) return false;
    uint8_t value = is_store ? step_for(plan, node->inputs[2]) : NO_STEP;
    add_step(plan, node,
             (StripStep){node->operation, node->kind, node->type, value, NO_STEP, input_for(plan, node->inputs[0]),
                         (int32_t)offset});
    return true;
}

static bool try_add_arithmetic(Plan *plan, Node *node) {
    bool is_shift = node->operation >= IR_SHIFT_LEFT && node->operation <= IR_SHIFT_RIGHT_UNSIGNED;
    if (!machine_has_vector_form(node->operation, node->kind, plan->strip.lane_shift) || !fits_lane(plan, node->kind))
        return false;
    if (is_shift && !is_constant(node->inputs[1])) return false;
    StripStep step = {node->operation, node->kind, .left = step_for(plan, node->inputs[0]), .right = NO_STEP};
    if (is_shift) step.number = (int32_t)node->inputs[1]->number & (node->kind == KIND_LONG ? 63 : 31);
    if (!is_shift && node->input_count == 2) step.right = step_for(plan, node->inputs[1]);
    add_step(plan, node, step);
    return true;
}

static bool try_add_sum(Plan *plan, Node *addition) {
    Kind kind = addition->kind;
    bool is_whole = plan->strip.lane_shift == (kind == KIND_LONG ? 3 : 2);
    if (addition->operation != IR_ADD || kind_is_float(kind) || !is_whole)
        return false; // The order of float sums matters.
    bool is_first = addition->inputs[0] == plan->sum;
    if (!is_first && addition->inputs[1] != plan->sum) return false;
    add_step(plan, NULL,
             (StripStep){IR_PHI, kind, .left = step_for(plan, addition->inputs[is_first]), .right = NO_STEP});
    return true;
}

// What gets no step here makes the plan fail if a step uses it.
static bool try_add(Plan *plan, Node *node) {
    int64_t offset;
    if (plan->sum && node == plan->sum->inputs[1]) return try_add_sum(plan, node);
    if (node->operation == IR_LOAD || node->operation == IR_STORE) return try_add_access(plan, node);
    if (node->operation == IR_GOTO || node->operation == IR_CONVERT ||
        counted_loop_index_offset(&plan->loop, node, &offset))
        return true;
    return try_add_arithmetic(plan, node);
}

// The header has nothing but its phis, its poll and its test, and one block has the rest.
static bool try_plan(Plan *plan) {
    const CountedLoop *loop = &plan->loop;
    const Block *header = loop->preheader.header, *body = loop->first_checked->block;
    if (loop->step != 1 || loop->counter->kind != KIND_INT || body != header->loop_end ||
        body->index > header->index + 1)
        return false;
    if (body->frequency < LEAST_CHANCE_TO_GO_ON * header->frequency) return false;
    for (Node *node = header->first; node != loop->test; node = node->next) {
        if (node == loop->counter || node->operation == IR_POLL) continue;
        if (node->operation != IR_PHI || plan->sum || node->inputs[1]->block != body ||
            node->inputs[1]->operation != IR_ADD)
            return false;
        plan->sum = node;
        plan->strip.lane_shift = node->kind == KIND_LONG ? 3 : 2;
    }
    bool has_access = false;
    for (const Node *node = loop->first_checked; node; node = node->next) {
        if (node->operation != IR_LOAD && node->operation != IR_STORE) continue;
        plan->strip.lane_shift = MAX(plan->strip.lane_shift, node->shift);
        has_access = true;
    }
    for (Node *node = loop->first_checked; node; node = node->next)
        if (!has_access || !try_add(plan, node)) return false;
    return !plan->has_failed && machine_has_room_for(&plan->strip);
}

static Node *add_choice(const Plan *plan, Test test, Node *if_holds, Node *otherwise) {
    Node *node = node_new_test(plan->loop.preheader.graph, IR_SELECT, KIND_INT, test);
    node->inputs[2] = if_holds;
    node->inputs[3] = otherwise;
    Block *end = plan->loop.preheader.header->loop_end;
    block_insert(end, node, end->last);
    return node;
}

// A round may need what an earlier one has stored, if the two use one array at different offsets.
static bool may_collide(const StripStep *store, const StripStep *other) {
    bool is_access = other->operation == IR_LOAD || other->operation == IR_STORE;
    return store->operation == IR_STORE && is_access && store->number != other->number &&
           type_size_shift(store->type) == type_size_shift(other->type);
}

// Gives a bit for each pair of inputs that must be different arrays. False if two are evidently the same.
static bool try_find_rivals(const Strip *strip, uint16_t *rivals) {
    for (const StripStep *one = strip->steps; one < strip->steps + strip->step_count; one++) {
        for (const StripStep *other = strip->steps; other < strip->steps + strip->step_count; other++) {
            if (!may_collide(one, other)) continue;
            if (one->input == other->input) return false;
            rivals[MIN(one->input, other->input)] |= 1 << MAX(one->input, other->input);
        }
    }
    return true;
}

static Node *count_rounds(const Plan *plan, Node *start, const uint16_t *rivals) {
    const CountedLoop *loop = &plan->loop;
    Graph *graph = loop->preheader.graph;
    Node *most = node_new_number(graph, KIND_INT, MAX_STRIP_ROUNDS), *none = node_new_number(graph, KIND_INT, 0);
    Node *left = loop_add_at_end(loop, IR_SUBTRACT, KIND_INT, loop->limit, loop->is_inclusive ? loop->counter : start);
    Node *rounds = add_choice(plan, test_of(IS_BELOW, left, most), left, most);
    for (unsigned one = FIRST_STRIP_INPUT; one < plan->input_count; one++)
        for (unsigned other = one; other < plan->input_count; other++)
            if (rivals[one] >> other & 1)
                rounds = add_choice(plan, test_of(IS_EQUAL, plan->inputs[one], plan->inputs[other]), none, rounds);
    return loop_add_at_end(loop, IR_AND, KIND_INT, rounds,
                           node_new_number(graph, KIND_INT, -(VECTOR_BYTES >> plan->strip.lane_shift)));
}

static void add_strip(Plan *plan, const uint16_t *rivals) {
    const CountedLoop *loop = &plan->loop;
    Graph *graph = loop->preheader.graph;
    Node *start = plan->inputs[STRIP_START] = loop->counter->inputs[1];
    loop->counter->inputs[1] = plan->inputs[STRIP_END] =
        loop_add_at_end(loop, IR_ADD, KIND_INT, start, count_rounds(plan, start, rivals));
    Node *node = node_new(graph, IR_STRIP, plan->sum ? plan->sum->kind : KIND_VOID, plan->input_count);
    memcpy(node->inputs, plan->inputs, plan->input_count * sizeof(Node *));
    node->strip = arena_copy(&graph->arena, &plan->strip, sizeof plan->strip);
    Block *end = loop->preheader.header->loop_end;
    block_insert(end, node, end->last);
    if (plan->sum) plan->sum->inputs[1] = loop_add_at_end(loop, IR_ADD, node->kind, plan->sum->inputs[1], node);
}

void vectorize_loops(Graph *graph) {
    if (!graph->has_loops || !machine_supports(IR_STRIP)) return;
    EACH_BLOCK(header, graph) {
        if (!header->loop_end) continue;
        Plan plan = {.input_count = FIRST_STRIP_INPUT};
        uint16_t rivals[MAX_STRIP_INPUTS] = {0};
        if (counted_loop_find(&plan.loop, graph, header) && try_plan(&plan) && try_find_rivals(&plan.strip, rivals))
            add_strip(&plan, rivals);
    }
}
