// The loops under String and the charsets. Every x86-64 processor has the vectors that they use.
#include "vm/compiler/bulk/job.h"

#include <emmintrin.h>
#include <string.h>

enum { LANES = sizeof(__m128i) };

static __m128i load(const void *from) { return _mm_loadu_si128(from); }

// An array ends with a whole word.
ALWAYS_INLINE size_t difference_in_words(const Job *job, size_t size_bytes) {
    for (size_t at = 0; at < size_bytes; at += sizeof(uint64_t)) {
        uint64_t differing = *(const uint64_t *)job_bytes(job, 0, at) ^ *(const uint64_t *)job_bytes(job, 1, at);
        if (differing) return MIN(at + (size_t)__builtin_ctzl(differing) / 8, size_bytes);
    }
    return size_bytes;
}

ALWAYS_INLINE int64_t compare(const Job *job, unsigned shift) {
    if (ref_is_null(job_object(job, 0)) || ref_is_null(job_object(job, 1))) return DECLINED;
    int32_t length = array_length(job_object(job, 0)) >> shift,
            other_length = array_length(job_object(job, 1)) >> shift;
    size_t common = (size_t)MIN(length, other_length) << shift;
    if (!job->handles && common > PIECE_BYTES) return DECLINED;
    size_t at = common > 2 * LANES ? job_first_difference(job, 0, 0, 1, 0, common) : difference_in_words(job, common);
    at = at >> shift << shift;
    if (at == common) return length - other_length;
    const uint8_t *one = job_bytes(job, 0, at), *other = job_bytes(job, 1, at);
    return shift ? *(const uint16_t *)one - *(const uint16_t *)other : *one - *other;
}

int64_t bulk_compare_latin1(const Job *job) { return compare(job, 0); }
int64_t bulk_compare_utf16(const Job *job) { return compare(job, 1); }

static const void *find_char(const uint16_t *chars, uint16_t sought, size_t count) {
    size_t at = 0;
    while (at + LANES / 2 <= count &&
           !_mm_movemask_epi8(_mm_cmpeq_epi16(load(chars + at), _mm_set1_epi16((int16_t)sought))))
        at += LANES / 2;
    for (; at < count; at++)
        if (chars[at] == sought) return chars + at;
    return NULL;
}

// A search in a long text often ends soon, so a leaf tries the first piece.
ALWAYS_INLINE int64_t find_unit(const Job *job, int64_t size) {
    int64_t sought = job_int(job, 1), first = job_int(job, 2), count = MAX(job_int(job, 3) - first, 0);
    if (first < 0 || (first + count) * size > array_bytes(job_object(job, 0)) || (uint64_t)sought >> (8 * size))
        return DECLINED;
    EACH_PIECE(piece, count, size) {
        const uint8_t *start = job_bytes(job, 0, (first + piece.start) * size);
        const uint8_t *found =
            size == 1 ? memchr(start, (int)sought, piece.count) : find_char((const void *)start, sought, piece.count);
        if (found) return (found - job_bytes(job, 0, 0)) / size;
        if (!job->handles && piece.done < piece.total) return DECLINED;
    }
    return -1;
}

int64_t bulk_find_byte(const Job *job) { return find_unit(job, 1); }
int64_t bulk_find_char(const Job *job) { return find_unit(job, 2); }

// Of `count` places, those with the right first and last byte are compared in full. After too many false hopes, the C
// library's search takes over, which is slower to start but always linear.
static const uint8_t *find_bytes(const uint8_t *text, size_t count, const uint8_t *word, size_t length) {
    __m128i first = _mm_set1_epi8((char)word[0]), last = _mm_set1_epi8((char)word[length - 1]);
    size_t at = 0, wasted = 0;
    for (; at + LANES <= count && wasted <= 8 * at + KB; at += LANES) {
        unsigned hopes = _mm_movemask_epi8(_mm_cmpeq_epi8(load(text + at), first) &
                                           _mm_cmpeq_epi8(load(text + at + length - 1), last));
        for (; hopes; hopes &= hopes - 1, wasted += length)
            if (!memcmp(text + at + __builtin_ctz(hopes), word, length)) return text + at + __builtin_ctz(hopes);
    }
    if (count - at >= LANES) return memmem(text + at, count - at + length - 1, word, length);
    for (; at < count; at++)
        if (text[at] == word[0] && !memcmp(text + at, word, length)) return text + at;
    return NULL;
}

int64_t bulk_find_bytes(const Job *job) {
    int64_t text_length = job_int(job, 1), length = job_int(job, 3), first = job_int(job, 4);
    if (first < 0 || text_length > array_bytes(job_object(job, 0)) || length < 1 || length > PIECE_BYTES ||
        !job_spans(job, 2, 0, length, 1))
        return DECLINED;
    EACH_PIECE(piece, MAX(text_length - length + 1 - first, 0), 1) {
        const uint8_t *found =
            find_bytes(job_bytes(job, 0, first + piece.start), piece.count, job_bytes(job, 2, 0), length);
        if (found) return found - job_bytes(job, 0, 0);
        if (!job->handles && piece.done < piece.total) return DECLINED;
    }
    return -1;
}

static const uint16_t *find_chars(const uint16_t *text, size_t count, const uint16_t *word, size_t length) {
    __m128i first = _mm_set1_epi16((int16_t)word[0]), last = _mm_set1_epi16((int16_t)word[length - 1]);
    for (size_t at = 0; at < count;) {
        size_t end = MIN(at + LANES / 2, count);
        if (end < count && !_mm_movemask_epi8(_mm_cmpeq_epi16(load(text + at), first) &
                                              _mm_cmpeq_epi16(load(text + at + length - 1), last)))
            at = end;
        for (; at < end; at++)
            if (text[at] == word[0] && !memcmp(text + at, word, 2 * length)) return text + at;
    }
    return NULL;
}

