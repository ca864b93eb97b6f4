// What the VM tells vm/tools/, which serves agents and the JDK's tools. Bound at link time.
#pragma once

#include "vm/runtime/classes/loading.h"

// Before the boot, and once it is done. The second is false with an exception pending.
MUST_USE bool tools_host_prepare(void *java_vm, Text *why_not);
MUST_USE bool tools_host_start(JavaThread *thread);
void tools_host_program_has_ended(JavaThread *thread); // After the shutdown hooks.
void tools_host_remove_files(void);                    // Safe in a signal handler.

bool tools_host_try_attach(void); // On SIGQUIT. False if no tool has asked, and the signal means a thread dump.
void tools_host_install_commands(void *management_table);
int tools_host_new_environment(void **made, int version); // JNI's GetEnv(), for JVMTI.

// While this is set, each class file but a hidden class's goes through the function below, which calls Java. It changes
// the definition's bytes, and returns up to two blocks for the caller to free afterwards.
EXTERN AtomicByte agents_watch_class_files;
typedef struct {
    void *blocks[2];
} TransformedFiles;
TransformedFiles tools_host_transform(JavaThread *thread, ClassDefinition *definition);

// A native method's name as it was before agents put their prefixes to it.
const char *tools_host_without_native_prefixes(const char *name);
