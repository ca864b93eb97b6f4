// The conversions that reflection makes of primitives (JLS 5.1.2). Each throws IllegalArgumentException if there is
// none, and reaches a safepoint only then.
#pragma once

#include "classloading/parts/descriptor.h"
#include "vm/runtime/threads/thread.h"

MUST_USE bool widen(JavaThread *thread, Value *value, BasicType from, BasicType to);
MUST_USE bool unbox_and_widen(JavaThread *thread, Ref box, BasicType to, Value *value);
void throw_argument_mismatch(JavaThread *thread);
