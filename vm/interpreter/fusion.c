#include "vm/interpreter/fusion.h"

#include "vm/runtime/resolution.h"

Quickened fuse(JavaThread *thread, Method *method, unsigned bci, Cell *instruction, Operation first) {
    if (first != DO_LOAD_SHORT || method->code[bci + 1] != OP_GETFIELD) return (Quickened){.operation = first};
    // The field is resolved when its turn comes, and this is tried again the next time.
    if (!resolved_field_at(method, bci + 1)) return (Quickened){first, .is_provisional = true};
    switch (quicken(thread, method, instruction + 1)) {
    case DO_GET_REFERENCE: return (Quickened){.operation = DO_LOAD_GET_REFERENCE};
    case DO_GET_32: return (Quickened){.operation = DO_LOAD_GET_32};
    default: return (Quickened){.operation = first};
    }
}
