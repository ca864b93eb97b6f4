// What a search has found, in words.
//
// Invariant: a report names no object and no class by a pointer, so it can be written out after the world goes on.
#pragma once

#include "support/arena.h"
#include "support/text.h"
#include "vm/diagnostics/leaks/search.h"

// The kinds of step: the name in JSON, which is also how the text introduces it. The first few begin a path.
#define EACH_STEP_KIND(X)                     \
    X(STATIC_FIELD, "static field")           \
    X(CLASS, "permanent class")               \
    X(THREAD, "running thread")               \
    X(FRAME, "frame")                         \
    X(METHOD, "running method")               \
    X(LOCAL_HANDLE, "local handle")           \
    X(JNI_HANDLE, "JNI global handle")        \
    X(VM_HANDLE, "VM handle")                 \
    X(FIELD, "field")                         \
    X(ELEMENT, "element")                     \
    X(SOFT_REFERENCE, "soft reference")       \
    X(FINALIZER, "finalizer queue")           \
    X(INSTANCE_TO_CLASS, "instance to class") \
    X(CLASS_TO_LOADER, "class to loader")     \
    X(CLD_HANDLE, "CLD handle")               \
    X(DEPENDENCY, "CLD dependency")           \
    X(OMITTED, "omitted")

typedef enum {
#define X(identifier, name) STEP_##identifier,
    EACH_STEP_KIND(X)
#undef X
} StepKind;

typedef struct {
    StepKind kind;
    const char *via;    // Which field, element, frame or handle. May be empty.
    const char *target; // The object that the step arrives at.
    size_t repeats;     // How many like steps in a row it stands for.
    bool is_cut;        // It enters the loader's own objects.
} Step;

typedef struct {
    const char *cause, *text;
} Advice;

typedef struct {
    Step *steps;
    size_t step_count;
    const Advice *advice; // NULL if the cause is not a well-known one.
} Path;

// Loaders that are alive for the same reason. The name and the paths are those of the first.
typedef struct {
    size_t loader_count;
    const char *loader_class, *loader_name, *created_at; // The last is lines of a stack trace, or empty.
    const char *covered_because;
    Reachability reachability;
    Path *paths; // The shortest, then one for each other kind of entering edge.
    size_t path_count, entry_count;
    size_t retained_objects, retained_bytes, class_count, metadata_bytes; // Of all of them.
} Leak;

typedef struct {
    Arena arena;
    const char *occasion, *scope;
    int64_t uptime_ms, duration_ms;
    size_t object_count, loader_count, strongly_held_count;
    VECTOR(Leak) leaks; // The most numerous first.
    size_t unlisted_loader_count;
} Report;

// `why_covered` says what makes a loader a suspect.
void report_build(Report *report, const Search *search, const char *(*why_covered)(Ref loader));
void report_free(Report *report);

Path path_to_entry(Arena *arena, const Search *search, const Suspect *suspect, NodeIndex entry);
const Advice *advice_for(const Step *steps, size_t step_count);
static inline const char *arena_keep_text(Arena *arena, const Text *text) {
    return arena_copy(arena, text_chars(text), text->length + 1);
}

void report_print_text(Text *text, const Report *report);
void leak_print_text(Text *text, const Leak *leak);
enum { LEAK_REPORT_VERSION = 1 };
void report_print_json(Text *text, const Report *report);
