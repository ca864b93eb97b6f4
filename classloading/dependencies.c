// Dependencies between CLDs (after JDK-8198926).
//
// Metadata points at other classes with plain pointers, which the collector does not follow. So a CLD that names a
// class of another one keeps a handle to that one's holder: its loader, or the mirror of a weak hidden class. Marking
// scans this handle with the CLD's others, so the target lives as long as the referrer, and a cycle dies together.
//
// Invariant: recording allocates nothing in the Java heap, cannot fail and reaches no safepoint.
#include "classloading/cld_graph.h"
#include "classloading/probes.h"
#include "gc/safeguards.h"
#include "logging/log.h"

// A loader holds its parent, so one link for each generation serves all of its ancestors' classes.
static bool is_ancestor(const Cld *ancestor, const Cld *of) {
    for (const Cld *cld = cld_parent(of); cld; cld = cld_parent(cld))
        if (cld == ancestor) return true;
    return false;
}

static DependencyOutcome record(Cld *from, const Class *target) {
    Cld *to = target->cld;
    if (to->is_permanent) return DEPENDENCY_SKIPPED_PERMANENT;
    if (to == from || to == from->loader_cld) return DEPENDENCY_SKIPPED_SAME;
    if (is_ancestor(to, from)) {
        for (Cld *child = from; child != to; child = child->parent) cld_keep_parent(child);
        return DEPENDENCY_SKIPPED_ANCESTOR;
    }
    Ref holder = to->kind == CLD_WEAK_HIDDEN ? class_mirror(class_element(target)) : cld_loader(to);

    LOCKED_SCOPE(&from->lock);
    if (table_has_pointer(&from->dependencies, to)) return DEPENDENCY_SKIPPED_DUPLICATE;
    handle_area_add(&from->handles, holder);
    table_add(&from->dependencies, hash_pointer(to), to);
    return DEPENDENCY_RECORDED;
}

static void log_dependency(const Cld *from, const Cld *to) {
    SCOPED_TEXT(text);
    cld_print(&text, from);
    text_printf(&text, " to ");
    cld_print(&text, to);
    LOG_TRACE(TAGS_CLASS_LOADER_DATA, "adding dependency from %s", text.chars);
}

void cld_record_dependency(Cld *from, const Class *target) {
    if (safeguard_is_off(SAFEGUARD_DEPENDENCIES)) return;
    PROBE(race);
    DependencyOutcome outcome = record(from, target);
    word_add_acq_rel(&class_counters.dependencies[outcome], 1);
    if (outcome != DEPENDENCY_RECORDED) return;
    PROBE(dependency_recorded, from, target);
    if (log_is_enabled(LEVEL_TRACE, TAGS_CLASS_LOADER_DATA)) log_dependency(from, target->cld);
}
