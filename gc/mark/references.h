// Soft, weak, final and phantom References.
//
// Invariant: marking does not go through the referent of a Reference that it has discovered, except that a final one's
// gets the weaker mark. After Final Mark, soft, weak and final References need a strong mark on their referent to be
// left alone; phantom ones accept either. A young cycle discovers only young References: to it, the referent of an
// old one is a remembered slot like any other.
#pragma once

#include "gc/gc.h"
#include "gc/object.h"

void references_initialize(void);
void references_begin_marking(Generation generation, bool clears_all_soft);
// False if the referent is to be marked like any other field.
bool references_try_discover(Generation generation, uintptr_t reference, const Shape *shape);
// Clears the referents that died, and chains their References.
void references_process(Generation generation);
// Hands that chain to the program. After the weak barrier is off, since finalizers read what it hides.
void references_publish(void);
// Returns the new time for the host to stamp on soft references.
int64_t references_advance_soft_clock(Generation generation);
