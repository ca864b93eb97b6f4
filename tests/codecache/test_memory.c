#include "tests/codecache/host.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

TestSuite(memory, .timeout = 60);

Test(memory, random_blocks_never_overlap_and_merge_when_freed) {
    enum { SIZE_BYTES = 1 << 16, BLOCK_COUNT = 200 };
    static uint8_t range[SIZE_BYTES];
    struct {
        uint8_t *start;
        size_t size_bytes;
    } blocks[BLOCK_COUNT] = {0};
    Space space;
    space_initialize(&space, range, SIZE_BYTES, 5);
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        uint8_t index = (uint8_t)(rand_r(&seed) % BLOCK_COUNT);
        if (blocks[index].start) {
            size_t intact_bytes = 0;
            while (intact_bytes < blocks[index].size_bytes && blocks[index].start[intact_bytes] == index)
                intact_bytes++;
            cr_assert_eq(intact_bytes, blocks[index].size_bytes);
            space_free(&space, blocks[index].start, blocks[index].size_bytes);
        }
        blocks[index].size_bytes = 1 + (size_t)rand_r(&seed) % 900;
        blocks[index].start = space_try_allocate(&space, blocks[index].size_bytes);
        if (blocks[index].start) memset(blocks[index].start, index, blocks[index].size_bytes);
    }
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        if (blocks[i].start) space_free(&space, blocks[i].start, blocks[i].size_bytes);
    cr_assert_eq(space.used_bytes, 0);
    cr_assert_eq(space_try_allocate(&space, SIZE_BYTES), range);
    cr_assert_null(space_try_allocate(&space, 1));
    free(space.bits);
}

static NMethod *install_returning(uint8_t number) {
    Draft draft = draft_of(new_method(NULL));
    const uint8_t instructions[] = {0xb8, number, 0, 0, 0, 0xc3}; // mov eax, number; ret
    NMethod *nmethod = nmethod_try_create(&draft, sizeof(instructions), 0);
    memcpy(code_writable(nmethod->details->code), instructions, sizeof(instructions));
    nmethod_publish(nmethod);
    return nmethod;
}

static int run(const NMethod *nmethod) { return ((int (*)(void))pointer_load(&nmethod->details->method->entry))(); }

Test(memory, reused_memory_runs_the_new_code) {
    host_start(MB, true);
    NMethod *first = install_returning(1);
    const uint8_t *address = first->details->code;
    cr_assert_eq(run(first), 1);
    nmethod_invalidate(first, "test");
    collect();
    NMethod *second = install_returning(2);
    cr_assert_eq(second->details->code, address);
    cr_assert_eq(run(second), 2);
    code_prepare_for_reuse();
    nmethod_invalidate(second, "test");
    collect();
    cr_assert_eq(run(install_returning(3)), 3);
}

static bool is_mapped_as(const uint8_t *address, const char *permissions) {
    FILE *maps = fopen("/proc/self/maps", "r");
    bool is_found = false;
    for (char line[4096]; fgets(line, sizeof(line), maps);) {
        char *rest = NULL;
        uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        is_found |= start <= (uintptr_t)address && (uintptr_t)address < end && !strncmp(rest + 1, permissions, 3);
    }
    (void)fclose(maps);
    return is_found;
}

Test(memory, no_address_is_writable_and_executable) {
    host_start(MB, true);
    NMethod *nmethod = install_plain(0);
    cr_assert(is_mapped_as(nmethod->details->code, "r-x"));
    cr_assert(is_mapped_as(code_writable(nmethod->details->code), "rw-"));
    cr_assert(is_mapped_as((uint8_t *)nmethod, "rw-"));
}

Test(memory, every_return_address_finds_its_nmethod) {
    host_start(MB, true);
    for (size_t size_bytes = 60; size_bytes < 200; size_bytes++) {
        Draft draft = draft_of(new_method(NULL));
        NMethod *nmethod = nmethod_try_create(&draft, size_bytes, 0);
        nmethod_publish(nmethod);
        install_plain(0);
        cr_assert_eq(nmethod_at(nmethod->details->code), nmethod);
        cr_assert_eq(nmethod_at(nmethod->details->code + size_bytes), nmethod);
    }
}

Test(memory, an_nmethod_with_four_oops_lies_in_one_cache_line) {
    host_start(MB, true);
    for (int i = 0; i < 8; i++) {
        NMethod *nmethod = install_plain(4);
        cr_assert_eq((uintptr_t)nmethod / 64, (uintptr_t)&nmethod->oops[3] / 64);
    }
}

Test(memory, a_full_cache_refuses_until_code_has_died) {
    host_start(256 * KB, true);
    set_root(0, new_box(1));
    size_t count = 0;
    while (install_plain(1)) count++;
    cr_assert_eq(code_cache_usage().nmethod_count, count);
    cr_assert_gt(code_cache_usage().used_bytes, 255 * KB, "small nmethods leave room unused");
    set_root(0, NULL_REF);
    collect();
    cr_assert_eq(code_cache_usage().nmethods_freed, count);
    cr_assert_not_null(install_plain(0));
}

Test(memory, a_growing_cache_asks_for_a_cycle) {
    host_start(256 * KB, true);
    while (code_cache_usage().used_bytes < 32 * KB) install_plain(0);
    while (!u32_load(&counts.pauses)) mutator_poll(&self->gc.mutator);
    cr_assert_gt(u32_load(&counts.pauses), 0);
}
