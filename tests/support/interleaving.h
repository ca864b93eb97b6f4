// Playing a race in every order in which one side overtakes the other once, on one thread and with no timing:
//
//     EACH_ORDER(order) {
//         prepare();
//         play(&order, load_the_slot, store_into_it);
//         check();
//     }
//
// In the n-th order, the operation stops before its n-th atomic access, the intruder runs, and the operation goes on.
// Accesses under a lock do not count. In the last order the intruder follows the whole operation; a build that is not
// checked has only that one.
#pragma once

#include "support/base.h"

typedef struct {
    unsigned step;
    bool is_last;
} Order;

#define EACH_ORDER(order) for (Order order = {0}; !order.is_last; order.step++)

void play(Order *order, void (*operation)(void), void (*intruder)(void));
