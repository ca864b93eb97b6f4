// The frames of a continuation that are on no stack. They are ordinary objects of the heap, so the collector knows
// nothing of them: they are no roots, cost a pause nothing, and die with their continuation.
//
// Each yield saves the frames that have run since the last one as a segment, an Object[]:
//
//     the older segment | a long[] of records, newest first | the references of those records, in their order
//
// A record is a SavedFrame, a bit for each word that is a reference, and the other words. Frames are restored one at a
// time, as they are returned to, so a yield does not cost more for being deep.
//
// Invariant: a record's references keep alive all that its frame would on a stack, and the nmethod that it is in.
#pragma once

#include "classloading/verify/slot_maps.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/objects/handle.h"

typedef enum {
    SAVED_NOTHING,
    SAVED_MONITORS, // Its words are a SavedMonitors.
    SAVED_NATIVE,   // Object.wait(), for stack traces. It has no words.
    SAVED_CALLING,  // Interpreted: the locals, the operands, the method's lock and the loop count.
    SAVED_LOCKING,  // The same, of a frame that waits for a lock.
    SAVED_COMPILED,
} SavedKind;

typedef struct {
    const void *place; // The Method, or the address in compiled code.
    uint32_t word_count : 24, kind : 8;
    uint16_t position;   // The bci; or how many of a compiled frame's words lie below its stack pointer.
    uint16_t kept_count; // References that come first, and belong to no word.
} SavedFrame;

typedef struct {
    Root awaited;
    Waiter *waiter; // NULL unless it waits for a monitor.
    HeldLock locks[];
} SavedMonitors;

// Saves the frames that are newer than `entry`, and the locks from `first_lock` on. Returns a segment that leads to the
// continuation's others; or null, with nothing thrown, if there is no room. Changes nothing, but reaches safepoints.
Ref stack_try_save(JavaThread *thread, const Frame *entry, size_t first_lock, Waiter *waiter);

// For the compiler's part of that. Fill in the words and set their bits, then close the record. The handles that were
// made since the last record are the kept references.
typedef struct {
    uint64_t *references;
    Value *words;
} OpenRecord;
OpenRecord record_open(JavaThread *thread, SavedFrame frame);
void record_close(JavaThread *thread, OpenRecord record);

// Takes the newest record from the continuation, and leaves its words in JavaThread.saved_words, where they are no
// roots. SAVED_NOTHING if there is none. Reaches no safepoint.
SavedFrame saved_stack_pop(JavaThread *thread, Ref continuation);

typedef struct {
    uint32_t word, reference; // Where a record starts in its segment.
} RecordPlace;

typedef struct {
    Handle continuation; // With no root, the walk is over.
    size_t segment_depth;
    Root segment; // It has not moved if the walker is still in that epoch.
    uint64_t epoch;
    RecordPlace place, next;
    SavedFrame frame;
    const void *scope;
    unsigned inlining_depth;
} SavedWalk;

// As those of stack_walk.h. Nobody may restore a frame of the continuation meanwhile.
SavedWalk saved_walk_start(Handle continuation);
bool saved_walk_next(SavedWalk *walk, JavaFrame *found);
SlotMap saved_walk_read_slots(const SavedWalk *walk, JavaFrame call, Value *slots);
// Of a continuation that has yielded. NULL if it has none; the caller frees it. Good until the next safepoint.
SavedMonitors *saved_monitors(Ref continuation, size_t *lock_count);
// The call whose frame has this element of a segment. False if it belongs to none.
bool segment_find_frame(Ref segment, size_t index, JavaFrame *found);
