#include "vm/compiler/runtime/parole.h"

#include "classloading/link/hierarchy.h"
#include "support/clock.h"
#include "support/table.h"
#include "vm/compiler/runtime/policy.h"

enum { SHORTEST_TERM_MS = 100, LONGEST_TERM_MS = 60000 };

static Table convicts;
static bool is_term_running;
static int64_t term_ns, deadline_ns;

void parole_add_locked(NMethod *nmethod) {
    if (!is_term_running) {
        int64_t now_ns = clock_now_ns();
        bool is_relapse = now_ns < deadline_ns + term_ns;
        term_ns = is_relapse ? MIN(2 * term_ns, LONGEST_TERM_MS * NS_PER_MS) : SHORTEST_TERM_MS * NS_PER_MS;
        deadline_ns = now_ns + term_ns;
        is_term_running = true;
    }
    table_add(&convicts, hash_pointer(nmethod), nmethod);
}

void parole_forget(NMethod *nmethod) {
    LOCKED_SCOPE(&hierarchy_lock);
    if (table_has_pointer(&convicts, nmethod)) table_remove(&convicts, hash_pointer(nmethod), nmethod);
}

int64_t parole_deadline_ns(void) { return is_term_running ? deadline_ns : NO_DEADLINE; }

// The class of code that was still valid is not freed before this thread polls.
static bool release(void *convict, void *unused) {
    NMethod *nmethod = convict;
    if (nmethod_invalidate(nmethod, "it may speculate again")) policy_forgive_invalidations(nmethod->details->method);
    return true;
}

void parole_grant(void) {
    LOCKED_SCOPE(&hierarchy_lock);
    table_remove_if(&convicts, release, NULL);
    is_term_running = false;
}
