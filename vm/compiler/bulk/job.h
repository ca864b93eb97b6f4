// One call of a bulk routine: C code that stands in for a loop of the library's.
//
// Invariant: a routine either does all that the Java method would, or returns DECLINED before it has changed anything.
// It declines whatever would throw. As a leaf it also declines more than one piece of work, as it cannot poll;
// otherwise it polls between pieces, so it finds its arrays afresh for each.
#pragma once

#include "support/work.h"
#include "vm/runtime/objects/object.h"

#define DECLINED INT64_MIN

typedef struct {
    const Value *arguments; // One for each parameter, after the receiver's if the routine wants that.
    Handle *handles;        // For those that are references. NULL in a leaf.
} Job;

typedef int64_t Routine(const Job *job);
typedef int64_t Leaf(Value a, Value b, Value c, Value d, Value e, Value f);

static inline int32_t job_int(const Job *job, unsigned which) { return job->arguments[which].as_int; }
static inline Ref job_object(const Job *job, unsigned which) {
    return job->handles ? deref(job->handles[which]) : value_ref(job->arguments[which]);
}
static inline uint8_t *job_bytes(const Job *job, unsigned which, size_t offset) {
    return (uint8_t *)array_data(job_object(job, which)) + offset;
}

static inline int64_t array_bytes(Ref array) {
    return ref_is_null(array) ? -1 : (int64_t)array_length(array) << array_element_shift(array);
}

// Whether the array has these elements, each of `size` bytes, and the job may take that many.
static inline bool job_spans(const Job *job, unsigned which, int64_t first, int64_t count, int64_t size) {
    return (first | count) >= 0 && (first + count) * size <= array_bytes(job_object(job, which)) &&
           (job->handles || count * size <= PIECE_BYTES);
}

#define EACH_PIECE(piece, count, size) for (Piece piece = pieces_of((size_t)(count), size); piece_next(&(piece));)

// clang-format off
// With each routine, whether it writes to the heap.
#define EACH_STRING_ROUTINE(X) \
    X(compare_latin1, false) X(compare_utf16, false) X(find_byte, false) X(find_char, false) X(find_bytes, false) \
    X(find_chars, false) X(find_widened, false) X(widen, true) X(narrow_to_latin1, true) X(narrow_to_ascii, true) X(copy_chars, true) \
    X(count_positives, false) X(has_negatives, false)
#define EACH_OTHER_ROUTINE(X) \
    /* arrays.c */ \
    X(mismatch_from_start, false) X(mismatch_in_ranges, false) X(fill_all, true) X(fill_range, true) \
    /* base64.c */ \
    X(base64_encode, true) X(base64_decode, true) \
    /* checksums.c */ \
    X(crc32_byte, false) X(crc32_bytes, false) X(crc32c_bytes, false) X(crc32c_direct, false) \
    X(adler32_bytes, false) \
    /* big_integers.c */ \
    X(multiply, true) X(square, true) X(montgomery_multiply, true) X(montgomery_square, true) \
    /* crypto.c */ \
    X(md5, true) X(sha1, true) X(sha256, true) X(sha512, true) X(aes_encrypt, true) X(aes_decrypt, true) \
    X(ecb_encrypt, true) X(ecb_decrypt, true) X(cbc_encrypt, true) X(cbc_decrypt, true) X(ctr, true) X(ghash, true)
#define EACH_ROUTINE(X) EACH_STRING_ROUTINE(X) EACH_OTHER_ROUTINE(X)
#define X(name, writes) Routine bulk_##name; Leaf leaf_##name;
EACH_ROUTINE(X)
#undef X

// In the routine's own file this needs no Job in memory, which matters for short strings.
#define DEFINE_LEAF(name, writes) \
    __attribute__((flatten)) int64_t leaf_##name(Value a, Value b, Value c, Value d, Value e, Value f) { \
        return bulk_##name(&(Job){(Value[]){a, b, c, d, e, f}, NULL}); \
    }
// clang-format on

// Of two arrays from these bytes on, the first byte that differs, or `size_bytes`.
size_t job_first_difference(const Job *job, unsigned one, size_t one_start, unsigned other, size_t other_start,
                            size_t size_bytes);

// Each says whether this machine can run its file's routines. The compiler's thread calls them, and may be blocked.
bool base64_prepare(void);
bool checksums_prepare(void);
bool crypto_prepare(void);
