// The part of JVMTI that Java agents need. The JDK's libinstrument does the rest.
//
// Invariant: an environment is never freed, and the list of them only grows, so it is read with no lock. Nothing here
// holds a class or a loader.
#pragma once

#include "vm/jdk/entry.h"

#include <jvmti.h>
#include <pthread.h>

typedef struct jvmtiInterface_1_ JvmtiTable;

typedef struct Environment {
    const JvmtiTable *functions; // A jvmtiEnv * is the address of this field.
    AtomicPointer next;
    AtomicByte can_redefine, can_retransform, can_set_prefixes;
    AtomicByte wants_start, wants_death, wants_class_files;
    AtomicPointer on_start, on_death, on_class_file;
    AtomicPointer native_prefixes; // Texts, in the order that they were put to names, and then NULL.
    AtomicPointer storage;
    pthread_key_t thread_storage;
} Environment;

Environment *environments_first(void);
static inline Environment *environment_next(Environment *environment) {
    return pointer_load_acquire(&environment->next);
}
static inline Environment *environment_of(jvmtiEnv *jvmti) { return (Environment *)jvmti; }

EXTERN AtomicU32 jvmti_phase; // A jvmtiPhase.

// Opens a function that needs a running VM: declares `thread`.
#define JVMTI_ENTRY()                                                               \
    if (u32_load(&jvmti_phase) != JVMTI_PHASE_LIVE) return JVMTI_ERROR_WRONG_PHASE; \
    if (!current_thread()) return JVMTI_ERROR_UNATTACHED_THREAD;                    \
    VM_ENTRY(thread_env(current_thread()))

void jvmti_install_classes(JvmtiTable *table);
void jvmti_install_redefinition(JvmtiTable *table);

Class *jvmti_class(jclass mirror); // NULL if it is null, or no Class.
