// Making a new version of a class: see classloading/versions.h.
#pragma once

#include "classloading/versions.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/library/known.h"

#include <jvmti.h>

// A version that is ready, and that nothing uses yet.
typedef struct {
    Class *class, *version;
    Replacement *methods;
    Bytes file; // For Versions.file.
} Change;

static inline bool class_is_modifiable(const Class *class) {
    return class->kind == CLASS_INSTANCE && !class->is_hidden && class != known.Continuation;
}

// Parses, compares and verifies. A new handle keeps the version. Changes nothing, and leaves no exception.
jvmtiError version_prepare(JavaThread *thread, const ClassDefinition *definition, Change *change);
// Only code and attributes may differ. Puts the version's methods in the order of the class's, in `matched`.
jvmtiError version_compare(const Class *class, const Class *version, Method **matched);

// The class file that retransforming starts from. The caller frees it. Reaches no safepoint.
Bytes class_file_of(const Class *class);

// Reflection reads annotations long after it has copied them, and finds their constants in the class's own pool. So
// a version's annotations are made to name those, and what is missing there is added.
bool annotations_fit_pool(const Change *change);
void annotations_move_to_pool(const Change *change); // With the world stopped.
