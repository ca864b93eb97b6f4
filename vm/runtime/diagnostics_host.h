// What vm/runtime/ tells vm/diagnostics/. Bound at link time; none of these runs Java code or keeps anything alive.
#pragma once

#include "support/text.h"
#include "vm/runtime/objects/handle.h"

// At boot, before and after the collector is initialized: -XX:Break and -XX:LeakReport. False, with why, on bad
// options.
MUST_USE bool diagnostics_host_break_safeguard(Text *why_not);
MUST_USE bool diagnostics_host_start_leak_report(Text *why_not);

void diagnostics_host_loader_made(JavaThread *thread, Handle loader); // It has just been allocated.
void diagnostics_host_loader_seen(Ref loader);                        // It is used for the first time.
void diagnostics_host_class_path_closes(Ref class_path);
void diagnostics_host_out_of_memory(const char *message);
void diagnostics_host_out_of_metadata(void);
// The main thread and the shutdown hooks are still whole. Only the first call counts.
void diagnostics_host_program_ends(void);
void diagnostics_host_vm_exits(void); // Waits for a heap dump that is under way, and lets no other begin.

// The checks of -XX:+VerifyGC that are about classes.
void diagnostics_host_before_unlinking(void);
void diagnostics_host_before_purging(void);
