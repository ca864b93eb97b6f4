#include "classloading/probes.h"

#include "logging/recorder.h"

static const char *kind_name(const Cld *cld) {
    return cld->kind == CLD_WEAK_HIDDEN ? "hidden class" : cld->kind == CLD_BOOT ? "boot loader" : "loader";
}

// Of the CLD that this one keeps alive without a dependency.
static uint32_t parent_number(const Cld *cld) {
    const Cld *parent = cld->kind == CLD_WEAK_HIDDEN ? cld->loader_cld : cld->parent;
    return parent ? parent->number : 0;
}

void probe_cld_created(const Cld *cld) {
    RECORD(RECORD_LOADER_CREATED, .texts = {cld->name->text, kind_name(cld)},
           .values = {cld->number, parent_number(cld)});
}

void probe_cld_unloaded(const Cld *cld) { RECORD(RECORD_LOADER_UNLOADED, .values = {cld->number}); }
void probe_cld_freed(const Cld *cld) { RECORD(RECORD_LOADER_FREED, .values = {cld->number}); }

void probe_dependency_recorded(const Cld *from, const Class *target) {
    RECORD(RECORD_LOADER_DEPENDENCY, .texts = {target->name->text}, .values = {from->number, target->cld->number});
}
