// Copying and filling memory that other threads may be reading or writing.
//
// Invariant: an element of 2, 4 or 8 bytes is read and written whole, if the addresses and the size are multiples of
// its size. So nobody sees half of one value and half of another, which memmove() and memset() do not promise.
#pragma once

#include "support/base.h"

void bulk_move(void *to, const void *from, size_t size_bytes); // The ranges may overlap.
void bulk_fill(void *to, uint8_t byte, size_t size_bytes);
