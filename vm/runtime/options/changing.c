#include "vm/runtime/options/changing.h"

#include "support/mutator.h"
#include "vm/runtime/options/flags.h"

bool flags_change_at_safepoint(const char *name, const char *value) {
    world_stop();
    bool is_changed = flags_change(name, value);
    world_resume();
    return is_changed;
}
