// A method that has been invalidated too often is compiled without speculation. The program may calm down, so that code
// is dropped after a while and the method tries again. The while doubles as long as methods keep coming back.
//
// Invariant: such code is listed, under the hierarchy's lock, until then or until it is freed. That keeps no class
// alive.
#pragma once

#include "codecache/nmethod.h"

void parole_forget(NMethod *nmethod); // It is being freed.

// For the compiler's thread.
void parole_add_locked(NMethod *nmethod);
int64_t parole_deadline_ns(void); // Or NO_DEADLINE.
void parole_grant(void);
