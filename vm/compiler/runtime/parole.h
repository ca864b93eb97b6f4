// A method that has been invalidated too often is compiled without speculation. The program may calm down, so that code
// is dropped after a while and the method tries again. The while doubles as long as methods keep coming back.
//
// Invariant: only the compiler's thread calls these, and they keep no class alive between calls.
#pragma once

#include "classloading/class.h"

void parole_add(const Method *method, int osr_bci);
int64_t parole_deadline_ns(void); // Or NO_DEADLINE.
void parole_grant(void);
