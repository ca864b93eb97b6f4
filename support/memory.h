// Native memory.
//
// Invariant: most of the VM cannot take no for an answer, so some memory is kept spare, and given up block by block
// when the system refuses. Whatever can fail, such as defining a class or starting a thread, asks first whether there
// is room, and there is none until the spare is whole again. So it is the program that runs out, not the VM.
#pragma once

#include "support/base.h"

// These never return NULL: if even the spare is not enough, they end the process with a message.
void *memory_allocate(size_t size_bytes); // Zeroed. Released by free().
void *memory_resize(void *block, size_t size_bytes);
char *memory_copy_string(const char *text);

// Whether so much could be allocated now, with the spare left whole.
bool memory_has_room(size_t size_bytes);
// For a size of the program's choosing. `block` may be NULL; what is new is not zeroed. NULL if there is no room.
void *memory_try_resize(void *block, size_t size_bytes);
// How much to copy of a name or a message of the program's. The copy is made between two polls, so LONGEST_TEXT at
// most; and if there is no room for the few copies that the VM may make, just more than any name in a class file.
enum { LONGEST_TEXT = 1 << 20 };
size_t memory_affordable_length(size_t length);

// Zeroed address space whose pages cost nothing until they are touched. NULL if the system refuses.
void *memory_try_reserve(size_t size_bytes);
bool memory_try_reserve_at(uintptr_t wanted, size_t size_bytes);
void *memory_try_reserve_low(size_t size_bytes); // Below 2 GiB, so that an instruction can hold its address.
// The same, but nothing may be touched until it is committed. Unlike the above, the rest does not count against
// `ulimit -d`, is not locked by mlockall(), and is never given huge pages.
void *memory_try_reserve_inaccessible(size_t size_bytes);
MUST_USE bool memory_try_commit(void *start, size_t size_bytes);
void memory_commit(void *start, size_t size_bytes); // Draws on the spare if need be.
void memory_unreserve(void *start, size_t size_bytes);

#define NEW(Type) ((Type *)memory_allocate(sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)memory_allocate(sizeof(Type) * (size_t)(count)))

// Whether freed arenas and code are overwritten, so that a late reader fails at once. Set before any thread starts.
EXTERN bool memory_poisons_freed;
