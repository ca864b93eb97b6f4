// What the files that write a heap dump share.
//
// Invariant: the world is stopped, so an object's address is its id. Whatever is given an id is also written: by
// writer_reach(), which queues it once.
#pragma once

#include "classloading/cld.h"
#include "gc/walk.h"
#include "vm/diagnostics/hprof/dump.h"
#include "vm/diagnostics/hprof/format.h"
#include "vm/diagnostics/hprof/output.h"

// How an instance is written: its class's fields, then those of each superclass.
typedef enum { FROM_FIELD, FROM_REFERENT, FROM_LOADER_DATA, FROM_METADATA_BYTES } FieldOrigin;
typedef struct {
    const char *name;
    uint32_t offset;
    uint8_t type, size_bytes, origin;
    bool is_injected;
} DumpedField;

typedef struct {
    uint64_t id; // Zero if the class is not in the dump.
    uint32_t serial, own_count, values_bytes;
    VECTOR(DumpedField) fields;
} DumpedClass;

typedef struct {
    uint64_t array_id;
    uint32_t index;
    char *text;
} Note;

typedef struct {
    HeapWalk walk;
    Output output;
    bool is_outline;
    VECTOR(Root) unwritten;
    VECTOR(Class *) listed;
    DumpedClass *classes; // By ClassId.
    Table texts;          // Those that have been written. The address of one is its id.
    VECTOR(Note) notes;
    Arena arena;
} Writer;

static inline uint64_t writer_reach(Writer *writer, Ref object) {
    if (!ref_is_null(object) && walk_try_visit(&writer->walk, object)) VECTOR_PUSH(&writer->unwritten, root_of(object));
    return ref_is_null(object) ? 0 : heap_dump_id(object);
}
uint64_t writer_text(Writer *writer, const char *text); // Only outside the heap's segments.

// Each subject has records that come before the heap, and entries in it.
void classes_write_records(Writer *writer);
void classes_write_entries(Writer *writer);
void threads_write_records(Writer *writer);
void threads_write_roots(Writer *writer);
void objects_write_reached(Writer *writer);

void object_put_field(Writer *writer, Ref object, const DumpedField *field);
// Of the array that stands for a CLD's handles. It is no address.
static inline uint64_t loader_data_id(const Cld *cld) { return (uint64_t)1 << 46 | (uint64_t)cld->number << 3; }
enum { NO_TRACE_SERIAL = 1 }; // That of an empty trace, for where objects were made.
