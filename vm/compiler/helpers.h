// C functions that compiled code calls where instructions of its own would be long or no faster.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/threads/thread.h"

// Called as Java methods are: they may reach a safepoint and throw.
Value runtime_new_instance(JavaThread *thread, const Value *arguments);    // A Class *.
Value runtime_new_multi_array(JavaThread *thread, const Value *arguments); // A Class *, a count, and the lengths.
Value runtime_new_array_of(JavaThread *thread, const Value *arguments);    // Array.newArray(), of a reference type.
Value runtime_clone(JavaThread *thread, const Value *arguments);
Value runtime_identity_hash(JavaThread *thread, const Value *arguments);
Value runtime_bytes_equal(JavaThread *thread, const Value *arguments); // Two byte arrays of one length.
// A TrapReason, what was tested, and the length or the Class * that it was tested against.
Value runtime_throw_for_check(JavaThread *thread, const Value *arguments);

// Leaves: they reach no safepoint. A boolean is returned as an int.
int32_t leaf_try_array_copy(Root from, int32_t from_index, Root to, int32_t to_index, int32_t length);
// Between two arrays of one class, neither null.
int32_t leaf_try_primitive_copy(Root from, int32_t from_index, Root to, int32_t to_index, int32_t length,
                                unsigned shift);
int64_t leaf_current_time(void);
int32_t leaf_bytes_equal(Root one, Root other);
double leaf_remainder(double dividend, double divisor);
int32_t leaf_is_instance(Root mirror, Root object);
int32_t leaf_is_assignable_from(Root mirror, Root other_mirror);
Root leaf_superclass(Root mirror);
int32_t leaf_refers_to(Root reference, Root object);
Root leaf_compare_and_exchange(Root object, int64_t offset, Root desired, Root expected);
Root leaf_exchange(Root object, int64_t offset, Root value);
