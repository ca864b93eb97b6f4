// What this process may use of the machine, within the limits of its container.
#pragma once

#include "support/base.h"

typedef struct {
    unsigned processor_count;
    size_t memory_bytes;
} Machine;

Machine machine_hardware(void);
// The same within the limits of the process's control groups. The count may change while the process runs; asking for
// it alone is cheap.
Machine machine_in_container(void);
unsigned machine_processors_in_container(void);
// Lowers each figure to the limits of some control groups (version 1 or 2) and of their ancestors. The two files are
// laid out as /proc/self/cgroup and /proc/self/mountinfo.
Machine machine_within_cgroups(Machine hardware, const char *membership, const char *mounts);
// The limit that `ulimit -v` or `ulimit -d` sets; SIZE_MAX if there is none.
size_t machine_address_space_bytes(void);
// Keeps waking a thread as cheap as it is with few. Now and then it waits for the kernel for milliseconds.
void machine_expect_threads(size_t count);
