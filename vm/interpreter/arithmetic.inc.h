// Part of execute(): arithmetic, conversions and comparisons. Integers are computed unsigned where Java wraps.
{
// How each type is read from a slot, is made into one, and how many it takes.
#define READ_INT(slot) ((uint32_t)(slot).as_int)
#define READ_LONG(slot) ((slot).bits)
#define READ_FLOAT(slot) ((slot).as_float)
#define READ_DOUBLE(slot) ((slot).as_double)
#define MAKE_INT(number) int_value((int32_t)(number))
#define MAKE_LONG(number) long_value((int64_t)(number))
#define MAKE_FLOAT(number) int_value((Value){.as_float = (float)(number)}.as_int)
#define MAKE_DOUBLE(number) ((Value){.as_double = (double)(number)})
    enum { SLOTS_INT = 1, SLOTS_LONG = 2, SLOTS_FLOAT = 1, SLOTS_DOUBLE = 2 };

// Replaces `operand` by the expression.
#define UNARY(From, To, expression)                           \
    {                                                         \
        __auto_type operand = READ_##From(sp[-SLOTS_##From]); \
        sp[-SLOTS_##From] = MAKE_##To(expression);            \
        sp += SLOTS_##To - SLOTS_##From;                      \
        NEXT(1);                                              \
    }
// Replaces `left` and `right` by the expression.
#define MIXED(Left, Right, To, expression)                                 \
    {                                                                      \
        __auto_type left = READ_##Left(sp[-SLOTS_##Left - SLOTS_##Right]); \
        __auto_type right = READ_##Right(sp[-SLOTS_##Right]);              \
        sp[-SLOTS_##Left - SLOTS_##Right] = MAKE_##To(expression);         \
        sp += SLOTS_##To - SLOTS_##Left - SLOTS_##Right;                   \
        NEXT(1);                                                           \
    }
#define BINARY(Type, expression) MIXED(Type, Type, Type, expression)
// Dividing the least integer by -1 would trap.
#define DIVISION(Type, Signed, operator, by_minus_one)                    \
    if (UNLIKELY(!READ_##Type(sp[-SLOTS_##Type]))) goto division_by_zero; \
    BINARY(Type, (Signed)right == -1 ? (Signed)(by_minus_one) : (Signed)left operator(Signed) right)

do_IADD:
    BINARY(INT, left + right);
do_ISUB:
    BINARY(INT, left - right);
do_IMUL:
    BINARY(INT, (left * right));
do_IDIV:
    DIVISION(INT, int32_t, /, -left);
do_IREM:
    DIVISION(INT, int32_t, %, 0);
do_INEG:
    UNARY(INT, INT, -operand);
do_ISHL:
    BINARY(INT, left << (right & 31));
do_ISHR:
    BINARY(INT, (int32_t)left >> (right & 31));
do_IUSHR:
    BINARY(INT, left >> (right & 31));
do_IAND:
    BINARY(INT, (left & right));
do_IOR:
    BINARY(INT, left | right);
do_IXOR:
    BINARY(INT, left ^ right);

do_LADD:
    BINARY(LONG, left + right);
do_LSUB:
    BINARY(LONG, left - right);
do_LMUL:
    BINARY(LONG, (left * right));
do_LDIV:
    DIVISION(LONG, int64_t, /, -left);
do_LREM:
    DIVISION(LONG, int64_t, %, 0);
do_LNEG:
    UNARY(LONG, LONG, -operand);
do_LSHL:
    MIXED(LONG, INT, LONG, left << (right & 63));
do_LSHR:
    MIXED(LONG, INT, LONG, (int64_t)left >> (right & 63));
do_LUSHR:
    MIXED(LONG, INT, LONG, left >> (right & 63));
do_LAND:
    BINARY(LONG, (left & right));
do_LOR:
    BINARY(LONG, left | right);
do_LXOR:
    BINARY(LONG, left ^ right);

do_FADD:
    BINARY(FLOAT, left + right);
do_FSUB:
    BINARY(FLOAT, left - right);
do_FMUL:
    BINARY(FLOAT, (left * right));
do_FDIV:
    BINARY(FLOAT, left / right);
do_FREM:
    BINARY(FLOAT, fmodf(left, right));
do_FNEG:
    UNARY(FLOAT, FLOAT, -operand);

do_DADD:
    BINARY(DOUBLE, left + right);
do_DSUB:
    BINARY(DOUBLE, left - right);
do_DMUL:
    BINARY(DOUBLE, (left * right));
do_DDIV:
    BINARY(DOUBLE, left / right);
do_DREM:
    BINARY(DOUBLE, fmod(left, right));
do_DNEG:
    UNARY(DOUBLE, DOUBLE, -operand);

do_FMA_FLOAT:
    sp[-3] = MAKE_FLOAT(fmaf(sp[-3].as_float, sp[-2].as_float, sp[-1].as_float));
    sp -= 2;
    NEXT(3);
do_FMA_DOUBLE:
    sp[-6] = MAKE_DOUBLE(fma(sp[-6].as_double, sp[-4].as_double, sp[-2].as_double));
    sp -= 4;
    NEXT(3);

do_POW:
    sp[-4] = MAKE_DOUBLE(intrinsics_pow(sp[-4].as_double, sp[-2].as_double));
    sp -= 2;
    NEXT(3);
do_EXP:
    sp[-2] = MAKE_DOUBLE(exp(sp[-2].as_double));
    NEXT(3);

do_I2L:
    UNARY(INT, LONG, (int32_t)operand);
do_I2F:
    UNARY(INT, FLOAT, (int32_t)operand);
do_I2D:
    UNARY(INT, DOUBLE, (int32_t)operand);
do_I2B:
    UNARY(INT, INT, (int8_t)operand);
do_I2C:
    UNARY(INT, INT, (uint16_t)operand);
do_I2S:
    UNARY(INT, INT, (int16_t)operand);
do_L2I:
    UNARY(LONG, INT, operand);
do_L2F:
    UNARY(LONG, FLOAT, (int64_t)operand);
do_L2D:
    UNARY(LONG, DOUBLE, (int64_t)operand);
do_F2I:
    UNARY(FLOAT, INT, saturate_to_int(operand));
do_F2L:
    UNARY(FLOAT, LONG, saturate_to_long(operand));
do_F2D:
    UNARY(FLOAT, DOUBLE, operand);
do_D2I:
    UNARY(DOUBLE, INT, saturate_to_int(operand));
do_D2L:
    UNARY(DOUBLE, LONG, saturate_to_long(operand));
do_D2F:
    UNARY(DOUBLE, FLOAT, operand);

do_LCMP:
    MIXED(LONG, LONG, INT, ((int64_t)left > (int64_t)right) - ((int64_t)left < (int64_t)right));
do_FCMPL:
    MIXED(FLOAT, FLOAT, INT, compare_or_less(left, right));
do_FCMPG:
    MIXED(FLOAT, FLOAT, INT, compare_or_greater(left, right));
do_DCMPL:
    MIXED(DOUBLE, DOUBLE, INT, compare_or_less(left, right));
do_DCMPG:
    MIXED(DOUBLE, DOUBLE, INT, compare_or_greater(left, right));

division_by_zero:
    THROW(throw_division_by_zero(thread));
}
