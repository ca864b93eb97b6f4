#include "codecache/probes.h"

#include "logging/recorder.h"

static __thread int64_t healing_start_ns;

void probe_nmethods_armed(size_t count) { RECORD(RECORD_NMETHODS_ARMED, .values = {(int64_t)count}); }

void probe_nmethod_healed_early(const NMethod *nmethod, const char *occasion) {
    RECORD(RECORD_NMETHOD_HEALED, .texts = {occasion}, .values = {nmethod->details->compile_id});
}

void probe_healing_begins(void) { healing_start_ns = clock_now_ns(); }

void probe_healing_ended(size_t count, bool was_direct) {
    RECORD(RECORD_NMETHODS_HEALED, .texts = {was_direct ? "direct" : "general"}, .values = {(int64_t)count},
           .start_ns = healing_start_ns);
}
