#include "vm/interpreter/hotness.h"

#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/profile.h"
#include "vm/runtime/hot_code_host.h"
#include "vm/runtime/options/options.h"

enum {
    BACK_EDGES_PER_CALL = 4,
    WARM_FRACTION = 8, // Of the compile threshold.
    OSR_REQUEST_PERIOD = 16 * LOOP_PERIOD,
};

// Looks one period ahead, so that a threshold below the period is reached by the first call.
static bool has_reached(uint64_t hotness, uint64_t threshold) { return hotness + CALL_PERIOD > threshold; }

static void profile_if_warm(Method *method, uint32_t hotness) {
    if (!pointer_load(&method->profile) && has_reached(hotness, options.compile_threshold / WARM_FRACTION))
        profile_begin(method);
}

void note_calls(JavaThread *thread, Method *method) {
    uint32_t hotness = u32_load(&method->hotness);
    profile_if_warm(method, hotness);
    if (has_reached(hotness, options.compile_threshold)) hot_code_host_request(thread, method, NO_OSR_BCI);
}

bool note_back_edges(JavaThread *thread, Frame *frame) {
    Method *method = frame->method;
    uint32_t hotness = u32_load(&method->hotness) + LOOP_PERIOD / BACK_EDGES_PER_CALL;
    profile_if_warm(method, hotness);
    // Rounding makes the very next call stop by, and ask for the whole method.
    u32_store(&method->hotness,
              hotness > options.compile_threshold ? align_up(options.compile_threshold, CALL_PERIOD) : hotness);
    if (frame->loop_count % OSR_REQUEST_PERIOD == 0 &&
        frame->loop_count / BACK_EDGES_PER_CALL >= options.compile_threshold)
        hot_code_host_request(thread, method, frame_bci(frame));
    return pointer_load(&method->osr_nmethods);
}
