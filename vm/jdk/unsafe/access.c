// Unsafe's loads, stores and atomic updates of one value.
//
// Invariant: a reference goes through the same barriers here as in a bytecode. Every load acquires and every store
// releases, so a volatile access differs only by the fence after a store.
#include "vm/jdk/unsafe/unsafe.h"
#include "vm/runtime/objects/object.h"

// The arguments: the Unsafe, a place, and then the operands.
enum { PLACE = 1, OPERAND = 4 };

static void *target(const Value *arguments) { return unsafe_address(arguments + PLACE); }

static Value get_reference(JavaThread *thread, Value *arguments) {
    Ref object = value_ref(arguments[PLACE]);
    if (UNLIKELY(arguments[PLACE + 1].as_long == REFERENT_OFFSET) && !ref_is_null(object) &&
        gc_shapes[object_class_id(object)].kind >= SHAPE_SOFT_REFERENCE)
        return ref_value(get_referent(object));
    return ref_value(gc_load(target(arguments)));
}

static Value put_reference(JavaThread *thread, Value *arguments) {
    gc_store(target(arguments), value_ref(arguments[OPERAND]));
    return NO_VALUE;
}

static Value get_boolean(JavaThread *thread, Value *arguments) {
    return int_value(byte_load_acquire(target(arguments)) != 0);
}
static Value get_byte(JavaThread *thread, Value *arguments) {
    return int_value((int8_t)byte_load_acquire(target(arguments)));
}

// The place need not be aligned, which the types of support/atomic.h assume. x86-64 loads and stores it all the same,
// and in one piece if it is.
typedef volatile uint16_t __attribute__((aligned(1))) Unaligned16;
typedef volatile uint32_t __attribute__((aligned(1))) Unaligned32;
typedef volatile uint64_t __attribute__((aligned(1))) Unaligned64;

static Value get_short(JavaThread *thread, Value *arguments) {
    return int_value((int16_t) * (Unaligned16 *)target(arguments));
}
static Value get_char(JavaThread *thread, Value *arguments) { return (Value){*(Unaligned16 *)target(arguments)}; }
static Value get_32(JavaThread *thread, Value *arguments) { return (Value){*(Unaligned32 *)target(arguments)}; }
static Value get_64(JavaThread *thread, Value *arguments) { return (Value){*(Unaligned64 *)target(arguments)}; }

static Value put_8(JavaThread *thread, Value *arguments) {
    byte_store_release(target(arguments), (uint8_t)arguments[OPERAND].bits);
    return NO_VALUE;
}
static Value put_16(JavaThread *thread, Value *arguments) {
    *(Unaligned16 *)target(arguments) = (uint16_t)arguments[OPERAND].bits;
    return NO_VALUE;
}
static Value put_32(JavaThread *thread, Value *arguments) {
    *(Unaligned32 *)target(arguments) = (uint32_t)arguments[OPERAND].bits;
    return NO_VALUE;
}
static Value put_64(JavaThread *thread, Value *arguments) {
    *(Unaligned64 *)target(arguments) = arguments[OPERAND].bits;
    return NO_VALUE;
}

static Value full_fence(JavaThread *thread, Value *arguments) {
    fence_full();
    return NO_VALUE;
}

#define DEFINE_VOLATILE(put)                                            \
    static Value put##_volatile(JavaThread *thread, Value *arguments) { \
        put(thread, arguments);                                         \
        return full_fence(thread, arguments);                           \
    }
DEFINE_VOLATILE(put_reference)
DEFINE_VOLATILE(put_8)
DEFINE_VOLATILE(put_16)
DEFINE_VOLATILE(put_32)
DEFINE_VOLATILE(put_64)

static Value exchange_reference(JavaThread *thread, Value *arguments) {
    Ref expected = value_ref(arguments[OPERAND]), desired = value_ref(arguments[OPERAND + 1]);
    return ref_value(gc_compare_and_exchange(target(arguments), expected, desired));
}
static Value exchange_int(JavaThread *thread, Value *arguments) {
    return (Value){u32_cas_acq_rel(target(arguments), arguments[OPERAND].as_int, arguments[OPERAND + 1].as_int)};
}
static Value exchange_long(JavaThread *thread, Value *arguments) {
    return (Value){word_cas_acq_rel(target(arguments), arguments[OPERAND].bits, arguments[OPERAND + 2].bits)};
}

static Value set_reference(JavaThread *thread, Value *arguments) {
    return int_value(ref_same(value_ref(exchange_reference(thread, arguments)), value_ref(arguments[OPERAND])));
}
static Value set_int(JavaThread *thread, Value *arguments) {
    return int_value(exchange_int(thread, arguments).as_int == arguments[OPERAND].as_int);
}
static Value set_long(JavaThread *thread, Value *arguments) {
    return int_value(exchange_long(thread, arguments).as_long == arguments[OPERAND].as_long);
}

// clang-format off
#define ACCESSORS(Type, get, put) \
    {UNSAFE, "get" Type, get}, {UNSAFE, "get" Type "Volatile", get}, \
    {UNSAFE, "put" Type, put}, {UNSAFE, "put" Type "Volatile", put##_volatile}
// clang-format on

const BuiltinRow unsafe_access_builtins[] = {
    ACCESSORS("Reference", get_reference, put_reference),
    ACCESSORS("Boolean", get_boolean, put_8),
    ACCESSORS("Byte", get_byte, put_8),
    ACCESSORS("Short", get_short, put_16),
    ACCESSORS("Char", get_char, put_16),
    ACCESSORS("Int", get_32, put_32),
    ACCESSORS("Float", get_32, put_32),
    ACCESSORS("Long", get_64, put_64),
    ACCESSORS("Double", get_64, put_64),
    {UNSAFE, "compareAndExchangeReference", exchange_reference},
    {UNSAFE, "compareAndExchangeInt", exchange_int},
    {UNSAFE, "compareAndExchangeLong", exchange_long},
    {UNSAFE, "compareAndSetReference", set_reference},
    {UNSAFE, "compareAndSetInt", set_int},
    {UNSAFE, "compareAndSetLong", set_long},
    {UNSAFE, "loadFence", builtin_nothing},
    {UNSAFE, "storeFence", builtin_nothing},
    {UNSAFE, "fullFence", full_fence},
    {0},
};
