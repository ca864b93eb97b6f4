// Signals that a program can handle. The C handler only counts a signal and wakes a thread, which calls Java.
#pragma once

void signals_initialize(void);
void signals_prepare_thread(void); // On each thread that may run Java.
