// What the heap verifier has found, in the program's own words: its classes, fields and methods.
#pragma once

#include "gc/safeguards.h"
#include "support/text.h"

// Appends indented lines. The world is stopped.
void heap_fault_print(Text *text, const HeapFault *fault);
