#include "tests/support/interleaving.h"

#include "support/atomic.h"
#include "support/lock.h"

static unsigned steps_left;
static void (*waiting_intruder)(void);

static void intrude(void) {
    atomic_step_hook = NULL;
    waiting_intruder();
}

static void count_step(void) {
    if (!lock_any_held() && !steps_left--) intrude();
}

void play(Order *order, void (*operation)(void), void (*intruder)(void)) {
    steps_left = order->step;
    waiting_intruder = intruder;
    atomic_step_hook = count_step;
    operation();
    order->is_last = atomic_step_hook != NULL;
    if (order->is_last) intrude();
}
