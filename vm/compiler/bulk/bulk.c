#include "vm/compiler/bulk/bulk.h"

#include "vm/compiler/runtime/calls.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/library/intrinsics.h"

#include <string.h>

EACH_OTHER_ROUTINE(DEFINE_LEAF)

#define X(name, writes_heap) \
    static Bulk use_##name(void) { return (Bulk){.run = bulk_##name, .leaf = leaf_##name, .writes = (writes_heap)}; }
EACH_ROUTINE(X)
#undef X

static Bulk giving(Bulk bulk, uint8_t argument) { return bulk.result_argument = argument, bulk; }
static Bulk without_receiver(Bulk bulk) { return bulk.first_argument = 1, bulk; }

static Bulk bulk_of(const Method *method) {
    const char *parameters = method->descriptor->text + 1; // For those with overloads, these start with an array.
    switch (method->intrinsic) {
    case INTRINSIC_LATIN1_COMPARE: return use_compare_latin1();
    case INTRINSIC_UTF16_COMPARE: return use_compare_utf16();
    case INTRINSIC_LATIN1_FIND_CHAR: return use_find_byte();
    case INTRINSIC_UTF16_FIND_CHAR: return use_find_char();
    case INTRINSIC_LATIN1_FIND: return use_find_bytes();
    case INTRINSIC_UTF16_FIND: return use_find_chars();
    case INTRINSIC_UTF16_FIND_LATIN1: return use_find_widened();
    case INTRINSIC_INFLATE_TO_CHARS:
    case INTRINSIC_INFLATE_TO_BYTES: return use_widen();
    case INTRINSIC_COMPRESS_CHARS:
    case INTRINSIC_COMPRESS_BYTES: // Their callers ask only whether it got to the end.
    case INTRINSIC_ENCODE_LATIN1_BYTES:
    case INTRINSIC_ENCODE_LATIN1_CHARS: return use_narrow_to_latin1();
    case INTRINSIC_ENCODE_ASCII: return use_narrow_to_ascii();
    case INTRINSIC_UTF16_GET_CHARS: return use_copy_chars();
    case INTRINSIC_HAS_NEGATIVES: return use_has_negatives();
    case INTRINSIC_COUNT_POSITIVES: return use_count_positives();
    case INTRINSIC_MISMATCH: // All NaNs count as equal, so floats are left out.
        if (!strchr("ZBCSIJ", parameters[1])) return (Bulk){0};
        return parameters[2] == '[' ? use_mismatch_from_start() : use_mismatch_in_ranges();
    case INTRINSIC_FILL:
        return parameters[1] == 'L' ? (Bulk){0} : parameters[3] == ')' ? use_fill_all() : use_fill_range();
    case INTRINSIC_BASE64_ENCODE: return without_receiver(use_base64_encode());
    case INTRINSIC_BASE64_DECODE: return without_receiver(use_base64_decode());
    case INTRINSIC_CRC32_BYTE: return use_crc32_byte();
    case INTRINSIC_CRC32: return use_crc32_bytes();
    case INTRINSIC_CRC32C_DIRECT: return use_crc32c_direct();
    case INTRINSIC_CRC32C: return use_crc32c_bytes();
    case INTRINSIC_ADLER32: return use_adler32_bytes();
    case INTRINSIC_BIG_MULTIPLY: return giving(use_multiply(), 4);
    case INTRINSIC_BIG_SQUARE: return giving(use_square(), 2);
    case INTRINSIC_MONTGOMERY_MULTIPLY: return giving(use_montgomery_multiply(), 5);
    case INTRINSIC_MONTGOMERY_SQUARE: return giving(use_montgomery_square(), 4);
    case INTRINSIC_MD5: return use_md5();
    case INTRINSIC_SHA1: return use_sha1();
    case INTRINSIC_SHA256: return use_sha256();
    case INTRINSIC_SHA512: return use_sha512();
    case INTRINSIC_AES_ENCRYPT: return use_aes_encrypt();
    case INTRINSIC_AES_DECRYPT: return use_aes_decrypt();
    case INTRINSIC_ECB_ENCRYPT: return use_ecb_encrypt();
    case INTRINSIC_ECB_DECRYPT: return use_ecb_decrypt();
    case INTRINSIC_CBC_ENCRYPT: return use_cbc_encrypt();
    case INTRINSIC_CBC_DECRYPT: return use_cbc_decrypt();
    case INTRINSIC_CTR: return use_ctr();
    case INTRINSIC_GHASH: return use_ghash();
    default: return (Bulk){0};
    }
}

Bulk bulk_prepare(JavaThread *thread, const Method *method) {
    bool (*prepare)(void) = NULL;
    switch (method->intrinsic) {
    case INTRINSIC_BASE64_ENCODE:
    case INTRINSIC_BASE64_DECODE: prepare = base64_prepare; break;
    case INTRINSIC_CRC32_BYTE ... INTRINSIC_CRC32C: prepare = checksums_prepare; break;
    case INTRINSIC_MD5 ... INTRINSIC_GHASH: prepare = crypto_prepare; break;
    default: return bulk_of(method);
    }
    BLOCKED_SCOPE(thread_mutator(thread));
    return prepare() ? bulk_of(method) : (Bulk){0};
}

Value runtime_bulk(JavaThread *thread, const Value *arguments) {
    enum { MAX_PARAMETERS = MAX_BULK_ARGUMENTS + 2 };
    HANDLE_SCOPE(thread);
    Method *method = (Method *)arguments[0].bits;
    Value values[MAX_PARAMETERS];
    Handle handles[MAX_PARAMETERS];
    unsigned count = 0, slot = 1;
    if (!method_is_static(method)) {
        values[count] = call_argument(thread, arguments, slot++);
        handles[count++] = handle_new(thread, value_ref(values[0]));
    }
    for (DescribedType type = {0}; descriptor_next_parameter(method->descriptor->text, &type); count++) {
        values[count] = call_argument(thread, arguments, slot);
        if (type.basic == TYPE_REFERENCE) handles[count] = handle_new(thread, value_ref(values[count]));
        slot += type_slot_count(type.basic);
    }
    Bulk bulk = bulk_of(method);
    int64_t result = bulk.run(&(Job){values + bulk.first_argument, handles + bulk.first_argument});
    if (result == DECLINED) return call_method(thread, method, values); // It has not polled, so they are still good.
    return method->result_type == TYPE_REFERENCE ? handle_value(handles[bulk.result_argument])
                                                 : int_value((int32_t)result);
}
