/*
 * The remembered set under young cycles: gc/access.h, gc/cycle.c and gc/evacuate/ (hazards 48 and 49).
 *
 * A thread keeps storing new objects into one slot of a holder, which starts young and is promoted where it stands at
 * any cycle. A store, its test of the holder and its remembering are three steps, with no poll between them. The test
 * may come first, since the processor lets a load overtake a store. No cycle may free the object that the slot names.
 *
 * Broken variants: NO_BARRIER, NO_RENDEZVOUS, PROMOTED_NOT_SCANNED, SURVIVOR_NOT_HANDED_ON
 */
#define CYCLES 3

bool holder_is_old, slot_is_set, is_at_poll = true;
byte cycle_count; /* Of Init Marks. */
byte born_in;     /* What that was when the slot's object was made. A cycle traces only the older ones. */
bool remembered, remembered_before;

active proctype thread() {
    bool saw_old;
end:
    do
    :: atomic { is_at_poll = false };
       if
       :: saw_old = holder_is_old; atomic { slot_is_set = true; born_in = cycle_count }
       :: atomic { slot_is_set = true; born_in = cycle_count }; saw_old = holder_is_old
       fi;
#ifndef NO_BARRIER
       if
       :: saw_old -> remembered = true
       :: else
       fi;
#endif
       is_at_poll = true
    od
}

active proctype collector() {
    bool is_marked, promotes, names_young;
    do
    :: cycle_count < CYCLES ->
        atomic { is_at_poll -> cycle_count++; remembered_before = remembered; remembered = false }; /* Init Mark */
        is_marked = !holder_is_old || remembered_before;
        atomic { is_at_poll -> assert(!slot_is_set || born_in == cycle_count || is_marked) }; /* Final Mark */

        if
        :: !holder_is_old -> promotes = true; holder_is_old = true
        :: promotes = false
        fi;
#ifndef NO_RENDEZVOUS
        is_at_poll;
#endif

        /* Updating. The survivor stays young. */
        names_young = slot_is_set;
        if
#ifndef PROMOTED_NOT_SCANNED
        :: promotes && names_young -> remembered = true
#endif
#ifndef SURVIVOR_NOT_HANDED_ON
        :: remembered_before && names_young -> remembered = true
#endif
        :: else
        fi
    :: else -> break
    od
}
