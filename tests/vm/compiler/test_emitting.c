// What machine code must do, though no run is sure to show that it is missing. Zydis reads it back.
#include "tests/vm/compiler/graphs.h"
#include "vm/compiler/backend/machine.h"
#include "vm/compiler/x86_64/convention.h"

#include <Zydis/Zydis.h>
#include <criterion/criterion.h>

TestSuite(emitting, .init = graph_set_up, .fini = graph_tear_down, .timeout = 10);

typedef struct {
    size_t locked_count;
    uint64_t barriers_tested;
} Findings;

// Of the code up to its return, which leaves out the slow paths.
static Findings emit_and_read(Node *result) {
    finish_and_run(result, machine_emit);
    Findings findings = {0};
    ZydisDisassembledInstruction decoded = {0};
    for (uint32_t at = 0; decoded.info.mnemonic != ZYDIS_MNEMONIC_RET; at += decoded.info.length) {
        cr_assert(ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, at, task.code.bytes + at,
                                                     task.code.size - at, &decoded)));
        findings.locked_count += (decoded.info.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0;
        if (decoded.info.mnemonic == ZYDIS_MNEMONIC_TEST && decoded.operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
            decoded.operands[0].mem.disp.value == offsetof(JavaThread, gc.barriers))
            findings.barriers_tested |= decoded.operands[1].imm.value.u;
    }
    return findings;
}

Test(emitting, only_a_fence_for_the_processor_becomes_an_instruction) {
    add(IR_FENCE, KIND_VOID, 0, NULL)->number = false;
    add(IR_FENCE, KIND_VOID, 0, NULL)->number = true;
    cr_assert_eq(emit_and_read(NULL).locked_count, 1);
}

// The weak barrier is on by itself only in a cycle that moves nothing, and a cycle that a Java test asks for always
// does.
Test(emitting, a_weak_load_looks_at_every_barrier) {
    Node *load = load_field(parameter(KIND_REFERENCE), 0, TYPE_REFERENCE);
    load->is_weak = true;
    cr_assert_eq(emit_and_read(load).barriers_tested, BARRIER_MARKING | BARRIER_FORWARDING | BARRIER_WEAK);
}
