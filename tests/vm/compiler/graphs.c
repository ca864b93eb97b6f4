#include "tests/vm/compiler/graphs.h"

Graph graph;
CompileTask task;
Class some_class = {.instance_bytes = 32};
Block *here;

static Method method = {.max_locals = 1};
static unsigned parameter_count;

void graph_set_up(void) {
    task = (CompileTask){.method = &method, .osr_bci = NO_OSR_BCI, .may_speculate = true};
    graph = (Graph){.task = &task};
    here = block_new(&graph, NULL);
    parameter_count = 0;
}

void graph_tear_down(void) {
    graph_free(&graph);
    asm_free(&task.code);
    draft_free(&task.draft);
}

Node *add(IrOperation operation, Kind kind, unsigned input_count, Node *const *inputs) {
    Node *node = node_new(&graph, operation, kind, input_count);
    for (unsigned i = 0; i < input_count; i++) node->inputs[i] = inputs[i];
    block_insert(here, node, NULL);
    return node;
}

Node *parameter(Kind kind) {
    Node *node = add(IR_PARAMETER, kind, 0, NULL);
    node->number = parameter_count++;
    return node;
}

Node *with_local(Node *node, Node *value) {
    node->state = frame_state_new(&graph, &method, 0, 0, NULL);
    node->state->values[0] = value;
    return node;
}

Node *new_object(void) {
    Node *node = with_local(add(IR_NEW, KIND_REFERENCE, 0, NULL), NULL);
    node->reference.class = &some_class;
    graph.has_allocations = true;
    return node;
}

static Node *at_field(Node *access, unsigned field, BasicType type) {
    access->number = HEADER_BYTES + 4 * field;
    access->alias = field;
    access->type = type;
    return access;
}

Node *load_field(Node *object, unsigned field, BasicType type) {
    return at_field(ADD_NODE(IR_LOAD, kind_of_type(type), object, NULL), field, type);
}

Node *store_field(Node *object, unsigned field, Node *value) {
    return at_field(ADD_NODE(IR_STORE, KIND_VOID, object, NULL, value), field,
                    value->kind == KIND_REFERENCE ? TYPE_REFERENCE : TYPE_INT);
}

Node *guard_that(Relation relation, Node *left, Node *right) {
    Node *guard = with_local(ADD_NODE(IR_GUARD, KIND_VOID, left, right), NULL);
    guard->predicate.relation = relation;
    return guard;
}

static void connect(Block *from, Block *to) {
    if (!from->successors) from->successors = ARENA_NEW_ARRAY(&graph.arena, Edge, 2);
    if (!to->predecessors) to->predecessors = ARENA_NEW_ARRAY(&graph.arena, Block *, 2);
    from->successors[from->successor_count++] = (Edge){to, to->predecessor_count, 1};
    to->predecessors[to->predecessor_count++] = from;
}

static Block *go_on_after(Block *block) {
    here = block_new(&graph, block);
    connect(block, here);
    return here;
}

TestLoop begin_loop(Node *start, Node *limit) {
    TestLoop loop = {.entry = here};
    graph.has_loops = true;
    add(IR_GOTO, KIND_VOID, 0, NULL);
    loop.header = go_on_after(loop.entry);
    loop.counter = ADD_NODE(IR_PHI, KIND_INT, start, NULL);
    with_local(add(IR_POLL, KIND_VOID, 0, NULL), loop.counter);
    ADD_NODE(IR_BRANCH, KIND_VOID, loop.counter, limit)->predicate.relation = IS_LESS;
    loop.body = go_on_after(loop.header);
    return loop;
}

void end_loop(const TestLoop *loop) {
    loop->counter->inputs[1] = ADD_NODE(IR_ADD, KIND_INT, loop->counter, int_constant(1));
    add(IR_GOTO, KIND_VOID, 0, NULL);
    connect(here, loop->header);
    loop->header->loop_end = here;
    go_on_after(loop->header);
}

void finish_and_run(Node *result, void (*pass)(Graph *graph)) {
    add(IR_RETURN, KIND_VOID, result ? 1 : 0, &result);
    graph_verify(&graph, "building");
    pass(&graph);
    if (!task.code.size) graph_verify(&graph, "the pass"); // Emitting renumbers the nodes.
}

size_t count_of(IrOperation operation, const Block *block) {
    size_t count = 0;
    EACH_BLOCK(each, &graph) {
        EACH_NODE(node, each) count += node->operation == operation && (!block || each == block);
    }
    return count;
}
