// What the collector needs from the program that embeds it. Bound at link time.
#pragma once

#include "gc/object.h"
#include "gc/thread.h"

typedef struct RootVisitor RootVisitor;
struct RootVisitor {
    void (*visit_root)(RootVisitor *self, Root *root);       // May update it. The root may be null.
    void (*visit_area)(RootVisitor *self, HandleArea *area); // The area of a method that has a frame.
};

// Visits every root of one thread, which is the caller or is stopped, and heals the compiled code on its stack. Runs
// once per epoch, and for verification and compaction.
void gc_host_visit_thread(GcThread *thread, RootVisitor *visitor);

// Stops the world, runs `operation`, and lets it go on. `name` is for the safepoint log.
void gc_host_pause(const char *name, void (*operation)(void *context), void *context);

// In the Final Mark pause: from now on, compiled code must be healed before it runs. Takes constant time.
void gc_host_arm_code(void);
// Weak handles have been cleared: drop the table entries that held them.
void gc_host_clean_weak_tables(void);
// Unlink, rendezvous, purge. Afterwards no embedded oop names a dead or from-space object. Runs on the thread that
// drives the cycle, which may load references; in a full collection the world is stopped.
void gc_host_unload_classes(void);
// Visits the embedded oops of all compiled code, with the world stopped.
void gc_host_visit_code_slots(void (*visit)(Slot *slot, void *context), void *context);

// A cycle has ended at this time, which the host stamps on the soft references it uses from now on. Runs on the
// thread that drives the cycle, which may load references.
void gc_host_cycle_ended(int64_t soft_clock_ms);
// For the verifier's messages.
const char *gc_host_class_name(ClassId id);
