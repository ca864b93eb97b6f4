#include "codecache/memory.h"

#include "logging/pools.h"
#include "support/check.h"
#include "support/leak_checker.h"
#include "support/memory.h"

#include <linux/membarrier.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    DATA_SHARE = 3,            // Even of the smallest nmethod, only one part in this many is data.
    WRITTEN_LIMIT = 128 << 10, // How much the writable mapping may show before it is emptied.
    BREAKPOINT_INSTRUCTION = 0xcc,
};

CodeMemory code_memory;
Lock code_cache_lock = LOCK_INITIALIZER(RANK_CODE_CACHE);

static uint8_t *writable_start;
static size_t code_range_bytes;
// The writer's own.
static const uint8_t *never_written;
static size_t written_bytes;

static bool map_code(uint8_t *code_start, int flags, int file) {
    flags |= MAP_SHARED | MAP_FIXED | MAP_NORESERVE;
    return mmap(code_start, code_range_bytes, PROT_READ | PROT_EXEC, flags, file, 0) != MAP_FAILED;
}

// Remapping no bytes of a shared mapping makes a second one. perf looks up only anonymous code in its map of names.
static bool map_twice_anonymously(uint8_t *code_start) {
    if (!map_code(code_start, MAP_ANONYMOUS, -1)) return false;
    writable_start = mremap(code_start, 0, code_range_bytes, MREMAP_MAYMOVE);
    if (writable_start == MAP_FAILED) return false;
    if (mprotect(writable_start, code_range_bytes, PROT_READ | PROT_WRITE) == 0) return true;
    munmap(writable_start, code_range_bytes);
    return false;
}

// For where that is refused, as it is under Valgrind.
static bool map_file_twice(uint8_t *code_start) {
    int file = memfd_create("rapidan-code", MFD_CLOEXEC);
    if (file < 0) return false;
    bool is_mapped = ftruncate(file, (off_t)code_range_bytes) == 0 && map_code(code_start, 0, file);
    if (is_mapped) writable_start = mmap(NULL, code_range_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return is_mapped && writable_start != MAP_FAILED;
}

static bool map_for_writing_only(uint8_t *code_start) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
    writable_start = mmap(code_start, code_range_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    return writable_start != MAP_FAILED;
}

const char *code_memory_initialize(size_t size_bytes) {
    if (size_bytes > GB) return "the code cache cannot be larger than 1G";
    size_t data_bytes = align_up(size_bytes / DATA_SHARE, PAGE_BYTES);
    code_memory.size_bytes = code_range_bytes = align_up(size_bytes, PAGE_BYTES);

    uint8_t *start = memory_try_reserve(data_bytes + code_range_bytes);
    code_memory.owners = memory_try_reserve((code_range_bytes >> CODE_GRANULE_SHIFT) * sizeof(uint32_t));
    if (!start || !code_memory.owners) return "there is no address space for the code cache";
    code_memory.is_executable = map_twice_anonymously(start + data_bytes) || map_file_twice(start + data_bytes);
    if (!code_memory.is_executable && !map_for_writing_only(start + data_bytes))
        return "there is no address space for the code cache";

    space_initialize(&code_memory.data, start, data_bytes, DATA_GRANULE_SHIFT);
    space_initialize(&code_memory.code, start + data_bytes, code_range_bytes, CODE_GRANULE_SHIFT);
    never_written = code_memory.code.start;
    leak_checker_add_roots(start, data_bytes);
    return NULL;
}

static uint8_t *try_allocate_locked(Space *space, size_t size_bytes) {
    size_t used_bytes = code_memory_used_bytes() + align_up(size_bytes, (size_t)1 << space->granule_shift);
    uint8_t *block = used_bytes <= code_memory.size_bytes ? space_try_allocate(space, size_bytes) : NULL;
    if (!block) return NULL;
    code_memory.peak_used_bytes = MAX(code_memory.peak_used_bytes, used_bytes);
    pool_set_committed(CODE_POOL, code_memory.peak_used_bytes);
    pool_set_used(CODE_POOL, used_bytes);
    return block;
}

static void free_locked(Space *space, const uint8_t *block, size_t size_bytes) {
    space_free(space, block, size_bytes);
    pool_set_used(CODE_POOL, code_memory_used_bytes());
}

uint8_t *code_data_try_allocate_locked(size_t size_bytes) { return try_allocate_locked(&code_memory.data, size_bytes); }

void code_data_free_locked(uint8_t *data, size_t size_bytes) {
    if (memory_poisons_freed) memset(data, 0xdb, size_bytes);
    free_locked(&code_memory.data, data, size_bytes);
}

const uint8_t *code_try_allocate_locked(size_t size_bytes, const void *owner) {
    const uint8_t *code = try_allocate_locked(&code_memory.code, size_bytes);
    if (!code) return NULL;
    uint32_t owner_offset = owner ? (uint32_t)((const uint8_t *)owner - code_memory.data.start) : 0;
    size_t offset = (size_t)(code - code_memory.code.start);
    for (size_t at = offset; at < offset + size_bytes; at += 1 << CODE_GRANULE_SHIFT)
        code_memory.owners[at >> CODE_GRANULE_SHIFT] = owner_offset;
    return code;
}

void code_free_locked(const uint8_t *code, size_t size_bytes) {
    if (memory_poisons_freed) memset(code_writable(code), BREAKPOINT_INSTRUCTION, size_bytes);
    free_locked(&code_memory.code, code, size_bytes);
}

uint8_t *code_writable(const uint8_t *code) { return writable_start + (code - code_memory.code.start); }

static bool try_membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

void code_prepare_for_reuse(void) { try_membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE); }

static bool try_unmap_pages(const uint8_t *code, size_t size_bytes) {
    uintptr_t first_page = align_down((uintptr_t)code, PAGE_BYTES);
    return madvise((void *)first_page, (uintptr_t)code + size_bytes - first_page, MADV_DONTNEED) == 0;
}

static bool try_protect_a_page(void) {
    static _Alignas(PAGE_BYTES) volatile char page[PAGE_BYTES];
    page[0]++; // Now it is present.
    return !mprotect((void *)page, PAGE_BYTES, PROT_READ) &&
           !mprotect((void *)page, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

// Another core may still hold instructions that it decoded from what was here before. The first way may be missing, or
// not registered yet. Taking a page away interrupts the same cores; and madvise() refuses if memory is locked.
static void serialize_all_cores(const uint8_t *code, size_t size_bytes) {
    CHECK(try_membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE) || try_unmap_pages(code, size_bytes) ||
              try_protect_a_page(),
          "the system offers no way to reuse the code at %p", (const void *)code);
}

void code_finish_writing(const uint8_t *code, size_t size_bytes) {
    if (code < never_written) serialize_all_cores(code, size_bytes);
    never_written = MAX(never_written, code + size_bytes);

    // A page that is present in both mappings counts twice in the resident size. It keeps its contents.
    written_bytes += size_bytes;
    if (written_bytes < WRITTEN_LIMIT || !code_memory.is_executable) return;
    madvise(writable_start, code_range_bytes, MADV_DONTNEED);
    written_bytes = 0;
}
