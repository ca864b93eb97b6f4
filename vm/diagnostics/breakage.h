// -XX:Break=NAME: one safeguard is off, and what then goes wrong is explained as a lesson, not reported as a crash.
//
// Invariant: the load and entry barriers still guard the objects and code of the boot loader and of the Java API, so
// that the program lives long enough to print. The other three safeguards are off for all.
#pragma once

#include "classloading/class.h"
#include "gc/safeguards.h"

enum { BREAKAGE_EXIT_CODE = 4 };

// Ends the process: with the explanation if a safeguard is off, else with an internal error. `findings` are whole,
// indented lines. The caller holds no lock, and is not a mutator.
_Noreturn void verification_failed(const char *when, const char *invariant, const char *findings);
// For the handler of fatal signals. Does not return if a safeguard is off.
void breakage_explain_crash(void);
