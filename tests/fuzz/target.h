// What libFuzzer calls, and what it offers. A target fails by a CHECK or by a sanitizer's report.
#pragma once

#include "support/base.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer fixes these names.
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size_bytes, size_t room_bytes, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size_bytes, size_t room_bytes);
// NOLINTEND(readability-identifier-naming)
