// The whole groups of Base64 (RFC 4648). The library sees to padding, line breaks and errors.
#include "vm/compiler/bulk/job.h"

#include <immintrin.h>
#include <string.h>
#include <sys/platform/x86.h>

#define SHARED_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
static const char DIGITS[2][65] = {SHARED_DIGITS "+/", SHARED_DIGITS "-_"};

// One more than each digit's value, so that zero is no digit.
static uint8_t values[2][256];
static bool has_wide_vectors;

bool base64_prepare(void) {
    static bool is_prepared;
    if (is_prepared) return true;
    for (unsigned i = 0; i < 2 * 64; i++) values[i / 64][(uint8_t)DIGITS[i / 64][i % 64]] = i % 64 + 1;
    has_wide_vectors = CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512_VBMI);
    return is_prepared = true;
}

// These two take 16 groups at a time, a group to each lane of 32 bits, and give how many groups they have done. (Mula
// and Lemire, "Base64 encoding and decoding at almost the speed of a memory copy".)
#define WIDE __attribute__((target("avx512bw,avx512vbmi")))
enum { LANE_COUNT = 16 };
static const uint64_t THREE_QUARTERS = ((uint64_t)1 << 3 * LANE_COUNT) - 1;

WIDE static size_t encode_wide(uint8_t *out, const uint8_t *in, size_t group_count, const char *digits) {
    // A lane gets its three bytes as one number, and then each of its bytes takes six bits of that.
    __m512i spread = (__m512i)((__v16su){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x030303 + 0x000102);
    __m512i first_bits = _mm512_set1_epi64(0x20262c3200060c12), alphabet = _mm512_loadu_si512(digits);
    size_t done = 0;
    for (; done + LANE_COUNT <= group_count; done += LANE_COUNT) {
        __m512i groups = _mm512_permutexvar_epi8(spread, _mm512_maskz_loadu_epi8(THREE_QUARTERS, in + 3 * done));
        _mm512_storeu_si512(out + 4 * done,
                            _mm512_permutexvar_epi8(_mm512_multishift_epi64_epi8(first_bits, groups), alphabet));
    }
    return done;
}

WIDE static size_t decode_wide(uint8_t *out, const uint8_t *in, size_t group_count, const uint8_t *value_of) {
#define BYTES_OF(lane) 4 * (lane) + 2, 4 * (lane) + 1, 4 * (lane)
#define BYTES_OF_FOUR(lane) BYTES_OF(lane), BYTES_OF((lane) + 1), BYTES_OF((lane) + 2), BYTES_OF((lane) + 3)
    __m512i packed = (__m512i)(__v64qu){BYTES_OF_FOUR(0), BYTES_OF_FOUR(4), BYTES_OF_FOUR(8), BYTES_OF_FOUR(12)};
    __m512i low = (__m512i)((__v64qu)_mm512_loadu_si512(value_of) - 1),
            high = (__m512i)((__v64qu)_mm512_loadu_si512(value_of + 64) - 1);
    size_t done = 0;
    for (; done + LANE_COUNT <= group_count; done += LANE_COUNT) {
        __m512i text = _mm512_loadu_si512(in + 4 * done), sixes = _mm512_permutex2var_epi8(low, text, high);
        if (_mm512_movepi8_mask(text | sixes)) break;
        __m512i twelves = _mm512_maddubs_epi16(sixes, _mm512_set1_epi16(1 << 8 | 1 << 6));
        __m512i groups = _mm512_madd_epi16(twelves, _mm512_set1_epi32(1 << 16 | 1 << 12));
        _mm512_mask_storeu_epi8(out + 3 * done, THREE_QUARTERS, _mm512_permutexvar_epi8(packed, groups));
    }
    return done;
}

int64_t bulk_base64_encode(const Job *job) {
    int64_t from = job_int(job, 1), count = job_int(job, 2) - from, to = job_int(job, 4);
    if (count % 3 || !job_spans(job, 0, from, count, 1) || !job_spans(job, 3, to, count / 3 * 4, 1)) return DECLINED;
    const char *digits = DIGITS[job_int(job, 5) != 0];
    EACH_PIECE(piece, count / 3, 4) {
        const uint8_t *in = job_bytes(job, 0, from + 3 * piece.start);
        uint8_t *out = job_bytes(job, 3, to + 4 * piece.start);
        size_t done = has_wide_vectors ? encode_wide(out, in, piece.count, digits) : 0;
        for (in += 3 * done, out += 4 * done; done < piece.count; done++, in += 3, out += 4) {
            uint32_t bits = in[0] << 16 | in[1] << 8 | in[2];
            uint32_t group = digits[bits >> 18] | digits[bits >> 12 & 63] << 8 | digits[bits >> 6 & 63] << 16 |
                             digits[bits & 63] << 24;
            memcpy(out, &group, sizeof group);
        }
    }
    return 0;
}

// It stops at the first group with anything but digits, and gives the number of bytes that it has made.
int64_t bulk_base64_decode(const Job *job) {
    int64_t from = job_int(job, 1), group_count = (job_int(job, 2) - from) / 4, to = job_int(job, 4);
    if (!job_spans(job, 0, from, group_count * 4, 1) || !job_spans(job, 3, to, 0, 1)) return DECLINED;
    group_count = MIN(group_count, (array_bytes(job_object(job, 3)) - to) / 3); // The last may be padded.
    const uint8_t *value_of = values[job_int(job, 5) != 0];
    EACH_PIECE(piece, group_count, 4) {
        const uint8_t *in = job_bytes(job, 0, from + 4 * piece.start);
        uint8_t *out = job_bytes(job, 3, to + 3 * piece.start);
        size_t done = has_wide_vectors ? decode_wide(out, in, piece.count, value_of) : 0;
        for (in += 4 * done, out += 3 * done; done < piece.count; done++, in += 4, out += 3) {
            uint32_t bits = (value_of[in[0]] - 1U) << 18 | (value_of[in[1]] - 1U) << 12 | (value_of[in[2]] - 1U) << 6 |
                            (value_of[in[3]] - 1U);
            if (bits >> 24) return 3 * (int64_t)(piece.start + done);
            for (int i = 0; i < 3; i++) out[i] = (uint8_t)(bits >> (16 - 8 * i));
        }
    }
    return 3 * group_count;
}
