// All that the rest of the compiler knows of the processor.
#pragma once

#include "vm/compiler/ir.h"

bool machine_supports(IrOperation operation);
// Allocates registers, and fills in the task's code and draft. The compiler's thread is blocked.
void machine_emit(Graph *graph);
void machine_print(Text *text, const Assembler *code);
