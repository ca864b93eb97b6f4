// What is worked out once every option has been read.
#pragma once

#include "vm/runtime/options/options.h"

// Sizes the heap and counts processors from the machine, checks that the sizes make sense together, and turns the old
// logging flags into -Xlog.
MUST_USE OptionsVerdict options_settle(void);
