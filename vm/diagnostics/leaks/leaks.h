// Why a class loader is still alive: when the leak report is made, and where it goes.
//
// Invariant: making a report runs no Java code, allocates nothing in the Java heap and keeps nothing alive.
#pragma once

#include "support/text.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/objects/handle.h"

// Explains the loader that a Reference refers to. Appends nothing if no root reaches it. A safepoint.
void leaks_explain_referent(Handle reference, Text *explanation);
