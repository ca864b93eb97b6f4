#include "tests/support/threads.h"

#include "support/check.h"
#include "support/memory.h"
#include "support/mutator.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    pthread_t thread;
    void (*body)(unsigned index);
    unsigned index;
} Launch;

static void *run_mutator(void *argument) {
    const Launch *launch = argument;
    host_attach();
    launch->body(launch->index);
    host_detach();
    return NULL;
}

void host_run_threads(unsigned count, void (*body)(unsigned index)) {
    BLOCKED_SCOPE(current_mutator);
    Launch *launches = NEW_ARRAY(Launch, count);
    for (unsigned i = 0; i < count; i++) {
        launches[i] = (Launch){.body = body, .index = i};
        CHECK(!pthread_create(&launches[i].thread, NULL, run_mutator, &launches[i]), "no thread %u", i);
    }
    for (unsigned i = 0; i < count; i++) pthread_join(launches[i].thread, NULL);
    free(launches);
}

typedef enum { NOT_BEGUN, READER_IS_READY, PUBLISHED, READ } Stage;
static AtomicU32 stage; // With no ordering, on purpose.
static void (*publisher)(void), (*reader)(void);

static void await_stage(Stage awaited) {
    while (u32_load(&stage) != awaited) usleep(100);
}

// Attaching and detaching take locks, so neither thread does it while the other has its turn.
static void take_turn(unsigned index) {
    if (index == 0) {
        await_stage(READER_IS_READY);
        publisher();
        u32_store(&stage, PUBLISHED);
        await_stage(READ);
    } else {
        u32_store(&stage, READER_IS_READY);
        await_stage(PUBLISHED);
        reader();
        u32_store(&stage, READ);
    }
}

void publish_then_read(void (*publish)(void), void (*read)(void)) {
    publisher = publish;
    reader = read;
    u32_store(&stage, NOT_BEGUN);
    host_run_threads(2, take_turn);
}
