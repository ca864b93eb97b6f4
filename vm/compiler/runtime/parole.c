#include "vm/compiler/runtime/parole.h"

#include "classloading/cld_graph.h"
#include "classloading/versions.h"
#include "codecache/nmethod.h"
#include "support/clock.h"
#include "vm/compiler/runtime/policy.h"

enum { SHORTEST_TERM_MS = 100, LONGEST_TERM_MS = 60000 };

// If the class dies and another takes its id, this names some other method, which does no harm.
typedef struct {
    ClassId class_id;
    size_t method_index;
    int osr_bci;
} Convict;

static VECTOR(Convict) convicts;
static int64_t term_ns, deadline_ns;

static size_t index_in_class(const Method *newest) {
    const Class *class = newest->holder;
    return newest->traits & TRAIT_REPLACEMENT ? (size_t)((const Replacement *)newest - class->versions->methods)
                                              : (size_t)(newest - class->methods);
}

void parole_add(const Method *method, int osr_bci) {
    if (method_source(method) != class_newest(method->holder)) return; // It will never be called again.
    if (!convicts.count) {
        int64_t now_ns = clock_now_ns();
        bool is_relapse = now_ns < deadline_ns + term_ns;
        term_ns = is_relapse ? MIN(2 * term_ns, LONGEST_TERM_MS * NS_PER_MS) : SHORTEST_TERM_MS * NS_PER_MS;
        deadline_ns = now_ns + term_ns;
    }
    VECTOR_PUSH(&convicts, (Convict){method->holder->id, index_in_class(method), osr_bci});
}

int64_t parole_deadline_ns(void) { return convicts.count ? deadline_ns : NO_DEADLINE; }

void parole_grant(void) {
    for (; convicts.count; mutator_poll(current_mutator)) {
        Convict convict = VECTOR_POP(&convicts);
        Class *class = class_try_keep_alive(convict.class_id);
        if (!class || convict.method_index >= class->method_count) continue;
        Method *method = method_newest(&class->methods[convict.method_index]);
        NMethod *code = convict.osr_bci == NO_OSR_BCI ? pointer_load_acquire(&method->nmethod)
                                                      : nmethod_find_osr(method, convict.osr_bci);
        if (code) nmethod_invalidate(code, "it may speculate again");
        policy_forgive_invalidations(method);
    }
}
