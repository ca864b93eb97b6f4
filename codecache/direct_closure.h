// How concurrent unloading heals nmethods: the two ways that -XX:DirectCodeRootClosure chooses between.
#pragma once

#include "codecache/nmethod.h"

// Afterwards each of them is disarmed or invalid.
typedef void BatchHealer(NMethod *const *nmethods, size_t count);

BatchHealer heal_batch_direct, heal_batch_general;
