// The kinds of record, and the streams that hold them. docs/recording.md describes both for readers of the file.
#pragma once

#include "support/base.h"

typedef enum {
    RECORD_CYCLE_START,
    RECORD_CYCLE_END,
    RECORD_SAFEPOINT,
    RECORD_PHASE,
    RECORD_BARRIERS,
    RECORD_TASK,
    RECORD_WORK,

    RECORD_HEAP,
    RECORD_LOADED, // The recorder adds one to each RECORD_HEAP.
    RECORD_REGIONS,
    RECORD_SAMPLED_HEAP, // The same three, when the clock and not a phase is the occasion.
    RECORD_SAMPLED_LOADED,
    RECORD_SAMPLED_REGIONS,

    RECORD_LOADER_CREATED,
    RECORD_LOADER_DEPENDENCY,
    RECORD_LOADER_UNLOADED,
    RECORD_LOADER_FREED,

    RECORD_NMETHOD_COMPILED,
    RECORD_NMETHOD_INVALIDATED,
    RECORD_NMETHOD_FREED,
    RECORD_NMETHODS_ARMED,
    RECORD_NMETHOD_HEALED,
    RECORD_NMETHODS_HEALED,

    RECORD_NOTE,
    RECORD_OBJECT_WATCHED,
    RECORD_OBJECT_COLOUR,
    RECORD_OBJECT_LOGGED,
    RECORD_OBJECT_DRAINED,
    RECORD_OBJECT_CHOSEN,
    RECORD_OBJECT_COPIED,
    RECORD_OBJECT_SETTLED,
    RECORD_OBJECT_SLOT,
    RECORD_KIND_COUNT,
} RecordKind;

// Each has a budget of its own, so that a flood of one kind costs the others nothing.
typedef enum {
    STREAM_CYCLES,
    STREAM_PHASES,
    STREAM_WORK,
    STREAM_MAPS,
    STREAM_SAMPLES,
    STREAM_LOADERS,
    STREAM_NMETHODS,
    STREAM_OBJECTS,
    STREAM_COUNT,
} StreamId;

// Trace Event's letters.
typedef enum { FORM_BEGIN = 'B', FORM_END = 'E', FORM_SPAN = 'X', FORM_INSTANT = 'i', FORM_COUNTER = 'C' } EventForm;

typedef struct {
    StreamId stream;
    EventForm form;
    const char *category;
    const char *name;                 // NULL if each record brings its own.
    const char *texts[2], *values[4]; // The names of those that it has.
} KindInfo;

EXTERN const KindInfo record_kinds[RECORD_KIND_COUNT];
