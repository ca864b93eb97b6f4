// Native memory. These never return NULL: running out of it ends the process with a message.
#pragma once

#include "support/base.h"

void *memory_allocate(size_t size_bytes); // Zeroed. Released by free().
void *memory_resize(void *block, size_t size_bytes);
char *memory_copy_string(const char *text);
// Zeroed address space whose pages cost nothing until they are touched. NULL if the system refuses.
void *memory_try_reserve(size_t size_bytes);
void memory_unreserve(void *start, size_t size_bytes);

#define NEW(Type) ((Type *)memory_allocate(sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)memory_allocate(sizeof(Type) * (size_t)(count)))

// Whether freed arenas and code are overwritten, so that a late reader fails at once. Set before any thread starts.
EXTERN bool memory_poisons_freed;
