// Preloaded into the checked build, this fails each chain of C calls that asks it, the first time that it does.
// The file that SABOTAGED names lists the chains that have had their turn, in this run or an earlier one.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

enum { CHAIN_LENGTH = 8, TABLE_SIZE = 1 << 20 };

typedef struct Frame {
    const struct Frame *caller;
    char *return_address;
} Frame;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uint64_t failed_chains[TABLE_SIZE];
static int list = -1;
static struct dl_find_object vm;

static bool is_new(uint64_t chain) {
    size_t index = chain % TABLE_SIZE;
    while (failed_chains[index] && failed_chains[index] != chain) index = (index + 1) % TABLE_SIZE;
    bool was_absent = !failed_chains[index];
    failed_chains[index] = chain;
    return was_absent;
}

// Only the VM's frames are sure to be linked. Their offsets are the same in every run.
static uint64_t hash_chain(const Frame *frame) {
    uint64_t hash = 1;
    for (int i = 0; i < CHAIN_LENGTH; i++, frame = frame->caller) {
        char *start = vm.dlfo_map_start, *end = vm.dlfo_map_end;
        if (frame->return_address < start || frame->return_address >= end) break;
        hash = (hash + (uint64_t)(frame->return_address - start)) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static void start(void *vm_address) {
    list = open(getenv("SABOTAGED") ?: "", O_RDWR | O_APPEND | O_CLOEXEC);
    if (list < 0 || _dl_find_object(vm_address, &vm)) abort();
    for (uint64_t chain; read(list, &chain, sizeof chain) > 0;) is_new(chain);
}

bool saboteur_strikes(void) {
    pthread_mutex_lock(&mutex);
    if (list < 0) start(__builtin_return_address(0));
    uint64_t chain = hash_chain(__builtin_frame_address(0));
    bool strikes = is_new(chain);
    if (strikes && write(list, &chain, sizeof chain) < 0) abort();
    pthread_mutex_unlock(&mutex);
    return strikes;
}
