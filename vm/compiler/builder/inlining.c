// Which calls are inlined, and the building of a callee's body in place of its call.
#include "codecache/nmethod.h"
#include "logging/log.h"
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/frames/prepared.h"
#include "vm/runtime/library/intrinsics.h"

#include <string.h>

// Sizes are in bytes of bytecode, budgets in nodes of the whole graph.
enum {
    TRIVIAL_SIZE = 10,
    SMALL_SIZE = 35,
    HOT_SIZE = 325,
    HOT_BUDGET = 1500,
    SMALL_BUDGET = 3000,
    FORCED_BUDGET = 12000,
    LARGE_CODE_BYTES = 4000, // Of machine code.
    MAX_LOOP_DEPTH = 5,
    MAX_DEPTH = 12,
    MAX_SMALL_DEPTH = 24,
    MAX_FORCED_DEPTH = 60,
    MAX_RECURSION = 1,
};
#define COLD_FREQUENCY 0.03F
#define HOT_FREQUENCY 0.25F

_Static_assert((MAX_FORCED_DEPTH + 3) * (MAX_COMPILED_FRAME_SLOTS + FRAME_SLOTS + APPENDIX_SLOTS) <=
                   JAVA_STACK_RESERVE_SLOTS,
               "deoptimization must find room for every inlined frame");

static bool is_forced(const Method *method) { return method->traits & (TRAIT_FORCE_INLINE | TRAIT_LAMBDA_FORM); }

// NULL if the call should be inlined.
static const char *reason_against(const Builder *builder, const Method *method) {
    if (!method->code) return "no bytecode";
    if (method_stays_interpreted(method)) return "the VM watches it";
    if (method->traits & TRAIT_DONT_INLINE) return "annotated";
    if (method->traits & ~builder->task->method->traits & TRAIT_CHANGES_THREAD) return "changes the current thread";
    if (byte_load_acquire(&method->holder->state) == CLASS_LOADED) return "not verified yet";
    unsigned depth = 0, recursion = 0, size = method->code_length, spent = builder->graph->node_count;
    for (const Activation *frame = builder->frame; frame; frame = frame->caller, depth++)
        recursion += frame->method == method;
    if (depth > MAX_FORCED_DEPTH || spent > FORCED_BUDGET) return "the graph is too large";
    if (is_forced(method)) return NULL;
    if (recursion > MAX_RECURSION) return "recursive";
    if (size <= TRIVIAL_SIZE) return NULL; // The interpreter may skip such a method, and so never prepare it.
    if (!method_cells(method)) return "never run";
    const NMethod *compiled = pointer_load_acquire(&method->nmethod);
    if (compiled && compiled->details->code_bytes > LARGE_CODE_BYTES) return "compiled, and large";
    if (builder->frame->inline_depth >= (size <= SMALL_SIZE ? MAX_SMALL_DEPTH : MAX_DEPTH)) return "too deep";
    if (builder->frequency < COLD_FREQUENCY) return "cold";
    if (size <= SMALL_SIZE) return spent > SMALL_BUDGET ? "out of budget" : NULL;
    if (size > HOT_SIZE || builder->frequency < HOT_FREQUENCY) return "too large";
    return spent > HOT_BUDGET ? "out of budget" : NULL;
}

static void log_decision(const Builder *builder, const Method *method, const char *refusal) {
    int indent = 0;
    for (const Activation *frame = builder->frame; frame; frame = frame->caller) indent += 2;
    LOG_DEBUG(TAGS_JIT_INLINING, "%*s@ %u %s::%s (%u bytes) %s", indent, "", builder->frame->bci,
              class_java_name(method->holder), method->name->text, method->code_length, refusal ? refusal : "inlined");
}

static void build_body(Builder *builder, Method *method, Outline outline) {
    Activation *caller = builder->frame, *callee = activation_new(builder, method, outline);
    Join returns = {0};
    memcpy(callee->slots, top_slots(builder, method->argument_slots), method->argument_slots * sizeof(Node *));
    caller->stack_depth -= method->argument_slots;
    callee->returns = &returns;
    callee->inline_depth = caller->inline_depth + !(is_forced(method) || method->traits & TRAIT_HIDDEN);
    builder->frame = callee;
    lock_on_entry(builder);
    build_from(builder, 0);
    builder->frame = caller;
    continue_at(builder, &returns, NULL);
}

bool try_inline(Builder *builder, Method *method) {
    Outline outline = {.failure = reason_against(builder, method)};
    if (!outline.failure) outline = outline_method(&builder->graph->arena, method);
    // A loop makes up for the call, and is better off with a budget of its own.
    if (!outline.failure && outline.has_loops && !is_forced(method) && builder->frame->inline_depth >= MAX_LOOP_DEPTH)
        outline.failure = "too deep for a loop";
    if (!outline.failure && !keep_class(builder, method->holder)) outline.failure = "unloading";
    if (log_is_enabled(LEVEL_DEBUG, TAGS_JIT_INLINING)) log_decision(builder, method, outline.failure);
    if (outline.failure) return false;
    task_assume_same_code(builder->task, method->holder);
    build_body(builder, method, outline);
    return true;
}
