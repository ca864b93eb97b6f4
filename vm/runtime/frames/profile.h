// What the interpreter has seen a method do, for the compiler to speculate on.
//
// Invariant: a profile keeps no class alive. It holds class ids, and loses those of dead classes before they can be
// reused. Threads update it without a lock, so its counts are hints, and code that trusts one must check. Any thread
// may call what is here, and no safepoint is reached.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/frames/prepared.h"

// Branches are counted from the method's first call, in its prepared code.
typedef struct {
    uint32_t taken, not_taken;
} BranchProfile;
BranchProfile profile_branch(const Method *method, unsigned bci);
enum { SWITCH_DEFAULT = -1 };
uint32_t profile_switch_count(const Method *method, unsigned bci, int case_index); // Indexes are switch_key()'s.

// Classes are recorded once the method is warm: the receivers of invokevirtual and invokeinterface, and the objects
// that checkcast, instanceof and aastore test.
enum { PROFILED_CLASSES = 2 };
typedef struct {
    struct {
        ClassId id; // NO_CLASS_ID if the row is empty. Use class_try_keep_alive().
        uint32_t count;
    } classes[PROFILED_CLASSES]; // The most frequent first.
    uint32_t other_count;
    bool has_seen_null; // Not recorded for calls.
} TypeProfile;
TypeProfile profile_types(const Method *method, unsigned bci); // All zeroes if nothing was recorded.

// A speculation has failed at this bci. vm/compiler/ numbers the reasons, below TRAP_REASON_LIMIT.
enum { TRAP_REASON_LIMIT = 16 };
void profile_mark_trap(Method *method, unsigned bci, unsigned reason);
bool profile_has_trap(const Method *method, unsigned bci, unsigned reason);

// "Weak Class Links", in every cycle in which a CLD has died. Visits only profiles that name a class that can unload.
void profiles_forget_dead_classes(void);

// For the interpreter: start recording classes, and record one, or NO_CLASS_ID for null, at a Cell.site above zero.
void profile_begin(Method *method);
void profile_record_class(Method *method, unsigned site, ClassId id);
