#include "support/machine.h"

#include "support/atomic.h"
#include "support/text.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

Machine machine_hardware(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    return (Machine){(unsigned)MAX(count, 1), (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
}

static size_t limit_of(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX : limit.rlim_cur;
}

size_t machine_address_space_bytes(void) { return MIN(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA)); }

// Since Linux 6.17 a process has a table of its own for threads that sleep on a futex, sized by its processors, and a
// wake-up searches a whole bucket. An older kernel refuses this, and has one large table for all.
void machine_expect_threads(size_t count) {
    enum { FUTEX_HASH = 78, SET_SLOTS = 1, GROWTH_FACTOR = 4 };
    static AtomicWord slot_count = {1024};
    size_t seen = word_load(&slot_count);
    if (count > seen && word_try_cas_acq_rel(&slot_count, seen, seen * GROWTH_FACTOR))
        prctl(FUTEX_HASH, (unsigned long)SET_SLOTS, seen * GROWTH_FACTOR, 0UL, 0UL);
}

// The first two numbers of a file. A missing one, or "max", is zero.
typedef struct {
    int64_t first, second;
} Numbers;

static Numbers read_numbers(const char *folder, const char *name) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/%s", folder, name);
    Numbers numbers = {0};
    FILE *file = fopen(path.chars, "re");
    if (!file) return numbers;
    char line[64];
    if (fgets(line, sizeof line, file)) {
        char *rest = NULL;
        numbers.first = strtoll(line, &rest, 10);
        numbers.second = strtoll(rest, NULL, 10);
    }
    (void)fclose(file);
    return numbers;
}

static void limit_memory(Machine *machine, int64_t bytes) {
    if (bytes > 0) machine->memory_bytes = MIN(machine->memory_bytes, (size_t)bytes);
}

static void limit_processors(Machine *machine, int64_t quota, int64_t period) {
    if (quota > 0 && period > 0) machine->processor_count = MIN(machine->processor_count, (quota - 1) / period + 1);
}

static void apply_group(Machine *machine, const char *controllers, const char *folder) {
    if (!*controllers) {
        Numbers processors = read_numbers(folder, "cpu.max");
        limit_processors(machine, processors.first, processors.second);
        limit_memory(machine, read_numbers(folder, "memory.max").first);
    } else if (strstr(controllers, "memory")) {
        limit_memory(machine, read_numbers(folder, "memory.limit_in_bytes").first);
    } else if (strstr(controllers, "cpu")) {
        limit_processors(machine, read_numbers(folder, "cpu.cfs_quota_us").first,
                         read_numbers(folder, "cpu.cfs_period_us").first);
    }
}

// A line is "id:controllers:path". Going up to the root also finds the group that a container has mounted there.
static void apply_hierarchy(Machine *machine, char *line, const char *root) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    char *path = strsep(&line, "\n");
    if (!path) return;
    for (char *cut = path + strlen(path); cut; cut = strrchr(path, '/')) {
        *cut = '\0';
        SCOPED_TEXT(folder);
        text_printf(&folder, "%s/%s%s", root, controllers, path);
        apply_group(machine, controllers, folder.chars);
    }
}

Machine machine_within_cgroups(Machine hardware, const char *membership, const char *root) {
    FILE *file = fopen(membership, "re");
    if (!file) return hardware;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) apply_hierarchy(&hardware, line, root);
    (void)fclose(file);
    return hardware;
}
