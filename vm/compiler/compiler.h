// The compiler, as the class library and the Java API drive it.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/threads/thread.h"

// Waits for the code of a method whose class the caller keeps alive. False if it stays interpreted.
bool compiler_compile_now(JavaThread *thread, Method *method);
// The same, but the compiler stops before it installs the code, until it is released. False if it does not come there.
bool compiler_try_hold(JavaThread *thread, Method *method);
void compiler_release(void);

// Call after a CallSite's target has changed. Reaches a safepoint.
void compiler_call_site_changed(JavaThread *thread, Ref call_site);
// Call before the field can be written by other means than bytecode. If it is a static final reference, ends the code
// that has taken it for a constant, which would not see the write. Reaches a safepoint.
void compiler_field_exposed(Field *field);

int64_t compiler_total_time_ns(void);
// With the world stopped: each has a new version, so the code that has any of their old methods in it is left.
void compiler_classes_redefined(Class *const *classes, size_t count, bool ends_all_code);
void compiler_record_existing_code(void); // For a recording that starts late. The world is stopped.
