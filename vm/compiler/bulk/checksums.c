// CRC-32, CRC-32C and Adler-32. A long message is first folded, by carry-less multiplication, into 16 bytes that leave
// the same remainder. (Gopal and others, "Fast CRC computation for generic polynomials using PCLMULQDQ".)
#include "vm/compiler/bulk/job.h"

#include <immintrin.h>
#include <string.h>
#include <sys/platform/x86.h>
#include <zlib.h>

enum { BLOCK_BYTES = 16, WAYS = 4, ROUND_BYTES = WAYS * BLOCK_BYTES, WIDE_ROUND_BYTES = WAYS * ROUND_BYTES };

typedef struct {
    uint32_t polynomial;                       // With x^0 as its highest bit, as all values here are.
    uint32_t by_byte[256];                     // The remainder of each byte.
    __m128i by_wide_round, by_round, by_block; // What moves a block on by so many bytes.
} Crc;

static Crc zip = {.polynomial = 0xedb88320}, castagnoli = {.polynomial = 0x82f63b78};
static bool can_fold, can_fold_wide;

static uint32_t times_power_of_x(const Crc *crc, uint32_t value, unsigned exponent) {
    while (exponent--) value = value >> 1 ^ (value & 1 ? crc->polynomial : 0);
    return value;
}

// For the two halves of a block. A product of such reflected values comes out 33 bits too far on.
static __m128i multipliers(const Crc *crc, unsigned distance_bytes) {
    return _mm_set_epi64x(times_power_of_x(crc, 1U << 31, 8 * distance_bytes - 33),
                          times_power_of_x(crc, 1U << 31, 8 * distance_bytes + 31));
}

static void prepare(Crc *crc) {
    for (unsigned byte = 0; byte < COUNT_OF(crc->by_byte); byte++) crc->by_byte[byte] = times_power_of_x(crc, byte, 8);
    crc->by_wide_round = multipliers(crc, WIDE_ROUND_BYTES);
    crc->by_round = multipliers(crc, ROUND_BYTES);
    crc->by_block = multipliers(crc, BLOCK_BYTES);
}

bool checksums_prepare(void) {
    if (zip.by_byte[1]) return true;
    prepare(&zip);
    prepare(&castagnoli);
    can_fold = CPU_FEATURE_ACTIVE(PCLMULQDQ) && CPU_FEATURE_ACTIVE(SSE4_2);
    can_fold_wide = CPU_FEATURE_ACTIVE(VPCLMULQDQ) && CPU_FEATURE_ACTIVE(AVX512BW);
    return true;
}

static uint32_t add_bytes(const Crc *crc, uint32_t remainder, const uint8_t *bytes, size_t count) {
    while (count--) remainder = remainder >> 8 ^ crc->by_byte[(remainder ^ *bytes++) & 0xff];
    return remainder;
}

__attribute__((target("pclmul"))) static __m128i fold(__m128i block, __m128i by, __m128i onto) {
    return _mm_clmulepi64_si128(block, by, 0x00) ^ _mm_clmulepi64_si128(block, by, 0x11) ^ onto;
}

#define WIDE __attribute__((target("avx512f,vpclmulqdq")))

WIDE static __m512i fold_wide(__m512i round, __m128i by, __m512i onto) {
    __m512i by_each = _mm512_broadcast_i32x4(by);
    return _mm512_clmulepi64_epi128(round, by_each, 0x00) ^ _mm512_clmulepi64_epi128(round, by_each, 0x11) ^ onto;
}

// With a whole round to a vector. `first` stands for the first round, and becomes the sum. Gives how many it has added.
WIDE static size_t add_rounds(const Crc *crc, __m512i_u *first, const __m512i_u *rounds, size_t count) {
    __m512i sums[WAYS] = {*first, rounds[1], rounds[2], rounds[3]};
    size_t at = WAYS;
    for (; at + WAYS <= count; at += WAYS)
#pragma GCC unroll 4
        for (size_t way = 0; way < WAYS; way++) sums[way] = fold_wide(sums[way], crc->by_wide_round, rounds[at + way]);
    *first = fold_wide(fold_wide(fold_wide(sums[0], crc->by_round, sums[1]), crc->by_round, sums[2]), crc->by_round,
                       sums[3]);
    return at;
}

__attribute__((target("pclmul"))) static uint32_t add_blocks(const Crc *crc, uint32_t remainder,
                                                             const __m128i_u *blocks, size_t count) {
    __m128i sums[WAYS] = {blocks[0] ^ _mm_cvtsi32_si128((int)remainder), blocks[1], blocks[2], blocks[3]};
    bool goes_wide = can_fold_wide && count >= WIDE_ROUND_BYTES / BLOCK_BYTES;
    size_t at = WAYS * (goes_wide ? add_rounds(crc, (void *)sums, (const void *)blocks, count / WAYS) : 1);
    for (; at + WAYS <= count; at += WAYS)
#pragma GCC unroll 4
        for (size_t way = 0; way < WAYS; way++) sums[way] = fold(sums[way], crc->by_round, blocks[at + way]);
    __m128i sum = fold(fold(fold(sums[0], crc->by_block, sums[1]), crc->by_block, sums[2]), crc->by_block, sums[3]);
    for (; at < count; at++) sum = fold(sum, crc->by_block, blocks[at]);
    return add_bytes(crc, 0, (const uint8_t *)&sum, sizeof sum);
}

