// A class that has been given new code.
//
// The class stays as it is, so its instances, its tables and every pointer to its methods stay right. The new class
// file becomes a *version*: a Class with no id, which nothing can find by name, in a weak CLD of its own. Each method
// of the class passes its calls on to the newest version's.
//
// Invariant: a class keeps only its newest version alive. An older one is kept, as any class is, by the frames that run
// its methods, and then unloads. All of this changes only while the world is stopped.
#pragma once

#include "classloading/class.h"

typedef struct Versions {
    Class *newest;        // NULL if the class has only its own code.
    Replacement *methods; // The newest version's, in the order of the class's own.
    Slot *keeper;         // In the class's CLD: the newest version's mirror.

    // For whoever makes the versions.
    Bytes file; // What the next version is to be made from, if that is not the class's own file.
    uint32_t pool_capacity;
    uint64_t change_number;
} Versions;

static inline Class *class_newest(Class *class) {
    return class->versions && class->versions->newest ? class->versions->newest : class;
}

// Of a method of the class itself.
static inline Method *method_newest(Method *method) {
    Class *holder = method->holder;
    ASSERT(!(method->traits & TRAIT_REPLACEMENT), "%s is of a version already", method->name->text);
    return class_newest(holder) == holder ? method : &holder->versions->methods[method - holder->methods].method;
}
