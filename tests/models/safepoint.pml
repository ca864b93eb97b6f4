/*
 * Stopping the world and handshakes: support/mutator.c and support/mutator_operations.c (hazards 22 and 25).
 *
 * As on x86, a thread's store of its state may wait in a buffer while its load of the poll word goes ahead. The model
 * checks that no one else touches a thread's roots while it runs, that each action runs once, and that all operations end.
 *
 * Broken variants: NO_FENCE, NO_HELD_BIT, NO_WAKE_ON_BLOCK
 */
#define THREADS 2
#define BLOCKED 0
#define RUNNING 1
#define NOTHING 2

#define STOP 1
#define ASKED 2
#define HELD 4
#define RESUMED 8

byte state[THREADS] = RUNNING, buffered[THREADS] = NOTHING, poll[THREADS];
bool uses_roots[THREADS], roots_taken[THREADS];
byte actions[THREADS], unfinished;
bool progress_event; /* Set when the event count has advanced since the requester read it. */

inline drain(n) {
    atomic {
        if
        :: buffered[n] != NOTHING -> state[n] = buffered[n]; buffered[n] = NOTHING
        :: else
        fi
    }
}

inline set_state(value) {
    drain(me); /* Stores keep their order. */
    buffered[me] = value;
#ifndef NO_FENCE
    drain(me)
#endif
}

inline block() {
    set_state(BLOCKED);
#ifndef NO_WAKE_ON_BLOCK
    if
    :: poll[me] & (STOP | ASKED) -> drain(me); progress_event = true
    :: else
    fi
#endif
}

inline touch_own_roots() {
    atomic { uses_roots[me] = true; assert(!roots_taken[me]) };
    uses_roots[me] = false
}

inline touch_roots_of(n) {
    atomic { roots_taken[n] = true; assert(!uses_roots[n]) };
    roots_taken[n] = false
}

inline obey_poll() {
    do
    :: seen = poll[me];
        if
        :: seen == 0 -> break
        :: seen & (STOP | HELD) -> block(); !(poll[me] & (STOP | HELD)); set_state(RUNNING)
        :: else ->
            if
            :: atomic { poll[me] == seen -> poll[me] = 0 };
                touch_own_roots();
                if
                :: seen & ASKED -> actions[me]++; unfinished--; progress_event = true
                :: else
                fi
            :: poll[me] != seen
            fi
        fi
    od
}

active [THREADS] proctype mutator() {
    byte me = _pid, seen;
    do
    :: touch_own_roots(); obey_poll()
    :: true -> block(); set_state(RUNNING); obey_poll()
    :: true -> block(); drain(me); break /* It sleeps for good. */
    od
}

active proctype memory() {
end:
    do
    :: atomic { buffered[0] != NOTHING -> drain(0) }
    :: atomic { buffered[1] != NOTHING -> drain(1) }
    od
}

inline stop_the_world() {
    for (n : 0 .. THREADS - 1) { poll[n] = poll[n] | STOP };
    for (n : 0 .. THREADS - 1) {
        do
        :: progress_event = false;
            if
            :: state[n] == BLOCKED -> break
            :: else -> progress_event
            fi
        od
    };
    for (n : 0 .. THREADS - 1) { touch_roots_of(n) };
    for (n : 0 .. THREADS - 1) { poll[n] = poll[n] & ~STOP | RESUMED }
}

inline act_if_blocked(n) {
    if
    :: state[n] == BLOCKED ->
        if
#ifdef NO_HELD_BIT
        :: atomic { poll[n] & ASKED -> poll[n] = poll[n] & ~ASKED };
#else
        :: atomic { poll[n] & ASKED -> poll[n] = poll[n] & ~ASKED | HELD };
#endif
            touch_roots_of(n); actions[n]++; unfinished--; poll[n] = poll[n] & ~HELD
        :: !(poll[n] & ASKED)
        fi
    :: else
    fi
}

inline handshake() {
    for (n : 0 .. THREADS - 1) { actions[n] = 0; unfinished++; poll[n] = poll[n] | ASKED };
    do
    :: progress_event = false;
        for (n : 0 .. THREADS - 1) { act_if_blocked(n) };
        if
        :: unfinished == 0 -> break
        :: else -> progress_event
        fi
    od;
    assert(actions[0] == 1 && actions[1] == 1)
}

active proctype requester() {
    byte n;
end:
    do
    :: true -> stop_the_world()
    :: true -> handshake()
    od
}
