#include "vm/jdk/reflect/widening.h"

#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"

// A number widens to any type of higher rank. Nothing widens to a char.
static const uint8_t ranks[TYPE_LIMIT] = {[TYPE_BYTE] = 1, [TYPE_SHORT] = 2, [TYPE_CHAR] = 2,  [TYPE_INT] = 3,
                                          [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6};

void throw_argument_mismatch(JavaThread *thread) {
    throw_new(thread, "IllegalArgumentException", "argument type mismatch");
}

bool widen(JavaThread *thread, Value *value, BasicType from, BasicType to) {
    if (from == to) return true;
    if (!ranks[from] || ranks[to] <= ranks[from] || to == TYPE_CHAR) {
        throw_argument_mismatch(thread);
        return false;
    }
    int64_t whole = from == TYPE_LONG ? value->as_long : value->as_int;
    if (to == TYPE_LONG) value->as_long = whole;
    if (to == TYPE_FLOAT) value->as_float = (float)whole;
    if (to == TYPE_DOUBLE) value->as_double = from == TYPE_FLOAT ? (double)value->as_float : (double)whole;
    return true;
}

bool unbox_and_widen(JavaThread *thread, Ref box, BasicType to, Value *value) {
    if (!ref_is_null(box)) return widen(thread, value, box_read(box, value), to);
    throw_plain(thread, "IllegalArgumentException");
    return false;
}
