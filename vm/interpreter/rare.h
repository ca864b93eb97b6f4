// The instructions that are too rare to be quickened: wide, jsr, ret, goto_w, jsr_w and multianewarray. They are
// decoded each time, from the class file's code. A return address is a bci.
#pragma once

#include "vm/runtime/frames/frame.h"

typedef struct {
    int offset; // To the next instruction.
    int pushed; // Slots, less those popped.
} Step;

// Executes the instruction that the top frame is at. May throw.
Step execute_rare(JavaThread *thread, Frame *frame, Value *sp);
