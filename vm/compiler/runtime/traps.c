#include "vm/compiler/runtime/traps.h"

#include "vm/compiler/runtime/policy.h"
#include "vm/runtime/frames/profile.h"

// A trap costs about a thousandth of a compilation.
enum { TRAPS_PER_HOPELESS_COMPILATION = 4096, FAILED_CHECKS_PER_COMPILATION = 128 };

_Static_assert((int)TRAP_REASON_COUNT <= (int)TRAP_REASON_LIMIT, "a profile has a bit for each reason");

static const struct {
    const char *name;
    bool is_speculation;
} reasons[] = {
#define X(identifier, name, is_speculation) {name, is_speculation},
    EACH_TRAP_REASON(X)
#undef X
};

const char *trap_reason_name(TrapReason reason) { return reasons[reason].name; }

bool trap_has_happened(const Method *method, int bci, TrapReason reason) {
    return profile_has_trap(method, (unsigned)bci, reason);
}

bool trap_record(Trap trap) {
    if (trap_has_happened(trap.method, trap.bci, trap.reason)) return false;
    profile_mark_trap(trap.method, trap.bci, trap.reason);
    return true;
}

// Each check that fails in the second half of the count will throw for itself when the method is compiled again.
static void note_failed_check(NMethod *nmethod, Trap trap) {
    uint32_t count = u32_add_acq_rel(&nmethod->details->trap_count, 1);
    if (count >= FAILED_CHECKS_PER_COMPILATION / 2) trap_record((Trap){trap.method, trap.bci, TRAP_FAILS_OFTEN});
    if (count >= FAILED_CHECKS_PER_COMPILATION) nmethod_invalidate(nmethod, trap_reason_name(trap.reason));
}

void trap_react(NMethod *nmethod, Trap trap, bool is_news) {
    TrapReason reason = trap.reason;
    if (reason >= TRAP_NULL_CHECK && reason <= TRAP_ARRAY_STORE) note_failed_check(nmethod, trap);
    if (!reasons[reason].is_speculation) return;
    // The compiler may have had no choice, as when a constant fails to resolve every time.
    bool is_hopeless = !is_news && !policy_may_speculate(nmethod->details->method);
    if (u32_add_acq_rel(&nmethod->details->trap_count, 1) < TRAPS_PER_HOPELESS_COMPILATION && is_hopeless) return;
    nmethod_invalidate(nmethod, trap_reason_name(reason));
}
