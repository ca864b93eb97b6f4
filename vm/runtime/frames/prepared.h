// A method's prepared code: the copy that the interpreter runs, with one cell for each byte of the class file's code.
// So a cell's index is its bci, and a three-byte instruction has room for a pointer or for two counts.
//
// Invariant: the copy starts as all zeroes, and each instruction is filled in when it is first reached. Its operands
// are written before its operation is released. Racing threads write the same operands, so they need no lock.
#pragma once

#include "classloading/parts/member.h"

typedef union {
    struct {
        AtomicU16 operation; // Zero, or what vm/interpreter/operations.h makes of it.
        union {
            uint16_t index; // Of a local or a constant.
            AtomicU16 site; // Of the profile's TypeSite, from 1. Zero until the method is warm.
            int16_t number;
        };
    };
    int32_t word;
    AtomicU32 count; // Racy by design: lost counts do no harm.
} Cell;

// The cells that follow the first of a conditional branch.
enum { BRANCH_TAKEN_CELL = 1, BRANCH_NOT_TAKEN_CELL = 2 };
// The same for a switch. Its cases follow, with the default first.
enum { SWITCH_CASE_COUNT_CELL = 1, SWITCH_CASES_CELL = 2 };
typedef struct {
    int32_t key, offset;
    AtomicU32 count;
} SwitchCase;

static inline SwitchCase *switch_cases(Cell *instruction) { return (SwitchCase *)&instruction[SWITCH_CASES_CELL]; }

// Each invokedynamic links on its own, so it keeps what it has resolved to: in the aligned word among its five cells.
static inline AtomicPointer *dynamic_call_entry(Cell *instruction) {
    return (AtomicPointer *)align_down((uintptr_t)&instruction[2], sizeof(AtomicPointer));
}

// NULL if the method has never run. It has code: a native method uses the field otherwise.
static inline Cell *method_cells(const Method *method) { return pointer_load_acquire(&method->prepared); }
Cell *method_prepare(Method *method); // The same, made if need be. Reaches no safepoint.
