// Arranges the code that the emitter has written: what runs often comes first, and every jump is as short as it can be.
//
// A load barrier has work only while objects move, and that changes only at a safepoint. So the code is laid out
// twice. The *calm* copy has the hot blocks, without their load barriers. The *wary* copy has everything. Registers and
// frames are the same in both, so a jump can cross from one to the other anywhere.
//
// Invariant: the calm copy comes first, and is entered at its first byte. The roles of assembler.h say what each has.
#pragma once

#include "support/arena.h"
#include "vm/compiler/x86_64/assembler.h"

typedef enum { COPY_CALM, COPY_WARY } Copy;
typedef struct Layout Layout;

// Replaces the code. If it is not twinned, shared code is in the calm copy alone, and the wary one has what is cold.
Layout *lay_out(Assembler *code, bool is_twinned, Arena *arena);

// These take a position in the code as it was, and give one in the code as it is.
uint32_t layout_entry(const Layout *layout, uint32_t position, Copy copy);  // Of a mark, or of a jump's target.
uint32_t layout_return(const Layout *layout, uint32_t position, Copy copy); // After a call. Zero if the copy lacks it.
