// What this process may use of the machine, within the limits of its container.
#pragma once

#include "support/base.h"

typedef struct {
    unsigned processor_count;
    size_t memory_bytes;
} Machine;

Machine machine_hardware(void);
// Lowers each figure to the limits of the process's control groups (version 1 or 2) and of their ancestors.
// `membership` and `root` are "/proc/self/cgroup" and "/sys/fs/cgroup", except in tests.
Machine machine_within_cgroups(Machine hardware, const char *membership, const char *root);
// The limit that `ulimit -v` or `ulimit -d` sets; SIZE_MAX if there is none.
size_t machine_address_space_bytes(void);
// Keeps waking a thread as cheap as it is with few. Now and then it waits for the kernel for milliseconds.
void machine_expect_threads(size_t count);
