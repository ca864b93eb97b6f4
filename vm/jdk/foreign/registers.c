#include "vm/jdk/foreign/registers.h"

#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"

// VMStorage.type
enum { IN_INTEGER_REGISTER, IN_FLOAT_REGISTER, ON_STACK = 3, FOR_THE_VM };

static uint8_t storage_type(Ref storage) { return FIELD(uint8_t, storage, known.Storage_type); }

// Integer registers have the processor's numbers. RAX counts a variadic function's floats, which the call sets itself.
static int word_of(Ref storage) {
    static const int8_t integer_words[16] = {WORD_OF_NOTHING, [7] = 0, [6] = 1, [2] = 2, [1] = 3, [8] = 4, [9] = 5};
    int32_t index = FIELD(int32_t, storage, known.Storage_indexOrOffset);
    switch (storage_type(storage)) {
    case IN_INTEGER_REGISTER: return integer_words[index];
    case IN_FLOAT_REGISTER: return FIRST_FLOAT_WORD + index;
    case ON_STACK: return FIRST_STACK_WORD + index / (int)sizeof(uint64_t);
    case FOR_THE_VM: return WORD_OF_TARGET - index;
    default: FATAL("a foreign call wants a register of the kind %d", storage_type(storage));
    }
}

static void describe_result(ForeignSignature *signature, Ref results) {
    signature->result_count = array_length(results);
    CHECK(signature->result_count <= 2, "a foreign call returns in %u registers", signature->result_count);
    signature->result = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = signature->result_parts};
    signature->result_parts[0] = &ffi_type_uint64;
    for (unsigned i = 0; i < signature->result_count; i++) {
        bool is_float = storage_type(array_get(results, i)) == IN_FLOAT_REGISTER;
        signature->result_parts[i] = is_float ? &ffi_type_double : &ffi_type_uint64;
        signature->result_steps[i] = is_float ? 16 : 8;
    }
}

ForeignSignature *foreign_signature_new(Ref type, Ref arguments, Ref results) {
    unsigned count = array_length(arguments), word_count = FIRST_STACK_WORD;
    for (unsigned i = 0; i < count; i++)
        if (!ref_is_null(array_get(arguments, i)))
            word_count = MAX((int)word_count, word_of(array_get(arguments, i)) + 1);
    ForeignSignature *signature =
        memory_allocate(sizeof *signature + word_count * sizeof(ffi_type *) + count * sizeof(Passing));
    signature->word_count = word_count;
    signature->passing_count = count;
    signature->passings = (Passing *)&signature->types[word_count];
    for (unsigned i = 0; i < count; i++) {
        Ref storage = array_get(arguments, i);
        Passing *passing = &signature->passings[i];
        passing->type = mirror_class(array_get(get_ref(type, known.MethodType_ptypes), i))->basic_type;
        passing->is_heap_offset = ref_is_null(storage);
        passing->word = (int16_t)(passing->is_heap_offset ? passing[-1].word : word_of(storage));
    }
    for (unsigned word = 0; word < word_count; word++)
        signature->types[word] =
            word >= FIRST_FLOAT_WORD && word < FIRST_STACK_WORD ? &ffi_type_double : &ffi_type_uint64;
    signature->result_type = mirror_class(get_ref(type, known.MethodType_rtype))->basic_type;
    describe_result(signature, results);
    ffi_status status =
        ffi_prep_cif(&signature->interface, FFI_DEFAULT_ABI, word_count, &signature->result, signature->types);
    CHECK(status == FFI_OK, "libffi refuses a foreign call of %u words", word_count);
    return signature;
}
