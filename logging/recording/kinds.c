#include "logging/recording/kinds.h"

// Streams that are thinned by sample, loader or nmethod take its number from the first value, whether or not it has a
// name here.
const KindInfo record_kinds[RECORD_KIND_COUNT] = {
    [RECORD_CYCLE_START] = {STREAM_CYCLES, FORM_BEGIN, "cycle", "Cycle", .texts = {"cause"},
                            .values = {"number", "young", "stretch"}},
    [RECORD_CYCLE_END] = {STREAM_CYCLES, FORM_END, "cycle", .name = "Cycle"},
    [RECORD_SAFEPOINT] = {STREAM_CYCLES, FORM_SPAN, "safepoint", .values = {"reaching_ns", "cleanup_ns"}},
    [RECORD_PHASE] = {STREAM_PHASES, FORM_SPAN, "phase", .texts = {"phase"}},
    [RECORD_BARRIERS] = {STREAM_PHASES, FORM_INSTANT, "barriers", "Barriers", .values = {"marking", "load", "weak"}},
    [RECORD_TASK] = {STREAM_PHASES, FORM_SPAN, .category = "task"},
    [RECORD_WORK] = {STREAM_WORK, FORM_SPAN, .category = "work"},

    [RECORD_HEAP] = {STREAM_CYCLES, FORM_COUNTER, "heap", "Heap", .values = {NULL, "used", "committed"}},
    [RECORD_LOADED] = {STREAM_CYCLES, FORM_COUNTER, "heap", "Loaded", .values = {NULL, "loaders", "nmethods"}},
    [RECORD_REGIONS] = {STREAM_MAPS, FORM_INSTANT, "heap", "Regions", .texts = {"map", "generations"},
                        .values = {NULL, "count", "region_bytes"}},
    [RECORD_SAMPLED_HEAP] = {STREAM_SAMPLES, FORM_COUNTER, "heap", "Heap", .values = {NULL, "used", "committed"}},
    [RECORD_SAMPLED_LOADED] = {STREAM_SAMPLES, FORM_COUNTER, "heap", "Loaded", .values = {NULL, "loaders", "nmethods"}},
    [RECORD_SAMPLED_REGIONS] = {STREAM_SAMPLES, FORM_INSTANT, "heap", "Regions", .texts = {"map", "generations"},
                                .values = {NULL, "count", "region_bytes"}},

    [RECORD_LOADER_CREATED] = {STREAM_LOADERS, FORM_INSTANT, "loader", "Created", .texts = {"name", "kind"},
                               .values = {"id", "parent"}},
    [RECORD_LOADER_DEPENDENCY] = {STREAM_LOADERS, FORM_INSTANT, "loader", "Dependency", .texts = {"class"},
                                  .values = {"id", "on"}},
    [RECORD_LOADER_UNLOADED] = {STREAM_LOADERS, FORM_INSTANT, "loader", "Unloaded", .values = {"id"}},
    [RECORD_LOADER_FREED] = {STREAM_LOADERS, FORM_INSTANT, "loader", "Freed", .values = {"id"}},

    [RECORD_NMETHOD_COMPILED] = {STREAM_NMETHODS, FORM_INSTANT, "nmethod", "Compiled", .texts = {"method"},
                                 .values = {"id", "bytes", "oops"}},
    [RECORD_NMETHOD_INVALIDATED] = {STREAM_NMETHODS, FORM_INSTANT, "nmethod", "Invalidated", .texts = {"reason"},
                                    .values = {"id"}},
    [RECORD_NMETHOD_FREED] = {STREAM_NMETHODS, FORM_INSTANT, "nmethod", "Freed", .values = {"id"}},
    [RECORD_NMETHODS_ARMED] = {STREAM_PHASES, FORM_INSTANT, "nmethod", "Armed", .values = {"count"}},
    [RECORD_NMETHOD_HEALED] = {STREAM_WORK, FORM_INSTANT, "nmethod", "Healed", .texts = {"occasion"}, .values = {"id"}},
    [RECORD_NMETHODS_HEALED] = {STREAM_PHASES, FORM_SPAN, "nmethod", "Healed the rest", .texts = {"way"},
                                .values = {"visited"}},

    [RECORD_NOTE] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Note", .texts = {"text"}},
    [RECORD_OBJECT_WATCHED] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Watched", .texts = {"name", "class"},
                               .values = {"id", "address", "omitted"}},
    [RECORD_OBJECT_COLOUR] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Colour", .texts = {"colour"}, .values = {"id"}},
    [RECORD_OBJECT_LOGGED] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Logged", .values = {"id"}},
    [RECORD_OBJECT_DRAINED] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Drained", .values = {"id"}},
    [RECORD_OBJECT_CHOSEN] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Chosen", .values = {"id"}},
    [RECORD_OBJECT_COPIED] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Copied", .values = {"id", "address"}},
    [RECORD_OBJECT_SETTLED] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Settled", .values = {"id", "address"}},
    [RECORD_OBJECT_SLOT] = {STREAM_OBJECTS, FORM_INSTANT, "object", "Slot", .texts = {"field", "cause"},
                            .values = {"id", "target", "address"}},
};
