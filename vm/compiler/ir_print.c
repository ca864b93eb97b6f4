// The text that -XX:PrintIR shows after each pass.
#include "vm/compiler/ir.h"

#include <ctype.h>

static void print_operation(Text *text, IrOperation operation) {
    static const char *const names[] = {
#define X(name, properties) #name,
        EACH_IR_OPERATION(X)
#undef X
    };
    for (const char *letter = names[operation]; *letter; letter++) text_printf(text, "%c", tolower(*letter));
}

static void print_value(Text *text, const Node *node) {
    if (!node) {
        text_printf(text, " _");
    } else if (is_object_constant(node)) {
        text_printf(text, " <%s#%u>", node->reference.class->name->text, node->id);
    } else if (!is_constant(node)) {
        text_printf(text, " %c%u", "vilfdr"[node->kind], node -> id);
    } else if (node->kind == KIND_REFERENCE) {
        text_printf(text, " null");
    } else if (kind_is_float(node->kind)) {
        Value value = long_value(node->number);
        text_printf(text, " %g", node->kind == KIND_FLOAT ? value.as_float : value.as_double);
    } else {
        text_printf(text, " %ld", node->number);
    }
}

static void print_predicate(Text *text, Predicate predicate) {
    static const char *const names[] = {"==",        "!=",       "<",         ">=",        ">",
                                        "<=",        "<u",       ">=u",       ">u",        "<=u",
                                        "exactly",   "!exactly", "instance",  "!instance", "castable",
                                        "!castable", "storable", "!storable", "last_lock", "!last_lock"};
    text_printf(text, " %s%s", names[predicate.relation], predicate.holds_if_unordered ? "?" : "");
    if (predicate.class) text_printf(text, " %s", predicate.class->name->text);
}

static void print_details(Text *text, const Node *node) {
    switch (node->operation) {
    case IR_SELECT:
    case IR_BRANCH:
    case IR_GUARD: print_predicate(text, node->predicate); break;
    case IR_LOAD:
    case IR_STORE:
        text_printf(text, " %s%s +%ld", node->is_weak ? "weak " : "", type_name(node->type), node->number);
        break;
    case IR_FENCE: text_printf(text, node->number ? " processor" : " compiler"); break;
    case IR_CONVERT: text_printf(text, " %s", type_name(node->type)); break;
    case IR_PARAMETER: text_printf(text, " %ld", node->number); break;
    case IR_NEW:
    case IR_NEW_ARRAY: text_printf(text, " %s", node->reference.class->name->text); break;
    case IR_CALL:
        if (node->call->method)
            text_printf(text, " %s.%s", node->call->method->holder->name->text, node->call->method->name->text);
        break;
    default: break;
    }
}

static void print_state(Text *text, const Node *node) {
    if (node->operation == IR_GUARD || node->operation == IR_TRAP)
        text_printf(text, " (%s)", trap_reason_name(node->reason));
    for (const FrameState *state = node->state; state; state = state->caller) {
        text_printf(text, "  {%s@%u", state->method->name->text, state->bci);
        for (uint32_t i = 0; i < state->count; i++)
            if (state->values[i] || i + 1 < state->count) print_value(text, state->values[i]);
        text_printf(text, "}");
    }
    for (const VirtualState *virtual = node->virtuals; virtual; virtual = virtual->next) {
        text_printf(text, "  [r%u:", virtual->allocation->id);
        for (uint32_t i = 0; i < virtual->count; i++) print_value(text, virtual->values[i]);
        text_printf(text, "]");
    }
}

static void print_node(Text *text, const Node *node) {
    text_printf(text, "   ");
    if (node->kind != KIND_VOID) {
        print_value(text, node);
        text_printf(text, " =");
    }
    text_printf(text, " ");
    print_operation(text, node->operation);
    print_details(text, node);
    for (uint32_t i = 0; i < node->input_count; i++) print_value(text, node->inputs[i]);
    for (uint32_t i = 0; !node->next && i < node->block->successor_count; i++)
        text_printf(text, "%s B%u", i ? "" : " ->", node->block->successors[i].to->index);
    print_state(text, node);
    text_printf(text, "\n");
}

void graph_print(Text *text, const Graph *graph) {
    EACH_BLOCK(block, graph) {
        text_printf(text, "B%u: frequency %.3g", block->index, block->frequency);
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            text_printf(text, "%s B%u", i ? "" : ", from", block->predecessors[i]->index);
        text_printf(text, block->loop_end ? ", loop\n" : "\n");
        EACH_NODE(node, block) print_node(text, node);
    }
}
