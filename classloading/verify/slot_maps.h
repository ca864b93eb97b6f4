// What each local and operand slot of a method holds before each instruction. One analysis, made on first use, serves
// the collector, the compiler and deoptimization.
//
// It needs no StackMapTable and follows jsr and ret. Any thread may ask; no safepoint is reached.
#pragma once

#include "classloading/parts/error.h"
#include "classloading/parts/member.h"

// Slots are numbered locals first, then the operand stack from max_locals up. A long or a double takes two.
typedef struct {
    bool is_reachable;
    uint16_t stack_depth;
    const uint64_t *references; // Holds a reference on every path here. What the collector scans in the interpreter.
    const uint64_t *live;       // May be read before it is written, in a handler too. Operands are always live.
} SlotMap;

// The result is valid until this thread's next call.
SlotMap method_slot_map(Method *method, unsigned bci);
const uint64_t *method_live_locals(Method *method, unsigned bci); // That part of it alone, which is quicker.

// Inside a subroutine, which locals hold references depends on the jsr that led there, so whoever scans a frame must
// ask this way. `return_bci` gives the return address that a slot of the frame would be, were it one.
typedef unsigned ReturnAddressReader(const void *frame, unsigned slot);
SlotMap method_slot_map_in_frame(Method *method, unsigned bci, ReturnAddressReader *return_bci, const void *frame);

// The maps of a large frame, or of subroutines, can take far more memory than the code. Whoever first asks for one
// cannot take no for an answer, so linking makes them, from verified code. No map may be asked of a refused method.
MUST_USE bool method_make_costly_slot_maps(Method *method, LoadError *error);

static inline bool slot_bit(const uint64_t *bits, unsigned slot) { return bits[slot / 64] >> (slot % 64) & 1; }
