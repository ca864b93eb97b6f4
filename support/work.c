#include "support/work.h"

#include "support/check.h"

// Of the thread that has stopped the world.
static size_t pause_work, pause_limit;

void work_begin_pause(size_t thread_count) {
    pause_work = 0;
    pause_limit = MAX_PAUSE_WORK + thread_count * MAX_PAUSE_WORK_PER_THREAD;
}

void work_lift_pause_limit(void) {
    ASSERT(world_is_stopped_by_me(), "there is no pause");
    pause_limit = SIZE_MAX;
}

void work_count_and_check(size_t units) {
    Mutator *self = current_mutator;
    if (world_is_stopped_by_me()) {
        pause_work += units;
        CHECK(pause_work <= pause_limit, "a pause has done %zu units of work, and may do %zu", pause_work, pause_limit);
    } else if (self && u32_load(&self->state) == MUTATOR_RUNNING) {
        self->work_since_poll += units;
        CHECK(self->work_since_poll <= MAX_WORK_BETWEEN_POLLS, "a thread has done %zu units of work without a poll",
              self->work_since_poll);
    }
}
