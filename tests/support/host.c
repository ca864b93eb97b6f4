// The host of tests that have no collector, whose threads have nothing to catch up on.
#include "support/host.h"

void support_host_resume(Mutator *self) {}
