// Looking at an object without disturbing it: for stepping through a cycle, and for tests.
//
// Invariant: nothing here passes a barrier, so it marks, copies and heals nothing. The caller is a running mutator.
#pragma once

#include "gc/object.h"

typedef enum {
    MARK_NO_CYCLE, // The collector is not held, so the marks may be the last cycle's, or be changing.
    MARK_UNMARKED,
    MARK_FINALIZABLE,
    MARK_MARKED,
    MARK_NEW, // Made or copied since Init Mark: live without a mark.
    MARK_OLD, // In a young cycle, which takes it to be alive.
} MarkState;

typedef struct {
    uintptr_t address;      // What the slot holds. If it is 0, so is all the rest.
    uintptr_t copy_address; // 0 unless the object there is forwarded.
    // The copy if there is one, else the original. It may be dead or in from-space: read its body, and nothing more.
    Ref current;
    ClassId class_id;
    size_t size_bytes;
    size_t region;            // Counted from the bottom of the heap.
    size_t region_live_bytes; // As far as marking has counted them.
    MarkState mark;
    bool is_logged; // It waits in the calling thread's marking buffer.
    bool is_in_collection_set, stays;
    bool is_young;
    bool is_remembered; // The slot is.
} Sighting;

Sighting gc_inspect(Ref object);
Sighting gc_inspect_slot(Slot *slot);
