// What a compiler says about the code it has made: all of an nmethod but the instructions and the oops' values.
//
// Invariant: each call during which the stack may be walked is a site. A site says where the references are, and how
// the interpreter would go on. Everything is copied as it is added. A draft starts as all zeroes.
#pragma once

#include "classloading/class.h"
#include "support/vector.h"

enum { NO_OSR_BCI = -1 };

typedef enum {
    LOCATION_NONE,    // Dead, null, zero, or the second slot of a long or a double.
    LOCATION_FRAME,   // The word sp[value]. Saved registers have negative indexes. A reference is a whole address.
    LOCATION_NUMBER,  // `value` itself: the bits of a primitive.
    LOCATION_OOP,     // The embedded oop of that index.
    LOCATION_VIRTUAL, // The site's virtual object of that index.
} LocationKind;

typedef struct {
    LocationKind kind;
    int64_t value;
} Location;

// One interpreter frame. A scope that is in a call is at the invoke's bci, and has popped the arguments.
typedef struct Scope {
    const struct Scope *caller; // NULL for the method that was compiled.
    Method *method;
    uint16_t bci, stack_depth;
    const Location *slots; // max_locals locals, then stack_depth operands.
    Location lock;         // What a synchronized method has locked. Locks themselves stay on the thread's lock stack.
} Scope;

// An allocation that was optimized away, and that deoptimization makes after all. It is not locked.
typedef struct {
    uint32_t offset;
    uint8_t type; // A BasicType.
    Location location;
} VirtualField;

typedef struct {
    Class *class;
    int32_t array_length;
    uint32_t field_count;
    const VirtualField *fields; // Or elements. What is left out is zero.
} VirtualObject;

typedef struct {
    Class *class;     // NULL takes everything.
    bool is_compiled; // If not, the frame is deoptimized, and the interpreter looks for the handler.
} Catch;

typedef enum {
    SITE_CALL, // May throw. The innermost scope is in this call: it takes the result, or the exception, at its bci.
    SITE_POLL, // Never throws. The innermost scope is before an instruction, which the interpreter would run next.
    SITE_TRAP, // The same, but it never returns.
} SiteKind;

// The speculation that has failed, which need not be where the interpreter resumes.
typedef struct {
    Method *method;
    uint16_t bci;
    uint8_t reason;
} Trap;

typedef struct {
    SiteKind kind;
    uint32_t return_offset;    // From the start of the code. Sites may be added in any order.
    const int32_t *references; // The frame words that hold references, each once, those of the scopes too.
    uint32_t reference_count;
    const Scope *scope; // The innermost.
    const VirtualObject *objects;
    uint32_t object_count;

    // SITE_CALL. The first catch that matches counts; with none, the frame is popped and nothing is unlocked. So the
    // list ends with a catch of everything if any scope is synchronized.
    const Catch *catches;
    uint32_t catch_count;
    uint32_t landing_offset; // Where every compiled catch of this site arrives.
    uint8_t result_type;     // A BasicType.

    Trap trap; // SITE_TRAP.

    uint32_t twin_offset; // Zero, or a second return address at which all of this holds.
} SiteDraft;

typedef struct {
    uint32_t return_offset, start; // `start` is where the site's record is in the stream.
} SiteEntry;

typedef struct {
    Class *named; // The class or interface through which the instruction names the method.
    Method *resolved;
} CallTarget;

typedef struct {
    Method *method;
    int osr_bci;
    uint32_t compile_id;
    uint32_t frame_bytes; // Without the return address.

    VECTOR(SiteEntry) sites;
    VECTOR(uint8_t) stream;
    VECTOR(void *) metadata; // The methods and classes that the stream names.
    VECTOR(CallTarget) inline_caches;
} Draft;

void draft_add_site(Draft *draft, const SiteDraft *site);
// Returns its index. Each virtual or interface call that goes through a cache has one of its own.
uint32_t draft_add_inline_cache(Draft *draft, CallTarget target);
void draft_free(Draft *draft);
