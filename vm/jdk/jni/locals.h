// Local references: the part of a thread's handle stack that belongs to the running native method.
//
// Invariant: no jobject points at a null cell, so a deleted reference leaves a hole that the same frame may fill again.
#pragma once

#include "vm/jdk/entry.h"

typedef struct LocalFrame {
    Root *floor;
    Root *lowest_hole; // Meaningful only while there are holes.
    size_t hole_count;
    struct LocalFrame *pushed_over; // What PopLocalFrame goes back to; NULL in a native method's own frame.
} LocalFrame;

EXTERN __thread LocalFrame local_frame;

static inline LocalFrame local_frame_open(JavaThread *thread) {
    LocalFrame outer = local_frame;
    local_frame = (LocalFrame){.floor = thread->handles_top};
    return outer;
}

void local_frames_pop_pushed(void); // Those that native code pushed and left.
static inline void local_frame_close(const LocalFrame *outer) {
    if (UNLIKELY(local_frame.pushed_over)) local_frames_pop_pushed();
    local_frame = *outer;
}

// Surrounds a call of native code, inside a HANDLE_SCOPE.
#define LOCAL_FRAME_SCOPE(thread) SCOPED(local_frame_close, LocalFrame) = local_frame_open(thread)

// As to_jni(), but fills a hole if there is one.
jobject local_new(JavaThread *thread, Ref object);
