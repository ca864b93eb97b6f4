/*
 * The race to copy one object: gc/evacuate/evacuation.c and gc/heap/forwarding.h (hazards 6, 7 and 12).
 *
 * Two program threads and a worker load one slot through the barrier. The threads then count in the object, and one of
 * them stores another reference into the slot. Any of them may find no room for a copy.
 *
 * Broken variants: FORWARD_BY_STORE, STAY_WITHOUT_CAS, HEAL_BY_STORE
 */
#define THREADS 2
#define ORIGINAL 0           /* Thread n's copy is n + 1. */
#define OTHER (THREADS + 2)  /* An object outside the collection set. */
#define UNDECIDED 100
#define STAYS 101

byte header = UNDECIDED; /* Or the copy that it forwards to. */
byte count[OTHER + 1];
byte slot = ORIGINAL;
byte counted, finished;

inline decide(fate) {
    atomic {
        if
        :: header == UNDECIDED -> header = fate
        :: else
        fi
    }
}

inline evacuate(object) {
    if
    :: header == UNDECIDED ->
        if
        :: count[me + 1] = count[ORIGINAL];
#ifdef FORWARD_BY_STORE
           header = me + 1
#else
           decide(me + 1)
#endif
        :: true -> /* No room. */
#ifndef STAY_WITHOUT_CAS
           decide(STAYS)
#else
           skip
#endif
        fi
    :: else
    fi;
    object = (header >= UNDECIDED -> ORIGINAL : header)
}

inline load(object) {
    object = slot;
    if
    :: object == ORIGINAL ->
        evacuate(object);
#ifdef HEAL_BY_STORE
        slot = object
#else
        atomic {
            if
            :: slot == ORIGINAL -> slot = object
            :: else
            fi
        }
#endif
    :: else
    fi
}

active [THREADS + 1] proctype thread() {
    byte me = _pid, held;
    load(held);
    if
    :: me < THREADS && held != OTHER -> atomic { count[held]++; counted++ }
    :: else
    fi;
    if
    :: me == 0 -> slot = OTHER
    :: else
    fi;
    finished++
}

active proctype judge() {
    finished == THREADS + 1;
    assert(count[(header >= UNDECIDED -> ORIGINAL : header)] == counted); /* No write went to a second copy. */
    assert(slot == OTHER)                                                 /* Healing undid no store. */
}
