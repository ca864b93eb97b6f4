// A small host for the collector: threads with a few roots, a handful of shapes, and some embedded oops. No JDK.
#pragma once

#include "gc/allocation.h"
#include "gc/code_roots.h"
#include "gc/gc.h"
#include "gc/handle_area.h"
#include "gc/handles.h"
#include "gc/observe/stepping.h"
#include "tests/support/threads.h"

#include <pthread.h>

enum { ROOT_COUNT = 16, CODE_SLOT_COUNT = 4 };

typedef struct {
    GcThread gc;
    Root roots[ROOT_COUNT];
    HandleArea *frame_area;
    AtomicU32 visit_count;
} HostThread;

// A node has two references, a value that never changes and a counter.
enum { LEFT = 8, RIGHT = 12, NODE_VALUE = 16, NODE_COUNTER = 24, NODE_BYTES = 32 };
enum { REFERENCE_BYTES = 32, LOADER_BYTES = 16, MIRROR_BYTES = 24 };

typedef struct {
    ClassId node, refs, bytes, loader, mirror, soft, weak, final, phantom;
} HostClasses;

extern HostClasses classes;
extern __thread HostThread *self;
extern uint32_t code_slots[CODE_SLOT_COUNT];
extern AtomicU32 full_collection_count;
extern void (*unloading_hook)(void);

// Starts the collector, and attaches the calling thread. A cycle starts only when asked for, or when the heap fills.
void host_start(GcConfig config);
void host_start_verified(void);

ClassId register_node_class(HandleArea *area);
Ref new_node(uintptr_t value);
Ref new_refs(int32_t length);
Ref new_bytes(int32_t length);
Ref new_reference(ClassId kind, int referent_root);
void push_nodes(int list_root, size_t count); // Onto a list through LEFT, with the values count, ..., 1 from its head.
size_t list_length(Ref head);
size_t take_pending_count(void);

static inline Ref root(int index) { return root_get(self->roots[index]); }
static inline void set_root(int index, Ref object) { self->roots[index] = root_of(object); }
static inline Ref get(Ref object, size_t offset) { return gc_load(ref_slot(object, offset)); }
static inline void put(Ref object, size_t offset, Ref value) { gc_store(ref_slot(object, offset), value); }
static inline uintptr_t value_of(Ref node) { return *(uintptr_t *)ref_data(node, NODE_VALUE); }
static inline AtomicWord *counter_of(Ref node) { return ref_data(node, NODE_COUNTER); }
static inline Ref referent_of(Ref reference, WeakMode mode) {
    return gc_load_weak(ref_slot(reference, REFERENT_OFFSET), mode);
}
static inline Slot *code_slot(size_t index) { return (Slot *)&code_slots[index]; }
static inline void collect(void) { gc_collect(GC_CAUSE_EXPLICIT); }
static inline void safepoint(void) { mutator_poll(&self->gc.mutator); }

// The object is made before its holder is read, since making it may move the holder.
static inline void put_new_node(int holder_root, size_t offset, uintptr_t value) {
    Ref node = new_node(value);
    put(root(holder_root), offset, node);
}
