#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool memory_poisons_freed = RAPIDAN_CHECKED;

static void *or_exit(void *block, size_t size_bytes) {
    if (LIKELY(block)) return block;
    (void)fprintf(stderr, "rapidan: out of native memory: the system refused %zu bytes\n", size_bytes);
    _exit(1);
}

void *memory_allocate(size_t size_bytes) { return or_exit(calloc(1, MAX(size_bytes, 1)), size_bytes); }
void *memory_resize(void *block, size_t size_bytes) { return or_exit(realloc(block, MAX(size_bytes, 1)), size_bytes); }
char *memory_copy_string(const char *text) { return or_exit(strdup(text), strlen(text) + 1); }

void *memory_try_reserve(size_t size_bytes) {
    void *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void memory_unreserve(void *start, size_t size_bytes) { munmap(start, size_bytes); }
