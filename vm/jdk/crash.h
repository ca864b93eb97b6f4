// The report that a fatal signal or a failed check leaves behind.
#pragma once

void crash_handlers_install(void);
// Gives the calling thread a second stack, so that it can report even that native code overflowed its own.
void crash_stack_install(void);
void crash_stack_remove(void);
