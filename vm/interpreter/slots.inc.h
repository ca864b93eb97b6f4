// Part of execute(): constants, locals and the operand stack.
{
// Pushes a value of so many slots, and goes on.
#define PUSH(value, slots, length) \
    *sp = (value);                 \
    sp += (slots);                 \
    NEXT(length)
#define STORE_LOCAL(slots, length) \
    sp -= (slots);                 \
    locals[pc->index] = *sp;       \
    NEXT(length)
// Copies the top `count` slots to below the `depth` slots under them.
#define DUPLICATE(count, depth)                                          \
    for (int i = 1; i <= (count) + (depth); i++) sp[(count)-i] = sp[-i]; \
    for (int i = 0; i < (count); i++) sp[i - (count) - (depth)] = sp[i]; \
    sp += (count);                                                       \
    NEXT(1)

// The operations that can be the first of a fused pair. Each moves on to the next instruction.
#define RUN_CONSTANT_SHORT() (*sp++ = int_value(pc->number), pc += 1)
#define RUN_CONSTANT_LONG() (*sp++ = int_value(pc[1].word), pc += 3)
#define RUN_LOAD_SHORT() (*sp++ = locals[pc->index], pc += 1)
#define RUN_LOAD() (*sp++ = locals[pc->index], pc += 2)
#define RUN_IINC() (locals[pc->index] = int_value((int32_t)((uint32_t)locals[pc->index].as_int + pc[1].word)), pc += 3)

#define ALONE(name)           \
    do_##name : RUN_##name(); \
    NEXT(0);
    ALONE(CONSTANT_SHORT)
    ALONE(CONSTANT_LONG)
    ALONE(LOAD_SHORT)
    ALONE(LOAD)
    ALONE(IINC)
#define FUSED(first, second)                    \
    do_##first##_THEN_##second : RUN_##first(); \
    goto do_##second;
    EACH_FUSED_PAIR(FUSED)

do_CONSTANT:
    PUSH(int_value(pc[1].word), 1, 2);
do_CONSTANT2:
    PUSH((Value){.bits = cells_bits(&pc[1])}, 2, 3);
do_LONG_SHORT:
    PUSH(long_value(pc->number), 2, 1);
// These two have the high 16 bits of the number.
do_FLOAT_SHORT:
    PUSH((Value){.bits = (uint64_t)pc->index << 16}, 1, 1);
do_DOUBLE_SHORT:
    PUSH((Value){.bits = (uint64_t)pc->index << 48}, 2, 1);
do_OBJECT:
    PUSH(ref_value(gc_load(constant_slot(pc))), 1, 2);
do_OBJECT_LONG:
    PUSH(ref_value(gc_load(constant_slot(pc))), 1, 3);

do_LOAD2_SHORT:
    PUSH(locals[pc->index], 2, 1);
do_LOAD2:
    PUSH(locals[pc->index], 2, 2);
do_STORE_SHORT:
    STORE_LOCAL(1, 1);
do_STORE:
    STORE_LOCAL(1, 2);
do_STORE2_SHORT:
    STORE_LOCAL(2, 1);
do_STORE2:
    STORE_LOCAL(2, 2);

do_NOP:
    NEXT(1);
do_POP:
    sp--;
    NEXT(1);
do_POP2:
    sp -= 2;
    NEXT(1);
do_DUP:
    PUSH(sp[-1], 1, 1);
do_DUP_X1:
    DUPLICATE(1, 1);
do_DUP_X2:
    DUPLICATE(1, 2);
do_DUP2:
    DUPLICATE(2, 0);
do_DUP2_X1:
    DUPLICATE(2, 1);
do_DUP2_X2:
    DUPLICATE(2, 2);
do_SWAP : {
    Value top = sp[-1];
    sp[-1] = sp[-2];
    sp[-2] = top;
    NEXT(1);
}
}
