#include "gc/observe/postmortem.h"

#include "gc/heap/forwarding.h"
#include "gc/heap/heap.h"
#include "gc/observe/reporting.h"

static const char *state_name(RegionState state) {
    switch (state) {
    case REGION_FREE: return "is free";
    case REGION_SMALL: return "holds small objects";
    case REGION_MEDIUM: return "holds medium objects";
    case REGION_LARGE: return "starts a large object";
    case REGION_LARGE_REST: return "continues a large object";
    case REGION_CLEARING: return "is being cleared";
    }
    return "is corrupt";
}

void gc_describe_for_crash(uintptr_t address, LinePrinter *say) {
    uint8_t barriers = byte_load(&gc_barriers);
    const char *step = report_current_step();
    say("  %s, in epoch %lu; %zuK of the heap is occupied", step ? step : "Idle", gc_epochs.current,
        heap_occupied_bytes() / KB);
    say("  Barriers:%s%s%s%s", barriers ? "" : " none", barriers & BARRIER_MARKING ? " marking" : "",
        barriers & BARRIER_FORWARDING ? " forwarding" : "", barriers & BARRIER_WEAK ? " weak" : "");
    if (!address) return;
    size_t index = address >> REGION_SHIFT;
    const Region *region = index < MAX_REGIONS ? &gc_regions[index] : NULL;
    if (!region || (region->state == REGION_FREE && !region->freed_at_seconds && !word_load(&region->epoch))) {
        say("  %#lx is in no region that has been used", address);
        return;
    }
    say("  %#lx is in region %zu, which %s%s; it was handed out in epoch %lu, and has %u bytes in use and %u pins",
        address, index, state_name(region->state),
        barriers & BARRIER_FORWARDING && in_collection_set(address) ? " and is being evacuated" : "",
        word_load(&region->epoch), region->used_bytes, u32_load(&region->pin_count));
}
