// The natives of rapidan.Unloading.
#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "gc/gc.h"
#include "support/clock.h"
#include "vm/diagnostics/leaks/leaks.h"
#include "vm/jdk/builtins.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

#include <string.h>

static Value collect(JavaThread *thread, Value *arguments) {
    gc_collect(GC_CAUSE_LAST_RESORT);
    return NO_VALUE;
}

static Value explain(JavaThread *thread, Value *arguments) {
    if (!argument_is_present(thread, arguments[0])) return NO_VALUE;
    SCOPED_TEXT(explanation);
    leaks_explain_referent(argument_handle(&arguments[0]), &explanation);
    return ref_value(string_from_text(thread, explanation.chars));
}

static Value now(JavaThread *thread, Value *arguments) { return long_value(clock_uptime_ns()); }

static Value explain_since(JavaThread *thread, Value *arguments) {
    if (!argument_is_present(thread, arguments[2])) return NO_VALUE;
    SCOPED_TEXT(explanation);
    if (leaks_have_younger(arguments[0].as_long))
        leaks_explain_younger(arguments[0].as_long, argument_handle(&arguments[2]), &explanation);
    return ref_value(string_from_text(thread, explanation.chars));
}

// In the order of the constructor of Unloading.Counters.
static Value read_counters(JavaThread *thread, Value *arguments) {
    ClassStatistics classes = class_statistics();
    CodeCacheUsage code = code_cache_usage();
    const uint64_t counters[] = {
        classes.classes_loaded,
        classes.classes_unloaded,
        classes.clds_created,
        classes.clds_unloaded,
        classes.dependencies[DEPENDENCY_RECORDED],
        classes.metadata_used_bytes,
        code.nmethods_installed,
        code.nmethods_freed,
        code.used_bytes,
    };
    Ref array = primitive_array_new(thread, TYPE_LONG, COUNT_OF(counters));
    if (!ref_is_null(array)) memcpy(array_data(array), counters, sizeof counters);
    return ref_value(array);
}

const BuiltinRow unloading_api_builtins[] = {
    {"rapidan/Unloading", "collect", collect},
    {"rapidan/Unloading", "explain", explain},
    {"rapidan/Unloading", "now", now},
    {"rapidan/Unloading", "explainSince", explain_since},
    {"rapidan/Unloading", "readCounters", read_counters},
    {0},
};
