// Why a class loader is still alive: when the leak report is made, and where it goes.
//
// Invariant: making a report runs no Java code, allocates nothing in the Java heap and keeps nothing alive.
#pragma once

#include "support/text.h"
#include "vm/runtime/handle.h"

// At boot: opens the file of -XX:LeakReport, and listens for its signal. Returns false, with why, if it cannot.
MUST_USE bool leaks_start(Text *why_not);
// The program is ending, but its main thread and its shutdown hooks are still whole. Only the first call counts.
void leaks_note_exit(void);
void leaks_note_metadata_shortage(void);

// Writes down, in a loader that has just been allocated, which code is making it.
void leaks_note_new_loader(JavaThread *thread, Handle loader);
// Explains the loader that a Reference refers to. Appends nothing if no root reaches it. A safepoint.
void leaks_explain_referent(Handle reference, Text *explanation);
