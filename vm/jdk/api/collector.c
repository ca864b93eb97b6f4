// The natives of rapidan.Collector, which holds the collector. A Point's ordinal is one less than its HoldPoint.
#include "codecache/code_cache.h"
#include "gc/observe/stepping.h"
#include "gc/safeguards.h"
#include "logging/phases.h"
#include "vm/jdk/builtins.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/options/options.h"

static Value run_to(JavaThread *thread, Value *arguments) {
    int32_t ordinal = arguments[0].as_int;
    if (ordinal < 0 || ordinal >= HOLD_BEFORE_FREEING)
        throw_new(thread, "IllegalArgumentException", "this VM has no point %d: use its own rapidan.jar", ordinal);
    else
        gc_step_to(arguments[1].as_int ? GENERATION_YOUNG : GENERATION_OLD, (HoldPoint)(ordinal + 1));
    return NO_VALUE;
}

static Value run_young(JavaThread *thread, Value *arguments) {
    gc_collect(GC_CAUSE_EXPLICIT_YOUNG);
    return NO_VALUE;
}

static Value release(JavaThread *thread, Value *arguments) {
    gc_finish_cycle();
    return NO_VALUE;
}

static Value held_ordinal(JavaThread *thread, Value *arguments) { return int_value((int32_t)gc_held_at() - 1); }

static Value fail_copies(JavaThread *thread, Value *arguments) {
    gc_fail_every_nth_copy((uint32_t)arguments[0].as_int);
    return NO_VALUE;
}

// The collector is held just before class unloading,
static Value choose_closure(JavaThread *thread, Value *arguments) {
    code_cache_choose_closure(arguments[0].as_int);
    return NO_VALUE;
}

// and here just after its healing of code.
static Value end_timing(JavaThread *thread, Value *arguments) {
    code_cache_choose_closure(options.direct_code_root_closure);
    return long_value(phase_cycle_ns(PHASE_UNLINK_CODE_ROOTS));
}

const BuiltinRow collector_api_builtins[] = {
    {"rapidan/Collector", "chooseClosure", choose_closure},
    {"rapidan/Collector", "endTiming", end_timing},
    {"rapidan/Collector", "runTo", run_to},
    {"rapidan/Collector", "runYoung", run_young},
    {"rapidan/Collector", "release", release},
    {"rapidan/Collector", "heldOrdinal", held_ordinal},
    {"rapidan/Collector", "failCopies", fail_copies},
    {0},
};
