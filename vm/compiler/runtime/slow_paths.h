// The C behind the stubs that keep every register. Each takes the thread's stub operands, as convention.h lists them.
#pragma once

#include "vm/runtime/threads/thread.h"

typedef Value SlowPath(JavaThread *thread);

SlowPath slow_poll, slow_new_instance, slow_new_array, slow_monitor_enter;
SlowPath slow_monitor_exit, slow_load, slow_log_overwritten, slow_remember, slow_load_weak, slow_is_subtype;
