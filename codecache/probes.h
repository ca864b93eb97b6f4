// The events of codecache/ that can be observed: see support/probe.h.
#pragma once

#include "codecache/nmethod.h"
#include "support/probe.h"

void probe_nmethods_armed(size_t count);
void probe_nmethod_healed_early(const NMethod *nmethod, const char *occasion);
// One worker's share of the healing.
void probe_healing_begins(void);
void probe_healing_ended(size_t count, bool was_direct);
