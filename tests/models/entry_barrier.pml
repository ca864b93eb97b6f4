/*
 * The entry barrier against unlink, rendezvous and purge: codecache/entry_barrier.h, nmethod.c and sweeper.c
 * (hazards 34, 35, 37 and 41).
 *
 * Final Mark has armed one nmethod with two embedded oops, of which the first may be dead. Two threads call it while
 * the collector unloads. No thread may run it with a stale or dead oop, and none may touch it once it is freed.
 *
 * Broken variants: NO_ENTRY_BARRIER, DISARM_FIRST, DISARM_BY_STORE, NO_RENDEZVOUS
 */
#define THREADS 2
mtype = { ARMED, DISARMED, INVALID, STALE, HEALED, DEAD, DROPPED };

mtype guard = ARMED, oop[2] = STALE;
bool is_entry = true; /* The method's entry leads to the nmethod. */
bool is_freed, has_begun;
bool is_between_polls[THREADS], is_asked[THREADS];

inline heal_oop(i) {
    atomic {
        assert(!is_freed);
        if
        :: oop[i] == STALE -> oop[i] = HEALED
        :: else
        fi
    }
}

inline heal_dying() {
    assert(!is_freed);
    is_entry = false;
    guard = INVALID;
    if
    :: oop[0] == DEAD -> oop[0] = DROPPED /* From here a racing thread sees no dead oop. */
    :: else
    fi;
    heal_oop(1)
}

inline disarm() {
#ifdef DISARM_BY_STORE
    guard = DISARMED
#else
    atomic {
        if
        :: guard == ARMED -> guard = DISARMED
        :: else
        fi
    }
#endif
}

inline heal() {
    assert(!is_freed);
    seen = guard;
    if
    :: seen == DISARMED
    :: seen == INVALID -> heal_dying()
    :: seen == ARMED ->
        if
        :: oop[0] == DEAD -> heal_dying()
        :: else ->
#ifdef DISARM_FIRST
            disarm(); heal_oop(0); heal_oop(1)
#else
            heal_oop(0); heal_oop(1); disarm()
#endif
        fi
    fi
}

active [THREADS] proctype caller() {
    byte me = _pid;
    mtype seen;
    has_begun;
end:
    do
    :: atomic { is_entry -> is_between_polls[me] = true };
#ifndef NO_ENTRY_BARRIER
        heal();
#endif
        if
        :: guard != INVALID -> assert(!is_freed && oop[0] == HEALED && oop[1] == HEALED) /* It runs the code. */
        :: else
        fi;
        atomic { is_between_polls[me] = false; is_asked[me] = false }
    od
}

active proctype collector() {
    mtype seen;
    if
    :: oop[0] = DEAD
    :: true
    fi;
    has_begun = true;
    heal(); /* Unlink */
#ifndef NO_RENDEZVOUS
    is_asked[0] = is_between_polls[0];
    is_asked[1] = is_between_polls[1];
    !is_asked[0] && !is_asked[1];
#endif
    is_freed = (guard == INVALID) /* Purge */
}