// The word has `size` bytes for each char.
static int64_t find_in_chars(const Job *job, int64_t size) {
    enum { LONGEST_WORD = 128 };
    int64_t text_length = job_int(job, 1), length = job_int(job, 3), first = job_int(job, 4);
    if (first < 0 || first > text_length || 2 * text_length > array_bytes(job_object(job, 0)) || length < 1 ||
        length > LONGEST_WORD || !job_spans(job, 2, 0, length, size))
        return DECLINED;
    uint16_t word[LONGEST_WORD];
    const uint8_t *given = job_bytes(job, 2, 0);
    for (int64_t i = 0; i < length; i++) word[i] = size == 1 ? given[i] : ((const uint16_t *)given)[i];
    EACH_PIECE(piece, MAX(text_length - length + 1 - first, 0), 2) {
        const uint16_t *text = (const uint16_t *)job_bytes(job, 0, 0),
                       *found = find_chars(text + first + piece.start, piece.count, word, length);
        if (found) return found - text;
        if (!job->handles && piece.done < piece.total) return DECLINED;
    }
    return -1;
}

int64_t bulk_find_chars(const Job *job) { return find_in_chars(job, 2); }
int64_t bulk_find_widened(const Job *job) { return find_in_chars(job, 1); }

int64_t bulk_widen(const Job *job) {
    int64_t from = job_int(job, 1), to = job_int(job, 3), count = job_int(job, 4);
    if (!job_spans(job, 0, from, count, 1) || !job_spans(job, 2, to, count, 2)) return DECLINED;
    EACH_PIECE(piece, count, 2) {
        const uint8_t *bytes = job_bytes(job, 0, from + piece.start);
        uint16_t *chars = (uint16_t *)job_bytes(job, 2, 2 * (to + piece.start));
        size_t at = 0;
#pragma GCC unroll 4
        for (; at + LANES <= piece.count; at += LANES) {
            __m128i narrow = load(bytes + at);
            _mm_storeu_si128((void *)(chars + at), _mm_unpacklo_epi8(narrow, _mm_setzero_si128()));
            _mm_storeu_si128((void *)(chars + at + LANES / 2), _mm_unpackhi_epi8(narrow, _mm_setzero_si128()));
        }
        for (; at < piece.count; at++) chars[at] = bytes[at];
    }
    return 0;
}

// Gives how many chars came before the first that has one of the bits.
ALWAYS_INLINE int64_t narrow(const Job *job, uint16_t forbidden) {
    int64_t from = job_int(job, 1), to = job_int(job, 3), count = job_int(job, 4);
    if (!job_spans(job, 0, from, count, 2) || !job_spans(job, 2, to, count, 1)) return DECLINED;
    EACH_PIECE(piece, count, 2) {
        const uint16_t *chars = (const uint16_t *)job_bytes(job, 0, 2 * (from + piece.start));
        uint8_t *bytes = job_bytes(job, 2, to + piece.start);
        size_t at = 0;
        for (; at + LANES <= piece.count; at += LANES) {
            __m128i low = load(chars + at), high = load(chars + at + LANES / 2);
            __m128i offending = (low | high) & _mm_set1_epi16((int16_t)forbidden);
            if (_mm_movemask_epi8(_mm_cmpeq_epi8(offending, _mm_setzero_si128())) != 0xffff) break;
            _mm_storeu_si128((void *)(bytes + at), _mm_packus_epi16(low, high));
        }
        for (; at < piece.count; at++) {
            uint16_t each = chars[at];
            if (each & forbidden) return (int64_t)(piece.start + at);
            bytes[at] = (uint8_t)each;
        }
    }
    return count;
}

int64_t bulk_narrow_to_latin1(const Job *job) { return narrow(job, 0xff00); }
int64_t bulk_narrow_to_ascii(const Job *job) { return narrow(job, 0xff80); }

int64_t bulk_copy_chars(const Job *job) {
    int64_t from = job_int(job, 1), count = job_int(job, 2) - from, to = job_int(job, 4);
    if (!job_spans(job, 0, from, count, 2) || !job_spans(job, 3, to, count, 2)) return DECLINED;
    EACH_PIECE(piece, 2 * count, 1)
    memcpy(job_bytes(job, 3, 2 * to + piece.start), job_bytes(job, 0, 2 * from + piece.start), piece.count);
    return 0;
}

int64_t bulk_count_positives(const Job *job) {
    int64_t from = job_int(job, 1), count = job_int(job, 2);
    if (!job_spans(job, 0, from, count, 1)) return DECLINED;
    EACH_PIECE(piece, count, 1) {
        const int8_t *bytes = (const int8_t *)job_bytes(job, 0, from + piece.start);
        size_t at = 0;
        while (at + LANES <= piece.count && !_mm_movemask_epi8(load(bytes + at))) at += LANES;
        for (; at < piece.count; at++)
            if (bytes[at] < 0) return (int64_t)(piece.start + at);
    }
    return count;
}

int64_t bulk_has_negatives(const Job *job) {
    int64_t positive_count = bulk_count_positives(job);
    return positive_count == DECLINED ? DECLINED : positive_count < job_int(job, 2);
}

EACH_STRING_ROUTINE(DEFINE_LEAF)
