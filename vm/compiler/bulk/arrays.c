// Comparing and filling arrays of any primitive type.
#include "vm/compiler/bulk/job.h"

#include <emmintrin.h>
#include <string.h>
#include <wchar.h>

static size_t first_difference(const uint8_t *one, const uint8_t *other, size_t count) {
    enum { STRIDE_BYTES = 512 }; // The C library has the widest vectors, but does not say where it stopped.
    size_t at = 0;
    while (at + STRIDE_BYTES <= count && !memcmp(one + at, other + at, STRIDE_BYTES)) at += STRIDE_BYTES;
    for (; at + sizeof(__m128i) <= count; at += sizeof(__m128i)) {
        __m128i same =
            _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(one + at)), _mm_loadu_si128((const void *)(other + at)));
        unsigned differing = (unsigned)_mm_movemask_epi8(same) ^ 0xffff;
        if (differing) return at + (size_t)__builtin_ctz(differing);
    }
    while (at < count && one[at] == other[at]) at++;
    return at;
}

size_t job_first_difference(const Job *job, unsigned one, size_t one_start, unsigned other, size_t other_start,
                            size_t size_bytes) {
    EACH_PIECE(piece, size_bytes, 1) {
        size_t at = first_difference(job_bytes(job, one, one_start + piece.start),
                                     job_bytes(job, other, other_start + piece.start), piece.count);
        if (at < piece.count) return piece.start + at;
    }
    return size_bytes;
}

static int64_t mismatch(const Job *job, int64_t first, unsigned other, int64_t other_first, int64_t count) {
    if (ref_is_null(job_object(job, 0))) return DECLINED;
    unsigned shift = array_element_shift(job_object(job, 0));
    if (!job_spans(job, 0, first, count, 1 << shift) || !job_spans(job, other, other_first, count, 1 << shift))
        return DECLINED;
    int64_t at =
        (int64_t)(job_first_difference(job, 0, first << shift, other, other_first << shift, count << shift) >> shift);
    return at < count ? at : -1;
}

int64_t bulk_mismatch_from_start(const Job *job) { return mismatch(job, 0, 1, 0, job_int(job, 2)); }
int64_t bulk_mismatch_in_ranges(const Job *job) {
    return mismatch(job, job_int(job, 1), 2, job_int(job, 3), job_int(job, 4));
}

// Other threads may be reading, so no store splits an element.
static void fill_bytes(uint8_t *to, size_t size_bytes, uint64_t pattern, unsigned shift) {
    if (shift == 0) return (void)memset(to, (uint8_t)pattern, size_bytes);
    if (shift == 2) return (void)wmemset((wchar_t *)to, (wchar_t)pattern, size_bytes / sizeof(wchar_t));
    uint8_t *end = to + size_bytes;
    __m128i wide = _mm_set1_epi64x((int64_t)pattern);
#pragma GCC unroll 4
    for (; (size_t)(end - to) >= sizeof wide; to += sizeof wide) _mm_storeu_si128((void *)to, wide);
    if ((end - to) & 8) to = mempcpy(to, &pattern, 8);
    if ((end - to) & 4) to = mempcpy(to, &pattern, 4);
    if (end != to) memcpy(to, &pattern, 2);
}

static int64_t fill(const Job *job, int64_t first, int64_t count, uint64_t value) {
    static const uint64_t REPEATERS[] = {1, 0x0001000100010001, 0x0000000100000001, 1};
    unsigned shift = array_element_shift(job_object(job, 0));
    if (!job_spans(job, 0, first, count, 1 << shift)) return DECLINED;
    uint64_t pattern = (value & UINT64_MAX >> (64 - (8 << shift))) * REPEATERS[shift];
    EACH_PIECE(piece, count << shift, 1)
    fill_bytes(job_bytes(job, 0, (first << shift) + piece.start), piece.count, pattern, shift);
    return 0;
}

int64_t bulk_fill_all(const Job *job) {
    return ref_is_null(job_object(job, 0)) ? DECLINED
                                           : fill(job, 0, array_length(job_object(job, 0)), job->arguments[1].bits);
}

int64_t bulk_fill_range(const Job *job) {
    if (ref_is_null(job_object(job, 0))) return DECLINED;
    return fill(job, job_int(job, 1), (int64_t)job_int(job, 2) - job_int(job, 1), job->arguments[3].bits);
}
