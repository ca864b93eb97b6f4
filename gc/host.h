// What the collector needs from the program that embeds it. Bound at link time.
#pragma once

#include "gc/object.h"
#include "gc/thread.h"
#include "support/text.h"

typedef struct RootVisitor RootVisitor;
struct RootVisitor {
    void (*visit_root)(RootVisitor *self, Root *root);       // May update it. The root may be null.
    void (*visit_area)(RootVisitor *self, HandleArea *area); // The area of a method that has a frame.
};

typedef enum {
    CODE_WITH_YOUNG_OOPS,
    ALL_CODE,               // A young cycle moves some old objects too.
    ALL_CODE_FOR_UNLOADING, // An old cycle: oops may have died, and gc_host_unload_classes() does the healing.
} CodeScope;

// Visits every root of one thread, which is the caller or is stopped, and heals the compiled code on its stack. Runs
// once per epoch, and for verification and compaction.
void gc_host_visit_thread(GcThread *thread, RootVisitor *visitor);

// Stops the world, runs `operation`, and lets it go on. `name` is for the safepoint log.
void gc_host_pause(const char *name, void (*operation)(void *context), void *context);

// An old cycle is about to mark. Runs on the thread that drives it.
void gc_host_cycle_starting(void);
// In the Final Mark pause: from now on, this code must be healed before it runs. Takes bounded time.
void gc_host_arm_code(CodeScope scope);
// In a young cycle that has armed code, heals it all. Runs on the thread that drives the cycle.
void gc_host_heal_code(void);
// Visits the embedded oops that are young, while the program runs. A young cycle takes them for roots.
void gc_host_visit_young_code_slots(void (*visit)(Slot *slot, void *context), void *context);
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
// For the log of waits, on that thread. Reaches no safepoint.
void gc_host_print_thread_name(Text *text, GcThread *thread);
