#include "vm/interpreter/rare.h"

#include "vm/runtime/objects/object.h"
#include "vm/runtime/resolution/resolution.h"

static Step execute_wide(const uint8_t *code, int bci, Value *locals, Value *sp) {
    Value *local = &locals[read_u2(&code[2])];
    int slots = code[1] == OP_LLOAD || code[1] == OP_DLOAD || code[1] == OP_LSTORE || code[1] == OP_DSTORE ? 2 : 1;
    switch (code[1]) {
    case OP_IINC:
        *local = int_value((int32_t)((uint32_t)local->as_int + (int16_t)read_u2(&code[4])));
        return (Step){6, 0};
    case OP_RET: return (Step){local->as_int - bci, 0};
    case OP_ILOAD ... OP_ALOAD: *sp = *local; return (Step){4, slots};
    default: *local = sp[-slots]; return (Step){4, -slots};
    }
}

static Step execute_multianewarray(JavaThread *thread, Class *from, const uint8_t *code, Value *sp) {
    Class *class = resolve_class(thread, from, read_u2(&code[1]));
    if (!class) return (Step){0};
    int dimensions = code[3];
    int32_t lengths[UINT8_MAX];
    for (int i = 0; i < dimensions; i++) lengths[i] = sp[i - dimensions].as_int;
    sp[-dimensions] = ref_value(array_new_multi(thread, class, lengths, dimensions));
    return (Step){4, 1 - dimensions};
}

Step execute_rare(JavaThread *thread, Frame *frame, Value *sp) {
    int bci = frame_bci(frame);
    const uint8_t *code = &frame->method->code[bci];
    switch (*code) {
    case OP_JSR: *sp = int_value(bci + 3); return (Step){(int16_t)read_u2(&code[1]), 1};
    case OP_JSR_W: *sp = int_value(bci + 5); return (Step){(int32_t)read_u4(&code[1]), 1};
    case OP_GOTO_W: return (Step){(int32_t)read_u4(&code[1]), 0};
    case OP_RET: return (Step){frame->locals[code[1]].as_int - bci, 0};
    case OP_WIDE: return execute_wide(code, bci, frame->locals, sp);
    default: return execute_multianewarray(thread, method_source(frame->method), code, sp);
    }
}
