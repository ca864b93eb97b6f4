// When the interpreter starts a method's profile, and when it asks for compiled code.
//
// Method.hotness counts calls, and a quarter for each back edge. Frame.loop_count counts the back edges of one call,
// so that only a loop that is long in itself is compiled for on-stack replacement. The interpreter stops by here once
// in a period. Both functions can reach a safepoint.
#pragma once

#include "vm/runtime/frames/frame.h"

enum { CALL_PERIOD = 64, LOOP_PERIOD = 16 };

void note_calls(JavaThread *thread, Method *method);
// The top frame is at the header of a loop. Returns whether it is worth looking for code to go on in.
bool note_back_edges(JavaThread *thread, Frame *frame);
