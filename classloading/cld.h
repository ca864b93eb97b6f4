// Class loader data: everything that is freed together when a loader, or a weak hidden class, dies.
//
// Invariant: all metadata of a CLD is in its arena, and every object that this metadata needs is in its handles. The
// CLD is alive exactly when its handles area is. No function here calls Java or reaches a safepoint.
#pragma once

#include "classloading/class.h"
#include "gc/handle_area.h"
#include "support/lock.h"
#include "support/table.h"

typedef enum { CLD_BOOT, CLD_LOADER, CLD_WEAK_HIDDEN } CldKind;

struct Cld {
    HandleArea handles;
    uint8_t kind;            // A CldKind.
    bool is_permanent;       // The boot, platform and system loaders'.
    AtomicByte keeps_parent; // Its handles have the parent loader. Set under the lock.
    uint32_t number;         // From 1, in the order of creation.
    Slot *loader;            // In the handles; NULL for the boot loader and its hidden classes.
    Cld *loader_cld;         // Whose dictionary and packages it uses: itself, unless it is a weak hidden class's.
    Cld *parent;  // Of the loader's first parent; the boot CLD at the top, whose own is NULL. See cld_parent().
    Symbol *name; // The loader's nameAndId, for messages.
    Lock lock;    // Guards the arena, and appends to the handles.
    Metadata metadata;
    Table dependencies; // The CLDs that its handles keep alive, so that a duplicate is found at once. Under the lock.
    AtomicU32 pins;     // See cld_pin().

    struct AdoptedSymbol *adopted_symbols;
    AtomicPointer classes; // Those published, newest first.
    AtomicPointer next;    // In the graph.
    Cld *next_unlinked;    // Apart from `next`, so that a walk never strays among the dead.

    // Of a loader, under the dictionary lock.
    Table dictionary, constraints, packages;
    struct Module *modules; // The unnamed one comes first.

    struct LoadInProgress *loads_in_progress; // vm/runtime/ keeps this list.
};

typedef struct {
    Ref loader;
    Cld *parent;
    const char *name;
    bool is_permanent;
} LoaderFacts;

// Makes the boot CLD. A limit of SIZE_MAX is none; with `unloads` false every CLD is permanent.
bool classloading_initialize(size_t max_metadata_bytes, bool unloads); // False if it has no address space.
EXTERN Cld *boot_cld;

// NULL until cld_create_for_loader(). The null loader has the boot CLD.
Cld *cld_of_loader(Ref loader);
// Returns the CLD that won the race to be this loader's.
Cld *cld_create_for_loader(const LoaderFacts *facts);
// The new CLD is a root until cld_end_hidden_definition(), which must follow whether or not the class gets defined.
Cld *cld_begin_hidden_definition(Cld *loader_cld);
void cld_end_hidden_definition(Cld *cld);
void cld_make_permanent(Cld *cld); // For a custom system loader.

static inline Ref cld_loader(const Cld *cld) { return cld->loader ? gc_load(cld->loader) : NULL_REF; }
// At first only the loader's field keeps its parent alive, and Unsafe or JNI may have overwritten that: this is then
// NULL.
Cld *cld_parent(const Cld *cld);
// Call this before relying on a parent that cld_parent() has just given: it then lives whatever the field holds.
void cld_keep_parent(Cld *cld);
// Zeroed, and freed with the CLD. Never fails: the metadata limit is enforced where classes are defined.
void *cld_allocate(Cld *cld, size_t size_bytes);
#define CLD_NEW(cld, Type) ((Type *)cld_allocate(cld, sizeof(Type)))
Slot *cld_add_handle(Cld *cld, Ref object);
void cld_adopt_symbol(Cld *cld, Symbol *symbol); // Releases it for the caller, when the CLD is freed.

// Keeps `target` loaded for as long as `from` is.
void cld_record_dependency(Cld *from, const Class *target);
void cld_print(Text *text, const Cld *cld);

void cld_add_class(Cld *cld, Class *class); // Its memory joins the CLD's.

// For classloading/ itself.
void cld_free(Cld *cld);
void cld_verify(Cld *cld); // While nothing is added to it.
static inline bool class_is_boot_class(const Class *class, const char *name) {
    return class->cld->loader_cld == boot_cld && symbol_is(class->name, name);
}
