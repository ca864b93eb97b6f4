// The code cache's memory: a range of data, and beside it a range of code that is mapped twice, once to run and once
// to write. Any two addresses in the ranges are within reach of a 32-bit displacement.
//
// Invariant: no page is writable and executable at one address. What is in use of both ranges together is within the
// cache's size; the ranges are larger, so that neither runs out while the other has room. The code cache's lock guards
// allocating and freeing.
#pragma once

#include "codecache/space.h"
#include "support/lock.h"

enum {
    CODE_GRANULE_SHIFT = 6,
    DATA_GRANULE_SHIFT = 5, // An nmethod with four oops is one granule, which never straddles a cache line.
};

typedef struct {
    Space code, data;
    size_t size_bytes, peak_used_bytes;
    uint32_t *owners;   // For each granule of code, the offset of its nmethod in the data; 0 for a stub.
    bool is_executable; // If the system forbids that, code can still be written, but must never run.
} CodeMemory;

EXTERN CodeMemory code_memory;
EXTERN Lock code_cache_lock;

MUST_USE const char *code_memory_initialize(size_t size_bytes);
static inline size_t code_memory_used_bytes(void) { return code_memory.code.used_bytes + code_memory.data.used_bytes; }
static inline uint64_t code_memory_freed_bytes(void) {
    return code_memory.code.freed_bytes + code_memory.data.freed_bytes;
}

uint8_t *code_data_try_allocate_locked(size_t size_bytes);
void code_data_free_locked(uint8_t *data, size_t size_bytes);
const uint8_t *code_try_allocate_locked(size_t size_bytes, const void *owner);
void code_free_locked(const uint8_t *code, size_t size_bytes);

// One thread at a time writes code. When it has finished, any thread may run that code.
uint8_t *code_writable(const uint8_t *code);
void code_finish_writing(const uint8_t *code, size_t size_bytes);
// Makes that cheaper for memory that has held code before. The first call waits for the kernel for milliseconds.
void code_prepare_for_reuse(void);

static inline bool code_contains(uintptr_t address) {
    return address - (uintptr_t)code_memory.code.start < code_memory.code.granule_count << CODE_GRANULE_SHIFT;
}

// `pc` is in allocated code.
static inline void *code_owner(const uint8_t *pc) {
    uint32_t offset = code_memory.owners[(size_t)(pc - code_memory.code.start) >> CODE_GRANULE_SHIFT];
    return offset ? code_memory.data.start + offset : NULL;
}
