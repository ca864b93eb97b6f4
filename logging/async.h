// The queue of -Xlog:async.
//
// Invariant: a thread that logs waits for no output. Lines leave the queue only under log_outputs_lock, so they keep
// their order whoever writes them.
#pragma once

#include "logging/decorators.h"

// False if logging is not asynchronous, and the caller must write the line itself.
bool async_try_enqueue(const LogEvent *event, const Text *message);
