#include "gc/mark/closing.h"

#include "logging/log.h"

static AtomicByte has_begun;

void closing_begin(void) {
    LOG_INFO(TAGS_GC_ERGO, "Marking closes: threads that revive more objects wait for Final Mark");
    byte_store(&has_begun, true);
}

bool closing_has_begun(void) { return byte_load(&has_begun); }

// No pause can come between the two steps: the caller is running, or is acting for the thread in a handshake.
void closing_detain(Mutator *mutator) {
    if (mutator && closing_has_begun()) mutator_detain(mutator);
}

void closing_end(void) {
    if (closing_has_begun()) mutators_end_detention();
    byte_store(&has_begun, false);
}
