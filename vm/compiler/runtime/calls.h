// What a call does in C, on its way from compiled code to a callee that is not ready for it.
//
// Invariant: `registers` holds the first arguments, and the calling frame the rest. They are no roots.
#pragma once

#include "codecache/inline_cache.h"
#include "vm/runtime/threads/thread.h"

Value call_argument(JavaThread *thread, const Value *registers, unsigned slot);
Value call_native_method(JavaThread *thread, Value *registers, Method *method); // It is not synchronized.
Value call_interpreted(JavaThread *thread, Value *registers, Method *method);

// Each returns the method whose entry the call goes on to, or NULL with an exception pending.
Method *call_after_entry_checks(JavaThread *thread, Value *registers, NMethod *nmethod);
Method *call_after_replacement(JavaThread *thread, Value *registers, Method *method);
Method *call_after_idling(JavaThread *thread, Value *registers, Method *method);
Method *call_after_cache_miss(JavaThread *thread, Value *registers, const CacheRecord *record);
Method *call_after_stand_in(JavaThread *thread, Value *registers, const Method *stand_in);
Method *call_after_selection(JavaThread *thread, Value *registers, Method *resolved);