static uint32_t add_piece(const Crc *crc, uint32_t remainder, const uint8_t *bytes, size_t count) {
    size_t folded = can_fold && count >= ROUND_BYTES ? align_down(count, BLOCK_BYTES) : 0;
    if (folded) remainder = add_blocks(crc, remainder, (const void *)bytes, folded / BLOCK_BYTES);
    return add_bytes(crc, remainder, bytes + folded, count - folded);
}

static int64_t add_range(const Job *job, const Crc *crc, uint32_t remainder, int64_t count) {
    if (!job_spans(job, 1, job_int(job, 2), count, 1)) return DECLINED;
    EACH_PIECE(piece, count, 1)
    remainder = add_piece(crc, remainder, job_bytes(job, 1, job_int(job, 2) + piece.start), piece.count);
    return remainder;
}

// CRC32 keeps its remainder inverted, and CRC32C does not.
int64_t bulk_crc32_byte(const Job *job) { return ~add_bytes(&zip, ~job_int(job, 0), &(uint8_t){job_int(job, 1)}, 1); }

int64_t bulk_crc32_bytes(const Job *job) {
    int64_t remainder = add_range(job, &zip, ~job_int(job, 0), job_int(job, 3));
    return remainder == DECLINED ? DECLINED : ~remainder;
}

int64_t bulk_crc32c_bytes(const Job *job) {
    return add_range(job, &castagnoli, job_int(job, 0), (int64_t)job_int(job, 3) - job_int(job, 2));
}

int64_t bulk_crc32c_direct(const Job *job) {
    const uint8_t *bytes = (const uint8_t *)job->arguments[1].bits + job_int(job, 2);
    int64_t count = (int64_t)job_int(job, 3) - job_int(job, 2);
    if (count < 0 || (!job->handles && count > PIECE_BYTES)) return DECLINED;
    uint32_t remainder = job_int(job, 0);
    EACH_PIECE(piece, count, 1) remainder = add_piece(&castagnoli, remainder, bytes + piece.start, piece.count);
    return remainder;
}

static uint64_t sum_of_lanes(__m128i lanes) {
    return (uint64_t)((__v4su)lanes)[0] + ((__v4su)lanes)[1] + ((__v4su)lanes)[2] + ((__v4su)lanes)[3];
}

// The second sum has each byte once for every byte from it to the end: a block's worth for each later block, and the
// rest by its place in its own. No lane overflows within one piece.
static uint32_t add_adler_blocks(uint32_t sums, const __m128i_u *blocks, size_t count) {
    enum { MODULUS = 65521 };
    __m128i zero = _mm_setzero_si128(), plain = zero, by_block = zero, by_place = zero;
    for (size_t i = 0; i < count; i++) {
        by_block = _mm_add_epi64(by_block, plain);
        plain = _mm_add_epi64(plain, _mm_sad_epu8(blocks[i], zero));
        __m128i early =
            _mm_madd_epi16(_mm_unpacklo_epi8(blocks[i], zero), _mm_setr_epi16(16, 15, 14, 13, 12, 11, 10, 9));
        __m128i late = _mm_madd_epi16(_mm_unpackhi_epi8(blocks[i], zero), _mm_setr_epi16(8, 7, 6, 5, 4, 3, 2, 1));
        by_place = _mm_add_epi32(by_place, _mm_add_epi32(early, late));
    }
    uint64_t first = sums & 0xffff,
             second = (sums >> 16) + BLOCK_BYTES * (count * first + by_block[0] + by_block[1]) + sum_of_lanes(by_place);
    return (uint32_t)(second % MODULUS << 16 | (first + plain[0] + plain[1]) % MODULUS);
}

int64_t bulk_adler32_bytes(const Job *job) {
    if (!job_spans(job, 1, job_int(job, 2), job_int(job, 3), 1)) return DECLINED;
    uint32_t sums = job_int(job, 0);
    EACH_PIECE(piece, job_int(job, 3), 1) {
        const uint8_t *bytes = job_bytes(job, 1, job_int(job, 2) + piece.start);
        size_t whole = align_down(piece.count, BLOCK_BYTES);
        sums = adler32(add_adler_blocks(sums, (const void *)bytes, whole / BLOCK_BYTES), bytes + whole,
                       piece.count - whole);
    }
    return sums;
}
