// The memory of classes: arenas, counted together so that their growth can start a cycle or meet a limit.
#pragma once

#include "classloading/parts/error.h"
#include "support/arena.h"

// All zeroes is empty. The caller does any locking.
typedef struct {
    Arena arena;
    size_t used_bytes;
} Metadata;

void *metadata_allocate(Metadata *metadata, size_t size_bytes); // Zeroed.
void metadata_merge(Metadata *into, Metadata *from);            // Leaves `from` empty.
void metadata_unload(Metadata *metadata);                       // Frees that of a dead CLD.
void metadata_free(Metadata *metadata);                         // It may itself be in one of its blocks.

typedef struct {
    size_t used_bytes, reserved_bytes, peak_bytes, max_bytes;
    uint64_t freed_bytes;    // Ever,
    uint64_t unloaded_bytes; // and the part of that which was not of failed definitions.
} MetadataUsage;
MetadataUsage metadata_usage(void);

void metadata_set_limit(size_t max_bytes);
// For a class that is being defined or linked. What it needs later, to run, is in proportion to its code. That is
// counted but never refused: the error could not be handled.
MUST_USE bool metadata_check_room(size_t size_bytes, LoadError *error);
// Asks for a cycle if metadata has grown enough since the last.
void metadata_request_cycle_if_due(void);
void metadata_restart_growth(void); // A cycle has freed what it could.

// Giving what unloading has freed back to the system takes long. Call the second now and then while the first is true.
bool metadata_has_memory_to_return(void);
void metadata_return_memory(void);
