// A report on this VM's own heap. The world is stopped only while an outline of the heap is dumped; the search then
// reads that as it would a file.
#pragma once

#include "vm/diagnostics/leaks/report.h"
#include "vm/runtime/objects/handle.h"

typedef struct {
    Question question;
    Handle only;    // A weak reference to the one loader that is asked about. Either handle may be left out.
    Handle ignored; // An array of objects that are taken to hold nothing.
    bool shows_metadata, joins_history;
} LiveRequest;

// Runs no Java, keeps nothing alive, and allocates nothing in the heap.
void report_on_live_heap(Report *report, LiveRequest request);
void report_metadata(Report *report); // With the world stopped.

// Of the loaders that have been made, dead ones too.
bool origins_have_expected_loader(void); // One that -XX:ExpectUnloaded names.
int64_t origins_newest_ns(void);         // But for reflection's own.
