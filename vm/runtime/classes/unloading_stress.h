// -XX:+StressClassUnloading: unload as early and as often as is legal, and make any use of what is gone fail loudly.
// Both functions write to standard error, so that a program's own output stays what it is.
#pragma once

void unloading_stress_start(void); // Before the boot.
void unloading_stress_print_totals(void);
