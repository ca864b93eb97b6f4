// The steps by which dead CLDs go, in this order, all on the thread that drives the cycle:
//
//     unlink_dictionary, unlink_class_links, (profiles, code roots), (rendezvous), (purge code roots), purge
//
// Invariant: unlinking frees no metadata, so a thread that had found a dead class may read it until the rendezvous.
#pragma once

#include "classloading/cld_graph.h"

// "System Dictionary": dead CLDs leave the graph, the loader constraints and the module tables. Returns whether any
// died; if none did, no profile or cache needs cleaning.
bool unloading_unlink_dictionary(void);
// "Weak Class Links": their classes leave the hierarchy.
void unloading_unlink_class_links(void);
// The classes of the CLDs that this cycle has unlinked, until the purge.
void unloading_each_dead_class(ClassVisitor *visit, void *context);
// "CLDG": gives back class ids, handles, symbols and arenas, and sets the size at which metadata starts the next
// cycle. A CLD that is still pinned waits for a safepoint.
void unloading_purge(void);

// The safepoint task "purging class loader data graph": frees a fixed amount of what had to wait.
typedef struct {
    size_t freed_count, waiting_count;
} DeferredPurge;
DeferredPurge unloading_purge_deferred(void);
size_t unloading_purge_all_deferred(void); // The rest, while the program runs. Returns how many.
bool unloading_has_deferred(void);

// For a pause that reads classes by id, dead ones too: a pause does not stop the threads that free them.
MUST_USE bool unloading_try_suspend_freeing(void);
void unloading_resume_freeing(void);
