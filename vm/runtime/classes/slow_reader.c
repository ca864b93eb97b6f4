#include "vm/runtime/classes/slow_reader.h"

#include "gc/observe/stepping.h"
#include "support/clock.h"

#include <unistd.h>

static AtomicPointer place;
static AtomicByte is_awaited;

// Without blocking, which would count as a poll.
static void dawdle(void) { usleep(1000); }

void slow_reader_linger(const Cld *dead, int64_t duration_ns, Text *name) {
    byte_store(&is_awaited, false);
    pointer_store(&place, (void *)dead);
    gc_release_towards(HOLD_BEFORE_PURGE); // Its lock publishes both.
    while (!byte_load(&is_awaited)) dawdle();
    for (int64_t start_ns = clock_now_ns(); clock_now_ns() - start_ns < duration_ns;) dawdle();
    text_printf(name, "%s", dead->name->text);
    pointer_store_release(&place, NULL);
    gc_await_hold();
}

void slow_reader_hurry(void) { byte_store(&is_awaited, true); }
const Cld *slow_reader_place(void) { return pointer_load_acquire(&place); }
