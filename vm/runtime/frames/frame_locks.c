#include "vm/runtime/frames/frame_locks.h"

#include "classloading/parts/bytecodes.h"

// Compilers guard a synchronized block by a handler that starts by unlocking: at most a store and a load come first.
static bool handler_unlocks(const Method *method, unsigned bci) {
    for (int seen = 0; seen < 3 && bci < method->code_length; seen++, bci += instruction_length(method->code, bci))
        if (method->code[bci] == OP_MONITOREXIT) return true;
    return false;
}

size_t locks_taken_at(const Method *method, int bci) {
    size_t count = method->access & ACC_SYNCHRONIZED ? 1 : 0;
    for (const ExceptionHandler *row = method->handlers; row < method->handlers + method->handler_count; row++)
        count += handler_covers(row, bci) && handler_unlocks(method, row->handler_bci);
    return count;
}
