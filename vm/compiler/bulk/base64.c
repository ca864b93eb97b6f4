// The whole groups of Base64 (RFC 4648). The library sees to padding, line breaks and errors.
#include "vm/compiler/bulk/job.h"

#include <string.h>

#define SHARED_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
static const char DIGITS[2][65] = {SHARED_DIGITS "+/", SHARED_DIGITS "-_"};

// One more than each digit's value, so that zero is no digit.
static uint8_t values[2][256];

bool base64_prepare(void) {
    static bool is_prepared;
    for (unsigned i = 0; !is_prepared && i < 2 * 64; i++) values[i / 64][(uint8_t)DIGITS[i / 64][i % 64]] = i % 64 + 1;
    return is_prepared = true;
}

int64_t bulk_base64_encode(const Job *job) {
    int64_t from = job_int(job, 1), count = job_int(job, 2) - from, to = job_int(job, 4);
    if (count % 3 || !job_spans(job, 0, from, count, 1) || !job_spans(job, 3, to, count / 3 * 4, 1)) return DECLINED;
    const char *digits = DIGITS[job_int(job, 5) != 0];
    EACH_PIECE(piece, count / 3, 4) {
        const uint8_t *in = job_bytes(job, 0, from + 3 * piece.start);
        uint8_t *out = job_bytes(job, 3, to + 4 * piece.start);
        for (size_t left = piece.count; left; left--, in += 3, out += 4) {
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
        for (size_t done = 0; done < piece.count; done++, in += 4, out += 3) {
            uint32_t bits = (value_of[in[0]] - 1U) << 18 | (value_of[in[1]] - 1U) << 12 | (value_of[in[2]] - 1U) << 6 |
                            (value_of[in[3]] - 1U);
            if (bits >> 24) return 3 * (int64_t)(piece.start + done);
            for (int i = 0; i < 3; i++) out[i] = (uint8_t)(bits >> (16 - 8 * i));
        }
    }
    return 3 * group_count;
}
