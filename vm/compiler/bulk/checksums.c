// CRC-32, CRC-32C and Adler-32. A long message is first folded, by carry-less multiplication, into 16 bytes that leave
// the same remainder. (Gopal and others, "Fast CRC computation for generic polynomials using PCLMULQDQ".)
#include "vm/compiler/bulk/job.h"

#include <immintrin.h>
#include <string.h>
#include <sys/platform/x86.h>
#include <zlib.h>

enum { BLOCK_BYTES = 16, WAYS = 4, ROUND_BYTES = WAYS * BLOCK_BYTES };

typedef struct {
    uint32_t polynomial;        // With x^0 as its highest bit, as all values here are.
    uint32_t by_byte[256];      // The remainder of each byte.
    __m128i by_round, by_block; // What moves a block on by so many bytes.
} Crc;

static Crc zip = {.polynomial = 0xedb88320}, castagnoli = {.polynomial = 0x82f63b78};
static bool can_fold;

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
    crc->by_round = multipliers(crc, ROUND_BYTES);
    crc->by_block = multipliers(crc, BLOCK_BYTES);
}

bool checksums_prepare(void) {
    if (zip.by_byte[1]) return true;
    prepare(&zip);
    prepare(&castagnoli);
    can_fold = CPU_FEATURE_ACTIVE(PCLMULQDQ) && CPU_FEATURE_ACTIVE(SSE4_2);
    return true;
}

static uint32_t add_bytes(const Crc *crc, uint32_t remainder, const uint8_t *bytes, size_t count) {
    while (count--) remainder = remainder >> 8 ^ crc->by_byte[(remainder ^ *bytes++) & 0xff];
    return remainder;
}

__attribute__((target("pclmul"))) static __m128i fold(__m128i block, __m128i by, __m128i onto) {
    return _mm_clmulepi64_si128(block, by, 0x00) ^ _mm_clmulepi64_si128(block, by, 0x11) ^ onto;
}

__attribute__((target("pclmul"))) static uint32_t add_blocks(const Crc *crc, uint32_t remainder,
                                                             const __m128i_u *blocks, size_t count) {
    __m128i sums[WAYS] = {blocks[0] ^ _mm_cvtsi32_si128((int)remainder), blocks[1], blocks[2], blocks[3]};
    size_t at = WAYS;
    for (; at + WAYS <= count; at += WAYS)
#pragma GCC unroll 4
        for (size_t way = 0; way < WAYS; way++) sums[way] = fold(sums[way], crc->by_round, blocks[at + way]);
    __m128i sum = fold(fold(fold(sums[0], crc->by_block, sums[1]), crc->by_block, sums[2]), crc->by_block, sums[3]);
    for (; at < count; at++) sum = fold(sum, crc->by_block, blocks[at]);
    return add_bytes(crc, 0, (const uint8_t *)&sum, sizeof sum);
}

static int64_t add_range(const Job *job, const Crc *crc, uint32_t remainder, int64_t count) {
    if (!job_spans(job, 1, job_int(job, 2), count, 1)) return DECLINED;
    EACH_PIECE(piece, count, 1) {
        const uint8_t *bytes = job_bytes(job, 1, job_int(job, 2) + piece.start);
        size_t folded = can_fold && piece.count >= ROUND_BYTES ? align_down(piece.count, BLOCK_BYTES) : 0;
        if (folded) remainder = add_blocks(crc, remainder, (const void *)bytes, folded / BLOCK_BYTES);
        remainder = add_bytes(crc, remainder, bytes + folded, piece.count - folded);
    }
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

int64_t bulk_adler32_bytes(const Job *job) {
    if (!job_spans(job, 1, job_int(job, 2), job_int(job, 3), 1)) return DECLINED;
    uLong sum = (uint32_t)job_int(job, 0);
    EACH_PIECE(piece, job_int(job, 3), 1)
    sum = adler32(sum, job_bytes(job, 1, job_int(job, 2) + piece.start), piece.count);
    return (int64_t)sum;
}
