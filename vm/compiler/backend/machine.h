// All that the rest of the compiler knows of the processor.
#pragma once

#include "vm/compiler/strip.h"

bool machine_supports(IrOperation operation);
bool machine_has_vector_form(IrOperation operation, Kind kind, unsigned lane_shift);
bool machine_has_room_for(const Strip *strip); // In its registers.
// Allocates registers, and fills in the task's code and draft. The compiler's thread is blocked.
void machine_emit(Graph *graph);
void machine_print(Text *text, const Assembler *code);
