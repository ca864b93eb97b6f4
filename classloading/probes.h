// The events of classloading/ that can be observed: see support/probe.h.
#pragma once

#include "classloading/cld.h"
#include "support/probe.h"

void probe_cld_created(const Cld *cld);
void probe_cld_unloaded(const Cld *cld);
void probe_cld_freed(const Cld *cld);
void probe_dependency_recorded(const Cld *from, const Class *target);
