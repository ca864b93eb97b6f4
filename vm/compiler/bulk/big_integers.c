// BigInteger's products. It keeps 32 bits in each int, the highest first; here they are 64-bit limbs, the lowest first.
#include "vm/compiler/bulk/job.h"

#include <string.h>

enum { MAX_INTS = 512, MAX_LIMBS = MAX_INTS / 2 }; // The library splits larger numbers, or reduces them itself.

typedef unsigned __int128 Wide;

static bool has_ints(const Job *job, unsigned which, int64_t count) {
    return count > 0 && job_spans(job, which, 0, count, 4);
}

static size_t read_limbs(uint64_t *limbs, const Job *job, unsigned which, size_t int_count) {
    const uint32_t *ints = (const uint32_t *)job_bytes(job, which, 0);
    size_t count = 0;
    for (; int_count >= 2; int_count -= 2) limbs[count++] = (uint64_t)ints[int_count - 2] << 32 | ints[int_count - 1];
    if (int_count) limbs[count++] = ints[0];
    return count;
}

static int64_t write_limbs(const uint64_t *limbs, const Job *job, unsigned which, size_t int_count) {
    uint32_t *ints = (uint32_t *)job_bytes(job, which, 0);
    for (size_t i = 0; i < int_count; i++) ints[int_count - 1 - i] = (uint32_t)(limbs[i / 2] >> (i % 2 * 32));
    return 0;
}

// Products are summed a column at a time, so that carries stay in registers.
typedef struct {
    Wide low;
    uint64_t high;
} Column;

// Adds one[i] * other[-i] for each i.
ALWAYS_INLINE void add_products(Column *sum, const uint64_t *one, const uint64_t *other, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        sum->high += __builtin_add_overflow(sum->low, (Wide)one[i] * *(other - i), &sum->low);
}

ALWAYS_INLINE uint64_t next_column(Column *sum) {
    uint64_t limb = (uint64_t)sum->low;
    *sum = (Column){sum->low >> 64 | (Wide)sum->high << 64, 0};
    return limb;
}

static int64_t multiply(const Job *job, unsigned other, int64_t other_ints, unsigned result) {
    int64_t one_ints = job_int(job, 1);
    if (MAX(one_ints, other_ints) > MAX_INTS || !has_ints(job, 0, one_ints) || !has_ints(job, other, other_ints) ||
        !has_ints(job, result, one_ints + other_ints))
        return DECLINED;
    uint64_t a[MAX_LIMBS], b[MAX_LIMBS], product[2 * MAX_LIMBS];
    size_t a_count = read_limbs(a, job, 0, one_ints), b_count = read_limbs(b, job, other, other_ints);
    Column sum = {0};
    for (size_t column = 0; column < a_count + b_count; column++) {
        size_t first = column < b_count ? 0 : column - b_count + 1;
        add_products(&sum, a + first, b + column - first, MIN(column + 1, a_count) - first);
        product[column] = next_column(&sum);
    }
    return write_limbs(product, job, result, one_ints + other_ints);
}

int64_t bulk_multiply(const Job *job) { return multiply(job, 2, job_int(job, 3), 4); }
int64_t bulk_square(const Job *job) {
    return job_int(job, 3) == 2 * (int64_t)job_int(job, 1) ? multiply(job, 0, job_int(job, 1), 2) : DECLINED;
}

// Takes the modulus off, unless the number is smaller. The time does not depend on which.
static void reduce_once(uint64_t *number, uint64_t top, const uint64_t *modulus, size_t count) {
    uint64_t smaller[MAX_LIMBS], borrow = 0;
    for (size_t i = 0; i < count; i++) {
        Wide difference = (Wide)number[i] - modulus[i] - borrow;
        smaller[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 127);
    }
    uint64_t keeps = -(borrow & ~top);
    for (size_t i = 0; i < count; i++) number[i] = (number[i] & keeps) | (smaller[i] & ~keeps);
}

// a * b / 2^bits, modulo n. In each of the low columns it adds the multiple of n that makes that column zero.
// The arguments from `modulus` on are n, the length, -1/n modulo 2^64, and the result.
static int64_t montgomery(const Job *job, unsigned other, unsigned modulus) {
    int64_t ints = job_int(job, modulus + 1);
    if (ints % 2 || ints > MAX_INTS || !has_ints(job, 0, ints) || !has_ints(job, other, ints) ||
        !has_ints(job, modulus, ints) || !has_ints(job, modulus + 3, ints))
        return DECLINED;
    uint64_t a[MAX_LIMBS], b[MAX_LIMBS], n[MAX_LIMBS], m[MAX_LIMBS], inverse = job->arguments[modulus + 2].bits;
    size_t count = read_limbs(a, job, 0, ints);
    read_limbs(b, job, other, ints);
    read_limbs(n, job, modulus, ints);
    Column sum = {0};
    for (size_t i = 0; i < count; i++) {
        add_products(&sum, a, b + i, i + 1);
        add_products(&sum, m, n + i, i);
        m[i] = (uint64_t)sum.low * inverse;
        add_products(&sum, m + i, n, 1);
        next_column(&sum);
    }
    for (size_t i = 1; i <= count; i++) {
        add_products(&sum, a + i, b + count - 1, count - i);
        add_products(&sum, m + i, n + count - 1, count - i);
        m[i - 1] = next_column(&sum);
    }
    reduce_once(m, (uint64_t)sum.low, n, count);
    return write_limbs(m, job, modulus + 3, ints);
}

int64_t bulk_montgomery_multiply(const Job *job) { return montgomery(job, 1, 2); }
int64_t bulk_montgomery_square(const Job *job) { return montgomery(job, 0, 1); }
