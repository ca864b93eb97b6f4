#include "gc/heap/obstacles.h"

#include "logging/log.h"
#include "support/clock.h"

#include <time.h>

static AtomicByte are_unwanted;

static AtomicU32 *count_of(Mutator *mutator) { return &CONTAINER_OF(mutator, GcThread, mutator)->obstacle_count; }

void obstacle_begin(void) { u32_store(count_of(current_mutator), u32_load(count_of(current_mutator)) + 1); }

// No pause can come between the test and the detention, since the thread is running.
void obstacle_end(void) {
    uint32_t count = u32_load(count_of(current_mutator));
    // Native code may release what another thread has pinned.
    u32_store(count_of(current_mutator), count - (count > 0));
    if (count == 1 && byte_load(&are_unwanted)) mutator_detain(current_mutator);
}

static void note_any(Mutator *mutator, void *is_any) { *(bool *)is_any |= u32_load(count_of(mutator)) > 0; }

static bool is_any_left(void) {
    bool is_any = false;
    mutators_each(note_any, &is_any);
    return is_any;
}

static void detain_if_without(Mutator *mutator, void *unused) {
    if (!u32_load(count_of(mutator))) mutator_detain(mutator);
}

void obstacles_await_none(void) {
    byte_store(&are_unwanted, true);
    handshake_all(detain_if_without, NULL);
    int64_t start_ns = clock_now_ns();
    while (is_any_left() && clock_now_ns() < start_ns + NS_PER_SECOND)
        nanosleep(&(struct timespec){0, NS_PER_MS / 4}, NULL);
    LOG_INFO(TAGS_GC, "Threads were held for %.3fms, waiting for pinned arrays",
             (double)(clock_now_ns() - start_ns) / NS_PER_MS);
}

void obstacles_allow(void) {
    if (byte_load(&are_unwanted)) mutators_end_detention();
    byte_store(&are_unwanted, false);
}
