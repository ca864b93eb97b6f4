// Reading what draft.c has written about a site.
//
// A site's record is a stream of variable-length numbers. What every walk needs comes first:
//
//     kind, references, calls (method and bci), oops, classes, a call's catches or a trap's reason, then state
//
// Each list ends with a zero. Only deoptimization reads the state, which is most of the bytes.
#pragma once

#include "codecache/nmethod.h"
#include "support/arena.h"

typedef struct {
    const NMethodDetails *details;
    SiteKind kind;
    uint8_t result_type;
    uint32_t landing_offset;
    Trap trap;
    const uint8_t *references, *calls, *oops, *classes, *catches, *state; // Where each part is read next.
} Site;

enum { LOCATION_KIND_BITS = 3 };

// `pc` is the return address of a call in the nmethod.
Site site_at(const NMethod *nmethod, const uint8_t *pc);
bool site_exists(const NMethod *nmethod, const uint8_t *pc);

bool site_next_reference(Site *site, int32_t *frame_word);
bool site_next_oop(Site *site, uint32_t *index); // The embedded oops that the state names.
bool site_next_class(Site *site, Class **class); // Of its virtual objects.
bool site_next_catch(Site *site, Catch *catch);
// The methods that the frame is in, innermost first. `calls` starts as the Site's.
bool site_next_call(const NMethodDetails *details, const uint8_t **calls, Method **method, int *bci);

typedef struct {
    Scope *scopes; // Innermost first.
    VirtualObject *objects;
    uint32_t scope_count, object_count;
} SiteState;

SiteState site_read_state(const Site *site, Arena *arena);
