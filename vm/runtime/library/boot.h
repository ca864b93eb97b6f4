// Starting and ending the VM.
#pragma once

#include "vm/runtime/threads/thread.h"

// Boots the VM and the class library on the calling thread, from `options`, and returns it attached and running. On
// failure it says why, as `java` would, and returns NULL.
JavaThread *vm_boot(void);
bool vm_is_booted(void);
_Noreturn void vm_abort_boot(void); // Exits with 1, once the reason has been given.
// The same for a failure too early to be an exception. It says why as `java` would.
_Noreturn void vm_abandon_boot(const char *why, const char *detail);

// DestroyJavaVM: waits for the user threads, runs the shutdown hooks, ends the calling thread and finishes.
void vm_destroy(JavaThread *thread);
// The end of that, for a thread that cannot attach.
void vm_destroy_without_hooks(void);
// Runtime.halt(): the last safepoint and the closing logs, then exit. The calling thread may be running or blocked.
_Noreturn void vm_exit(int status);
