// Preloaded, this counts the blocks and bytes that malloc() has given out and not got back.
#include <atomic_ops.h>
#include <malloc.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);
// NOLINTEND(bugprone-reserved-identifier)

AO_t live_counts[2]; // Blocks, then bytes.

static void *count(void *block, long sign) {
    AO_fetch_and_add(&live_counts[0], block ? sign : 0);
    AO_fetch_and_add(&live_counts[1], sign * malloc_usable_size(block));
    return block;
}

void *malloc(size_t size) { return count(__libc_realloc(NULL, size), 1); }
void *calloc(size_t number, size_t size) { return count(__libc_calloc(number, size), 1); }
void *realloc(void *block, size_t size) { return count(__libc_realloc(count(block, -1), size), 1); }
void free(void *block) { __libc_free(count(block, -1)); }
