// Compiled frames. One is named by its stack pointer at a site; the word below that is its call's return address.
//
// Invariant: a frame is deoptimized by patching that return address, after saving the true one in the frame's first
// word. From then on it runs no instruction of its nmethod again, but it is walked as before.
#pragma once

#include "codecache/sites.h"
#include "vm/compiler/x86_64/convention.h"
#include "vm/runtime/frames/frame.h"

static inline bool frame_is_patched(const uintptr_t *sp) {
    return sp[-1] == (uintptr_t)stub_addresses[STUB_DEOPTIMIZE];
}
static inline const uint8_t *frame_pc(const uintptr_t *sp) { return (uint8_t *)sp[frame_is_patched(sp) ? 0 : -1]; }
// NULL below the oldest frame of a run, where the stub that entered it is.
static inline NMethod *frame_nmethod(const uintptr_t *sp) { return nmethod_at(frame_pc(sp)); }
static inline uintptr_t *frame_caller(uintptr_t *sp, const NMethod *nmethod) {
    return sp + nmethod->details->frame_words;
}
// Of the compiled frame that has called C through a stub.
static inline uintptr_t *calling_frame(const JavaThread *thread) { return thread->top_frame->anchor; }

// The thread is the caller, or is stopped.
void frame_patch(uintptr_t *sp);
// With -XX:+StressDeoptimization, patches the calling frame now and then.
void frame_stress_caller(JavaThread *thread);

// Has every thread patch its frames of invalid nmethods, and tell the sweeper of them. Reaches a safepoint.
void frames_patch_invalid(void);
