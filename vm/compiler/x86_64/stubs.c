#include "vm/compiler/x86_64/stubs.h"

#include "codecache/inline_cache.h"
#include "vm/compiler/runtime/report.h"
#include "vm/runtime/frames/frame.h"

const uint8_t *stub_addresses[STUB_COUNT];

void stub_begin(StubGenerator *generator, Stub which, const char *name) {
    asm_align(&generator->code, 16);
    generator->offsets[which] = generator->code.size;
    generator->names[which] = name;
}

void stub_call_c(Assembler *code, const void *function) {
    asm_mov(code, QWORD, reg(RDI), reg(THREAD));
    asm_mov(code, QWORD, reg(RAX), imm((intptr_t)function));
    asm_call(code, reg(RAX));
}

void stub_set_anchor(Assembler *code, int32_t distance_bytes) {
    asm_mov(code, QWORD, reg(R10), THREAD_FIELD(top_frame));
    asm_lea(code, QWORD, R11, mem(RSP, distance_bytes));
    asm_mov(code, QWORD, mem(R10, offsetof(Frame, anchor)), reg(R11));
}

void stub_return_or_unwind(StubGenerator *generator) {
    asm_op(&generator->code, CMP, QWORD, THREAD_FIELD(pending_exception), imm(0));
    asm_jump(&generator->code, IF_NOT_EQUAL, &generator->unwind_pending);
    asm_plain(&generator->code, RET);
}

static const uint8_t *place(const Assembler *code) {
    LOCKED_SCOPE(&code_cache_lock);
    const uint8_t *start = code_try_allocate_locked(code->size, NULL);
    CHECK(start, "the code cache has no room for %u bytes of stubs", code->size);
    asm_place(code, code_writable(start), (uintptr_t)start, NULL);
    code_finish_writing(start, code->size);
    return start;
}

static void report_stub(const StubGenerator *generator, Stub which) {
    uint32_t start = generator->offsets[which], end = generator->code.size;
    for (Stub other = 0; other < STUB_COUNT; other++)
        if (generator->offsets[other] > start) end = MIN(end, generator->offsets[other]);
    report_code(stub_addresses[which], end - start, generator->names[which]);
}

void stubs_generate(void) {
    StubGenerator generator = {0};
    generate_call_stubs(&generator);
    generate_slow_path_stubs(&generator);
    const uint8_t *start = place(&generator.code);
    for (Stub which = 0; which < STUB_COUNT; which++) {
        CHECK(generator.names[which], "stub %d was not generated", which);
        stub_addresses[which] = start + generator.offsets[which];
        report_stub(&generator, which);
    }
    asm_free(&generator.code);
    inline_cache_stubs = (CacheStubs){.miss = stub_addresses[STUB_CACHE_MISS],
                                      .vtable_dispatch = stub_addresses[STUB_VTABLE_DISPATCH],
                                      .itable_dispatch = stub_addresses[STUB_ITABLE_DISPATCH]};
}
