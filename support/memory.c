#include "support/memory.h"

#include "support/atomic.h"
#include "support/console.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SPARE_BYTES = 8 * MB, // Of which a page of each block is touched.
    LARGEST_BLOCK_BYTES = 2 * MB,
    SMALLEST_BLOCK_BYTES = 4 * KB, // What is freed after a shortage may lie in small pieces.
    TRIFLE_BYTES = 256 * KB,       // The spare covers several of these at once.
    LONGEST_NAME = UINT16_MAX + 1,
    COPIES_OF_A_NAME = 16,
};

typedef struct SpareBlock {
    struct SpareBlock *next;
    size_t size_bytes;
} SpareBlock;

bool memory_poisons_freed = RAPIDAN_CHECKED;

static pthread_mutex_t spare_mutex = PTHREAD_MUTEX_INITIALIZER; // Taken under locks of any rank.
static SpareBlock *spare_blocks;
static AtomicWord spare_bytes;

static bool try_add_spare_locked(size_t size_bytes) {
    SpareBlock *block = malloc(size_bytes);
    if (!block) return false;
    *block = (SpareBlock){spare_blocks, size_bytes};
    spare_blocks = block;
    word_store(&spare_bytes, word_load(&spare_bytes) + size_bytes);
    return true;
}

static void shrink_spare_locked(size_t kept_bytes) {
    while (word_load(&spare_bytes) > kept_bytes) {
        SpareBlock *block = spare_blocks;
        spare_blocks = block->next;
        word_store(&spare_bytes, word_load(&spare_bytes) - block->size_bytes);
        free(block);
    }
}

// Takes all that is missing or nothing, so that libraries are left what little there is.
static bool try_refill_spare(void) {
    pthread_mutex_lock(&spare_mutex);
    size_t before_bytes = word_load(&spare_bytes), size_bytes = LARGEST_BLOCK_BYTES;
    while (word_load(&spare_bytes) < SPARE_BYTES && size_bytes >= SMALLEST_BLOCK_BYTES)
        if (!try_add_spare_locked(size_bytes)) size_bytes /= 2;
    bool is_whole = word_load(&spare_bytes) >= SPARE_BYTES;
    if (!is_whole) shrink_spare_locked(before_bytes);
    pthread_mutex_unlock(&spare_mutex);
    return is_whole;
}

static NOINLINE void give_up_spare_or_exit(size_t refused_bytes) {
    pthread_mutex_lock(&spare_mutex);
    size_t left_bytes = word_load(&spare_bytes);
    shrink_spare_locked(left_bytes - MIN(left_bytes, LARGEST_BLOCK_BYTES));
    pthread_mutex_unlock(&spare_mutex);
    if (left_bytes) return;
    console_error("rapidan: out of native memory: the system refused %zu bytes\n", refused_bytes);
    _exit(1);
}

void *memory_allocate(size_t size_bytes) {
    void *block = NULL;
    while (UNLIKELY(!(block = calloc(1, MAX(size_bytes, 1))))) give_up_spare_or_exit(size_bytes);
    return block;
}

void *memory_resize(void *block, size_t size_bytes) {
    void *resized = NULL;
    while (UNLIKELY(!(resized = realloc(block, MAX(size_bytes, 1))))) give_up_spare_or_exit(size_bytes);
    return resized;
}

char *memory_copy_string(const char *text) {
    size_t size_bytes = strlen(text) + 1;
    return memcpy(memory_resize(NULL, size_bytes), text, size_bytes);
}

bool memory_has_room(size_t size_bytes) {
    if (UNLIKELY(word_load(&spare_bytes) < SPARE_BYTES) && !try_refill_spare()) return false;
    if (LIKELY(size_bytes <= TRIFLE_BYTES)) return true;
    void *volatile trial = malloc(size_bytes); // Or the compiler takes it to succeed.
    bool has_room = trial;
    free(trial);
    return has_room;
}

void *memory_try_resize(void *block, size_t size_bytes) {
    return memory_has_room(0) ? realloc(block, MAX(size_bytes, 1)) : NULL;
}

size_t memory_affordable_length(size_t length) {
    length = MIN(length, LONGEST_TEXT);
    return length <= LONGEST_NAME || memory_has_room(COPIES_OF_A_NAME * length) ? length : LONGEST_NAME;
}

void *memory_try_reserve(size_t size_bytes) {
    void *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

bool memory_try_reserve_at(uintptr_t wanted, size_t size_bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    void *start = mmap((void *)wanted, size_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start != MAP_FAILED && (uintptr_t)start != wanted)
        munmap(start, size_bytes); // An old kernel took it as a hint.
    return (uintptr_t)start == wanted;
}

void *memory_try_reserve_low(size_t size_bytes) {
    for (uintptr_t start = 128 * MB; start + size_bytes <= 2 * GB; start += 32 * MB)
        if (memory_try_reserve_at(start, size_bytes)) return (void *)start;
    return NULL;
}

// With the flags of the C library's stacks, so that the kernel can count it as one mapping with a guard page beside it.
void *memory_try_reserve_inaccessible(size_t size_bytes) {
    void *start = mmap(NULL, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

bool memory_try_commit(void *start, size_t size_bytes) { return !mprotect(start, size_bytes, PROT_READ | PROT_WRITE); }

void memory_commit(void *start, size_t size_bytes) {
    while (UNLIKELY(!memory_try_commit(start, size_bytes))) give_up_spare_or_exit(size_bytes);
}

void memory_unreserve(void *start, size_t size_bytes) { munmap(start, size_bytes); }
