// Part of execute(): arithmetic, conversions and comparisons. Integers are computed unsigned where Java wraps.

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
#define UNARY(From, To, expression)                          \
    {                                                        \
        __auto_type operand = READ_##From(sp[-SLOTS_##From]); \
        sp[-SLOTS_##From] = MAKE_##To(expression);           \
        sp += SLOTS_##To - SLOTS_##From;                     \
        NEXT(1);                                             \
    }
// Replaces `left` and `right` by the expression.
#define MIXED(Left, Right, To, expression)                                \
    {                                                                     \
        __auto_type left = READ_##Left(sp[-SLOTS_##Left - SLOTS_##Right]); \
        __auto_type right = READ_##Right(sp[-SLOTS_##Right]);              \
        sp[-SLOTS_##Left - SLOTS_##Right] = MAKE_##To(expression);        \
        sp += SLOTS_##To - SLOTS_##Left - SLOTS_##Right;                  \
        NEXT(1);                                                          \
    }
#define BINARY(Type, expression) MIXED(Type, Type, Type, expression)
// Dividing the least integer by -1 would trap.
#define DIVISION(Type, Signed, operator, by_minus_one)                        \
    if (UNLIKELY(!READ_##Type(sp[-SLOTS_##Type]))) goto division_by_zero; \
    BINARY(Type, (Signed)right == -1 ? (Signed)(by_minus_one) : (Signed)left operator(Signed) right)

ON(IADD): BINARY(INT, left + right);
ON(ISUB): BINARY(INT, left - right);
ON(IMUL): BINARY(INT, left * right);
ON(IDIV): DIVISION(INT, int32_t, /, -left);
ON(IREM): DIVISION(INT, int32_t, %, 0);
ON(INEG): UNARY(INT, INT, -operand);
ON(ISHL): BINARY(INT, left << (right & 31));
ON(ISHR): BINARY(INT, (int32_t)left >> (right & 31));
ON(IUSHR): BINARY(INT, left >> (right & 31));
ON(IAND): BINARY(INT, left & right);
ON(IOR): BINARY(INT, left | right);
ON(IXOR): BINARY(INT, left ^ right);

ON(LADD): BINARY(LONG, left + right);
ON(LSUB): BINARY(LONG, left - right);
ON(LMUL): BINARY(LONG, left * right);
ON(LDIV): DIVISION(LONG, int64_t, /, -left);
ON(LREM): DIVISION(LONG, int64_t, %, 0);
ON(LNEG): UNARY(LONG, LONG, -operand);
ON(LSHL): MIXED(LONG, INT, LONG, left << (right & 63));
ON(LSHR): MIXED(LONG, INT, LONG, (int64_t)left >> (right & 63));
ON(LUSHR): MIXED(LONG, INT, LONG, left >> (right & 63));
ON(LAND): BINARY(LONG, left & right);
ON(LOR): BINARY(LONG, left | right);
ON(LXOR): BINARY(LONG, left ^ right);

ON(FADD): BINARY(FLOAT, left + right);
ON(FSUB): BINARY(FLOAT, left - right);
ON(FMUL): BINARY(FLOAT, left * right);
ON(FDIV): BINARY(FLOAT, left / right);
ON(FREM): BINARY(FLOAT, fmodf(left, right));
ON(FNEG): UNARY(FLOAT, FLOAT, -operand);

ON(DADD): BINARY(DOUBLE, left + right);
ON(DSUB): BINARY(DOUBLE, left - right);
ON(DMUL): BINARY(DOUBLE, left * right);
ON(DDIV): BINARY(DOUBLE, left / right);
ON(DREM): BINARY(DOUBLE, fmod(left, right));
ON(DNEG): UNARY(DOUBLE, DOUBLE, -operand);

ON(I2L): UNARY(INT, LONG, (int32_t)operand);
ON(I2F): UNARY(INT, FLOAT, (int32_t)operand);
ON(I2D): UNARY(INT, DOUBLE, (int32_t)operand);
ON(I2B): UNARY(INT, INT, (int8_t)operand);
ON(I2C): UNARY(INT, INT, (uint16_t)operand);
ON(I2S): UNARY(INT, INT, (int16_t)operand);
ON(L2I): UNARY(LONG, INT, operand);
ON(L2F): UNARY(LONG, FLOAT, (int64_t)operand);
ON(L2D): UNARY(LONG, DOUBLE, (int64_t)operand);
ON(F2I): UNARY(FLOAT, INT, saturate_to_int(operand));
ON(F2L): UNARY(FLOAT, LONG, saturate_to_long(operand));
ON(F2D): UNARY(FLOAT, DOUBLE, operand);
ON(D2I): UNARY(DOUBLE, INT, saturate_to_int(operand));
ON(D2L): UNARY(DOUBLE, LONG, saturate_to_long(operand));
ON(D2F): UNARY(DOUBLE, FLOAT, operand);

ON(LCMP): MIXED(LONG, LONG, INT, ((int64_t)left > (int64_t)right) - ((int64_t)left < (int64_t)right));
ON(FCMPL): MIXED(FLOAT, FLOAT, INT, compare_or_less(left, right));
ON(FCMPG): MIXED(FLOAT, FLOAT, INT, compare_or_greater(left, right));
ON(DCMPL): MIXED(DOUBLE, DOUBLE, INT, compare_or_less(left, right));
ON(DCMPG): MIXED(DOUBLE, DOUBLE, INT, compare_or_greater(left, right));

division_by_zero: THROW(throw_division_by_zero(thread));
