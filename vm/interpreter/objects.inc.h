// Part of execute(): fields, arrays, allocation, type tests and locks.
{
#define FIELD_OFFSET(instruction) ((uint32_t)(instruction)[1].word)

// Replaces `object` by the value.
#define GET(slots, value)         \
    {                             \
        NON_NULL(object, sp[-1]); \
        sp[-1] = (value);         \
        sp += (slots)-1;          \
        NEXT(3);                  \
    }
// Pops `object` and `value` after the statement.
#define PUT(slots, statement)               \
    {                                       \
        NON_NULL(object, sp[-1 - (slots)]); \
        Value value = sp[-(slots)];         \
        statement;                          \
        sp -= 1 + (slots);                  \
        NEXT(3);                            \
    }
#define GET_STATIC(value)                            \
    {                                                \
        Ref mirror = gc_load(cells_pointer(&pc[1])); \
        *sp++ = (value);                             \
        NEXT(3);                                     \
    }

do_GET_REFERENCE:
    GET(1, ref_value(get_ref(object, FIELD_OFFSET(pc))));
do_GET_32:
    GET(1, int_value(FIELD(int32_t, object, FIELD_OFFSET(pc))));
do_GET_64:
    GET(2, long_value(FIELD(int64_t, object, FIELD_OFFSET(pc))));
do_GET_BYTE:
    GET(1, int_value(FIELD(int8_t, object, FIELD_OFFSET(pc))));
do_GET_CHAR:
    GET(1, int_value(FIELD(uint16_t, object, FIELD_OFFSET(pc))));
do_GET_SHORT:
    GET(1, int_value(FIELD(int16_t, object, FIELD_OFFSET(pc))));
do_GET_REFERENT:
    GET(1, ref_value(get_referent(object)));

do_PUT_REFERENCE:
    PUT(1, set_ref(object, FIELD_OFFSET(pc), value_ref(value)));
do_PUT_32:
    PUT(1, FIELD(int32_t, object, FIELD_OFFSET(pc)) = value.as_int);
do_PUT_64:
    PUT(2, FIELD(int64_t, object, FIELD_OFFSET(pc)) = value.as_long);
do_PUT_BOOLEAN:
    PUT(1, FIELD(uint8_t, object, FIELD_OFFSET(pc)) = value.as_int & 1);
do_PUT_ANY : {
    const Field *field = cells_pointer(&pc[1]);
    ptrdiff_t slots = type_slot_count(field->type);
    PUT(slots, store_field(object, field, value));
}

do_GET_STATIC_REFERENCE:
    GET_STATIC(ref_value(get_ref(mirror, pc->index)));
do_GET_STATIC_32:
    GET_STATIC(int_value(FIELD(int32_t, mirror, pc->index)));
do_GET_STATIC_BYTE:
    GET_STATIC(int_value(FIELD(int8_t, mirror, pc->index)));
do_GET_STATIC_ANY : {
    const Field *field = cells_pointer(&pc[1]);
    *sp = value_load(ref_data(class_mirror(field->holder), field->offset), field->type);
    sp += type_slot_count(field->type);
    NEXT(3);
}
do_PUT_STATIC_ANY : {
    const Field *field = cells_pointer(&pc[1]);
    sp -= type_slot_count(field->type);
    store_field(class_mirror(field->holder), field, *sp);
    NEXT(3);
}

// Declares `array` and `index`, which lie under so many slots, and checks them.
#define ELEMENT_UNDER(slots)                                \
    NON_NULL(array, sp[-2 - (slots)]);                      \
    uint32_t index = (uint32_t)sp[-1 - (slots)].as_int;     \
    if (UNLIKELY(index >= (uint32_t)array_length(array))) { \
        sp -= (slots);                                      \
        goto out_of_bounds;                                 \
    }
#define ELEMENT(Type) (((Type *)array_data(array))[index])
#define LOAD_ELEMENT(slots, value) \
    {                              \
        ELEMENT_UNDER(0)           \
        sp[-2] = (value);          \
        sp += (slots)-2;           \
        NEXT(1);                   \
    }
#define STORE_ELEMENT(slots, Type, value) \
    {                                     \
        ELEMENT_UNDER(slots)              \
        ELEMENT(Type) = (Type)(value);    \
        sp -= 2 + (slots);                \
        NEXT(1);                          \
    }

do_IALOAD:
    LOAD_ELEMENT(1, int_value(ELEMENT(int32_t)));
do_LALOAD:
    LOAD_ELEMENT(2, long_value(ELEMENT(int64_t)));
do_AALOAD:
    LOAD_ELEMENT(1, ref_value(array_get(array, index)));
do_BALOAD:
    LOAD_ELEMENT(1, int_value(ELEMENT(int8_t)));
do_CALOAD:
    LOAD_ELEMENT(1, int_value(ELEMENT(uint16_t)));
do_SALOAD:
    LOAD_ELEMENT(1, int_value(ELEMENT(int16_t)));
do_IASTORE:
    STORE_ELEMENT(1, int32_t, sp[-1].as_int);
do_LASTORE:
    STORE_ELEMENT(2, int64_t, sp[-2].as_long);
do_CASTORE:
    STORE_ELEMENT(1, uint16_t, sp[-1].as_int);
do_BASTORE:
    STORE_ELEMENT(1, uint8_t, sp[-1].as_int & (object_class(array) == primitive_array_classes[TYPE_BOOLEAN] ? 1 : -1));
do_AASTORE : {
    profile_class(frame, pc, value_ref(sp[-1]));
    ELEMENT_UNDER(1)
    Ref value = value_ref(sp[-1]);
    if (!ref_is_null(value) && UNLIKELY(!class_is_subtype(object_class(value), object_class(array)->component)))
        THROW(throw_array_store(thread, object_class(value_ref(sp[-1]))));
    array_set(value_ref(sp[-3]), (uint32_t)sp[-2].as_int, value_ref(sp[-1]));
    sp -= 3;
    NEXT(1);
}
do_ARRAYLENGTH : {
    NON_NULL(array, sp[-1]);
    sp[-1] = int_value(array_length(array));
    NEXT(1);
}
out_of_bounds:
    THROW(throw_index_out_of_bounds(thread, sp[-1].as_int, array_length(value_ref(sp[-2]))));

#define NEW_ARRAY_OF(class, length)                            \
    {                                                          \
        SAVE();                                                \
        Ref array = array_new(thread, (class), sp[-1].as_int); \
        if (UNLIKELY(ref_is_null(array))) goto throwing;       \
        sp[-1] = ref_value(array);                             \
        NEXT(length);                                          \
    }

do_NEW : {
    const Class *class = cells_pointer(&pc[1]);
    Ref object = gc_try_allocate(&thread->gc, class->id, class->instance_bytes);
    if (UNLIKELY(ref_is_null(object))) goto do_NEW_ANY;
    *sp++ = ref_value(object);
    NEXT(3);
}
do_NEW_ANY : {
    SAVE();
    Ref object = object_new(thread, cells_pointer(&pc[1]));
    if (ref_is_null(object)) goto throwing;
    *sp++ = ref_value(object);
    NEXT(3);
}
do_NEWARRAY:
    NEW_ARRAY_OF(primitive_array_classes[pc->index], 2);
do_ANEWARRAY:
    NEW_ARRAY_OF(cells_pointer(&pc[1]), 3);

do_CHECKCAST : {
    profile_class(frame, pc, value_ref(sp[-1]));
    Ref object = value_ref(sp[-1]);
    if (!ref_is_null(object) && UNLIKELY(!class_is_subtype(object_class(object), cells_pointer(&pc[1]))))
        THROW(throw_class_cast(thread, object_class(value_ref(sp[-1])), cells_pointer(&pc[1])));
    NEXT(3);
}
do_INSTANCEOF : {
    profile_class(frame, pc, value_ref(sp[-1]));
    Ref object = value_ref(sp[-1]);
    sp[-1] = int_value(!ref_is_null(object) && class_is_subtype(object_class(object), cells_pointer(&pc[1])));
    NEXT(3);
}
// Null passes checkcast, and is the zero that instanceof gives.
do_UNRESOLVED_TYPE_TEST:
    if (!ref_is_null(value_ref(sp[-1]))) {
        SAVE();
        Method *method = frame->method;
        if (!resolve_class(thread, method_source(method), read_u2(&method->code[frame_bci(frame) + 1]))) goto throwing;
        goto do_QUICKEN;
    }
    profile_class(frame, pc, NULL_REF);
    NEXT(3);

do_MONITORENTER : {
    NON_NULL(object, sp[-1]);
    SAVE();
    monitor_enter_for_bytecode(thread, object);
    sp--;
    NEXT(1);
}
do_MONITOREXIT : {
    NON_NULL(object, sp[-1]);
    if (UNLIKELY(!monitor_try_exit(thread, object))) THROW(throw_illegal_monitor_state(thread));
    sp--;
    NEXT(1);
}
}
