// Linking and initializing classes (JVMS 5.4 and 5.5). Both return false with an exception pending.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/threads/thread.h"

MUST_USE bool verify_class(JavaThread *thread, Class *class); // The part of linking that a new version needs.
MUST_USE bool link_class(JavaThread *thread, Class *class);
// For a tool: a failure is not remembered, since the program itself has not asked yet, and may later succeed.
MUST_USE bool link_class_on_trial(JavaThread *thread, Class *class);

bool initialize_class_slow(JavaThread *thread, Class *class);
// Also true while this very thread is running the class's initializer.
static inline bool initialize_class(JavaThread *thread, Class *class) {
    return LIKELY(class_is_initialized(class)) || initialize_class_slow(thread, class);
}
