// Which of a thread's locks belong to a call. A held lock does not record its frame, which would slow every lock for
// the sake of the rare cases that ask; so the answer is read off the method's handlers.
#pragma once

#include "classloading/parts/member.h"

// One for a synchronized method, and one for each synchronized block around that instruction.
size_t locks_taken_at(const Method *method, int bci);
