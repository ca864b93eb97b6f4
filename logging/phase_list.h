// The rows of -Xlog:gc+stats, in the order they print: identifier, depth, name.
#pragma once

#define EACH_PHASE(X)                                   \
    X(RESET, 0, "Concurrent Reset")                     \
    X(INIT_MARK_GROSS, 0, "Pause Init Mark (G)")        \
    X(INIT_MARK, 0, "Pause Init Mark (N)")              \
    X(MARK_ROOTS, 0, "Concurrent Mark Roots")           \
    X(MARK, 0, "Concurrent Marking")                    \
    X(FINAL_MARK_GROSS, 0, "Pause Final Mark (G)")      \
    X(FINAL_MARK, 0, "Pause Final Mark (N)")            \
    X(THREAD_ROOTS, 0, "Concurrent Thread Roots")       \
    X(WEAK_REFERENCES, 0, "Concurrent Weak References") \
    X(WEAK_ROOTS, 0, "Concurrent Weak Roots")           \
    X(CLASS_UNLOADING, 0, "Concurrent Class Unloading") \
    X(UNLINK, 1, "Unlink Stale")                        \
    X(UNLINK_DICTIONARY, 2, "System Dictionary")        \
    X(UNLINK_CLASS_LINKS, 2, "Weak Class Links")        \
    X(UNLINK_CODE_ROOTS, 2, "Code Roots")               \
    X(RENDEZVOUS, 1, "Rendezvous")                      \
    X(PURGE, 1, "Purge Unlinked")                       \
    X(PURGE_CODE_ROOTS, 2, "Code Roots")                \
    X(PURGE_CLDG, 2, "CLDG")                            \
    X(PURGE_EXCEPTION_CACHES, 2, "Exception Caches")    \
    X(HEAL_CODE, 0, "Concurrent Code Healing")          \
    X(CLEANUP, 0, "Concurrent Cleanup")                 \
    X(STRONG_ROOTS, 0, "Concurrent Strong Roots")       \
    X(EVACUATION, 0, "Concurrent Evacuation")           \
    X(UPDATE_REFERENCES, 0, "Concurrent Update Refs")   \
    X(TENURE_GROSS, 0, "Pause Tenure (G)")              \
    X(TENURE, 0, "Pause Tenure (N)")                    \
    X(FULL_GROSS, 0, "Pause Full GC (G)")               \
    X(FULL, 0, "Pause Full GC (N)")

typedef enum {
#define X(identifier, depth, name) PHASE_##identifier,
    EACH_PHASE(X)
#undef X
        PHASE_COUNT
} Phase;
