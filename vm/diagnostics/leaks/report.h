// What a search has found, in words.
//
// Invariant: a report names no object and no class by a pointer, so it outlasts the graph.
#pragma once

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
    bool is_cut;        // It enters the loader's own objects, or the wrappers around them.
} Step;

typedef struct {
    const char *cause, *text;
} Advice;

// One holder.
typedef struct {
    Step *steps;
    size_t step_count;
    const Advice *advice; // NULL if the cause is not a well-known one.
    size_t cut_count;     // The edges like this path's cut.
    Node thread;          // While the report is being made.
} Path;

typedef struct {
    const char *name, *identity;
    int64_t made_ms, closed_ms; // Negative if unknown.
    bool is_new;
} Deployment;

// Loaders that are alive for the same reason. The name and the paths are those of the first.
typedef struct {
    size_t loader_count, new_count;
    const char *loader_class, *loader_name, *created_at; // The last is lines of a stack trace, or empty.
    const char *covered_because, *evidence;
    Reachability reachability;
    Deployment *deployments; // The first few.
    size_t deployment_count;
    Path *paths; // Those of one cause stand together.
    size_t path_count, unlisted_holder_count, entry_count;
    size_t retained_objects, retained_bytes, class_count, metadata_bytes; // Of all of them.
} Leak;

// A number of things that have a name in common.
typedef struct {
    const char *name;
    size_t count, size_bytes;
} Tally;
typedef VECTOR(Tally) Tallies;

typedef struct {
    Arena arena;
    const char *occasion, *scope;
    const char *complaint; // Why the check could not be made, or checked nothing; else NULL.
    int64_t uptime_ms, duration_ms;
    size_t object_count, loader_count, strongly_held_count;
    size_t verdict_counts[VERDICT_COUNT], unsettled_held_count;
    bool has_match, is_proven;
    bool follows_another; // Then these two say what has changed.
    size_t new_count, gone_count;
    VECTOR(Leak) leaks; // The most urgent first.
    size_t unlisted_loader_count;
    Tallies in_use;                            // By their evidence.
    Tallies largest_loaders, largest_families; // When metadata has run out.
} Report;

// The loaders of the last report, by when they were made.
typedef struct {
    VECTOR(uint64_t);
    bool exists;
} History;

enum { EXIT_LOADER_LEAK = 3 };

// `history` may be NULL.
void report_build(Report *report, Graph *graph, const Question *question, History *history);
static inline bool report_passes(const Report *report) { return !report->strongly_held_count && !report->complaint; }
void report_free(Report *report);
void tallies_add(Tallies *tallies, const char *name); // For a few names.

void report_print_text(Text *text, const Report *report);
void report_print_verdict(Text *text, const Report *report); // One line.
void leak_print_text(Text *text, const Leak *leak);
enum { LEAK_REPORT_VERSION = 1 };
void report_print_json(Text *text, const Report *report);
const char *step_name(StepKind kind);
const char *reachability_name(Reachability reachability);
