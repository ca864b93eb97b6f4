#include "support/atomic.h"

__thread void (*atomic_step_hook)(void);

void atomic_step(void) {
    if (UNLIKELY(atomic_step_hook)) atomic_step_hook();
}
