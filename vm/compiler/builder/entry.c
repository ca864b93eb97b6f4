// Where a compilation starts: from a call's arguments, or from the locals of an interpreted frame.
#include "classloading/verify/slot_maps.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/runtime/policy.h"

#include <string.h>

enum { MAX_BYTECODE_BYTES = 30000 };

static Node *parameter(Builder *builder, Kind kind, unsigned slot) {
    Node *node = node_new(builder->graph, IR_PARAMETER, kind, 0);
    node->number = slot;
    return add_node(builder, node);
}

static void enter_by_call(Builder *builder) {
    Method *method = builder->frame->method;
    Node **locals = builder->frame->slots;
    unsigned slot = 0;
    if (!method_is_static(method)) {
        locals[slot++] = parameter(builder, KIND_REFERENCE, 0);
        locals[0]->reference = (ReferenceType){.class = method->holder, .is_non_null = true};
    }
    for (DescribedType type = {0}; descriptor_next_parameter(method->descriptor->text, &type);) {
        locals[slot] = parameter(builder, kind_of_type(type.basic), slot);
        locals[slot]->reference = declared_type(type.text);
        slot += type_slot_count(type.basic);
    }
    lock_on_entry(builder);
}

typedef struct {
    bool *is_seen;
    uint16_t *work;
    unsigned work_count;
} Search;

static void search_at(unsigned bci, void *context) {
    Search *search = context;
    if (!search->is_seen[bci]) search->work[search->work_count++] = bci;
    search->is_seen[bci] = true;
}

// In verified code, all the instructions that can read what a local holds agree on its type.
static BasicType type_of_next_read(Search *search, const Method *method, unsigned start_bci, unsigned local) {
    memset(search->is_seen, 0, method->code_length);
    search->work_count = 0;
    search_at(start_bci, search);
    while (search->work_count) {
        unsigned bci = search->work[--search->work_count];
        for (unsigned i = 0; i < method->handler_count; i++)
            if (handler_covers(&method->handlers[i], bci)) search_at(method->handlers[i].handler_bci, search);
        LocalAccess access = instruction_local_access(method->code, bci);
        if (access.reads && access.index == local) return access.type;
        if (access.writes && access.index == local) continue;
        if (instruction_each_target(method->code, bci, search_at, search))
            search_at(bci + instruction_length(method->code, bci), search);
    }
    return TYPE_VOID;
}

static bool is_ever_written(const Method *method, unsigned local) {
    for (unsigned bci = 0; bci < method->code_length; bci += instruction_length(method->code, bci)) {
        LocalAccess access = instruction_local_access(method->code, bci);
        if (access.writes && access.index == local) return true;
    }
    return false;
}

static void enter_by_osr(Builder *builder, unsigned bci) {
    Activation *frame = builder->frame;
    Method *method = frame->method;
    Node *locals = parameter(builder, KIND_LONG, 0);
    if (method->access & ACC_SYNCHRONIZED) frame->lock = parameter(builder, KIND_REFERENCE, 1);
    Search search = {BUILDER_NEW_ARRAY(builder, bool, method->code_length),
                     BUILDER_NEW_ARRAY(builder, uint16_t, method->code_length), 0};
    const uint64_t *live = method_live_locals(method, bci);
    for (unsigned slot = 0; slot < method->max_locals; slot++) {
        BasicType type = slot_bit(live, slot) ? type_of_next_read(&search, method, bci, slot) : TYPE_VOID;
        if (type == TYPE_VOID) continue;
        // A frame holds a reference as a whole address.
        Place place = {locals, .offset = (int32_t)(slot * sizeof(Value)),
                       .type = type == TYPE_REFERENCE ? TYPE_LONG : type, .alias = ALIAS_ANY};
        frame->slots[slot] = add_node(builder, access_new(builder, IR_LOAD, kind_of_type(type), place, 0));
    }
    if (!method_is_static(method) && frame->slots[0] && !is_ever_written(method, 0))
        frame->slots[0]->reference = (ReferenceType){.class = method->holder, .is_non_null = true};
}

static bool starts_block(const Outline *outline, unsigned bci) {
    return outline->blocks[outline->block_at[bci]].start_bci == bci;
}

const char *build_graph(Graph *graph) {
    CompileTask *task = graph->task;
    if (!task->method->code) return "it has no bytecode";
    if (task->method->code_length > MAX_BYTECODE_BYTES) return "it has more than 30000 bytes of bytecode";
    Outline outline = outline_method(&graph->arena, task->method);
    if (outline.failure) return outline.failure;
    bool is_osr = task->osr_bci != NO_OSR_BCI;
    if (is_osr && !starts_block(&outline, task->osr_bci)) return "only the interpreter can reach the loop";
    if (is_osr && method_slot_map(task->method, task->osr_bci).stack_depth)
        return "the loop keeps operands on the stack";

    Builder builder = {.graph = graph, .task = task, .block = block_new(graph, NULL), .frequency = 1};
    builder.block->frequency = 1;
    builder.is_cautious = policy_should_be_cautious(task->method);
    builder.frame = activation_new(&builder, task->method, outline);
    if (is_osr)
        enter_by_osr(&builder, task->osr_bci);
    else
        enter_by_call(&builder);
    build_from(&builder, is_osr ? task->osr_bci : 0);
    return NULL;
}
