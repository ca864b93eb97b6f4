/*
 * How marking ends: gc/cycle.c, snapshot.c and closing.c (hazard 2).
 *
 * Threads revive weakly held objects for ever, and end and are replaced. Each revival is more than a pause may trace.
 * Marking must end with nothing left untraced, and after no more Final Marks than two, one for each thread, and one.
 *
 * Broken variants: NO_CLOSING, NEW_THREADS_RUN, NO_FLUSH_IN_PAUSE
 */
#define THREADS 2
#define FINAL_MARKS_BEFORE_CLOSING 2

bool is_marking = true, is_closing, pool_has_work;
bool has_logged[THREADS], is_detained[THREADS];

inline flush(i) {
    if
    :: has_logged[i] -> has_logged[i] = false; pool_has_work = true; is_detained[i] = is_closing
    :: else
    fi
}

/* A pause or a handshake finds a thread between two of these steps. */
active [THREADS] proctype thread() {
end:
    do
    :: atomic { is_marking && !is_detained[_pid] -> has_logged[_pid] = true }
    :: atomic { is_marking && !is_detained[_pid] -> flush(_pid) } /* Its buffer is full. */
    :: atomic { /* It ends, and a new thread takes its place. */
        is_marking && !is_detained[_pid] -> flush(_pid);
#ifdef NEW_THREADS_RUN
        is_detained[_pid] = false
#else
        is_detained[_pid] = is_closing
#endif
       }
    od
}

active proctype collector() {
    byte failures;
    do
    :: is_marking ->
        assert(failures <= FINAL_MARKS_BEFORE_CLOSING + THREADS);
#ifndef NO_CLOSING
        is_closing = (failures >= FINAL_MARKS_BEFORE_CLOSING);
#endif
        atomic { flush(0) };
        atomic { flush(1) };
        pool_has_work = false; /* Tracing. */
        atomic { /* Final Mark */
#ifndef NO_FLUSH_IN_PAUSE
            flush(0); flush(1);
#endif
            if
            :: pool_has_work -> failures++
            :: else -> assert(!has_logged[0] && !has_logged[1]); is_marking = false
            fi
        }
    :: else -> break
    od
}
