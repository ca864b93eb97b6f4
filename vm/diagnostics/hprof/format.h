// HPROF 1.0.2, the format of heap dumps. Numbers are big-endian. A file is a header and records; the heap is in
// records that are segments, and those hold entries.
//
// rapidan shows what only the VM has as fields whose names are in angle brackets: see docs/tools.md.
#pragma once

#include <stdint.h>

#define HPROF_MAGIC "JAVA PROFILE 1.0.2"

enum {
    HPROF_TEXT = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_HEAP = 0x0c,
    HPROF_SEGMENT = 0x1c,
    HPROF_END = 0x2c,
    HPROF_NOTE = 0xf0, // Only in an outline: an array's id, an index, and the id of a text about that element.
    HPROF_RECORD_HEAD_BYTES = 9,
};

enum {
    HPROF_ROOT_JNI_GLOBAL = 0x01,
    HPROF_ROOT_JNI_LOCAL,
    HPROF_ROOT_FRAME,
    HPROF_ROOT_NATIVE_STACK,
    HPROF_ROOT_CLASS,
    HPROF_ROOT_THREAD_BLOCK,
    HPROF_ROOT_MONITOR,
    HPROF_ROOT_THREAD,
    HPROF_CLASS = 0x20,
    HPROF_INSTANCE,
    HPROF_OBJECT_ARRAY,
    HPROF_PRIMITIVE_ARRAY,
    HPROF_ARRAY_WITHOUT_DATA = 0xc3, // Only in an outline.
    HPROF_ROOT_OTHER = 0xff,
};

// The primitive types have the numbers of BasicType.
enum { HPROF_OBJECT = 2 };
enum { HPROF_NO_LINE = 0, HPROF_NATIVE_LINE = -3, HPROF_NO_FRAME = -1 };

// The field of a loader or a class that leads to an array of its CLD's handles; and the size of that CLD's arena.
#define HPROF_LOADER_DATA "<loader data>"
#define HPROF_METADATA_BYTES "<metadata bytes>"
