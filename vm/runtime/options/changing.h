// Changing a flag while the program runs. Its readers take no lock, so the world is stopped for it.
#pragma once

#include "support/base.h"

MUST_USE bool flags_change_at_safepoint(const char *name, const char *value); // As flags_change().
