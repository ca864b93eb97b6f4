// Passing a class file through the agents. Those that can retransform come last, so that their work can be done again
// from what the others have left.
#pragma once

#include "vm/runtime/tools_host.h"

// As tools_host_transform(). `redefined` is NULL for a class that is being loaded.
TransformedFiles transform(JavaThread *thread, ClassDefinition *definition, Class *redefined, bool is_retransformation);
