#include "support/machine.h"
#include "tests/support/scratch.h"

#include <sys/stat.h>

TestSuite(machine, .init = scratch_enter, .fini = scratch_leave);

static void assert_limits(unsigned processor_count, size_t memory_bytes) {
    Machine machine = machine_within_cgroups((Machine){16, 64 * GB}, "membership", ".");
    cr_assert_eq(machine.processor_count, processor_count);
    cr_assert_eq(machine.memory_bytes, memory_bytes);
}

Test(machine, without_control_groups_is_the_hardware) { assert_limits(16, 64 * GB); }

Test(machine, takes_the_tightest_limit_of_a_version_2_group_and_its_ancestors) {
    write_file("membership", "0::/pod/container\n");
    mkdir("pod", 0700);
    mkdir("pod/container", 0700);
    write_file("pod/container/memory.max", "max\n");
    write_file("pod/container/cpu.max", "250000 100000\n");
    write_file("pod/memory.max", "536870912\n");
    write_file("pod/cpu.max", "max 100000\n");
    assert_limits(3, 512 * MB);
}

Test(machine, finds_a_version_1_group_that_is_mounted_at_the_root) {
    write_file("membership", "5:memory:/docker/1f\n4:cpu,cpuacct:/docker/1f\nnonsense\n");
    mkdir("memory", 0700);
    mkdir("cpu,cpuacct", 0700);
    write_file("memory/memory.limit_in_bytes", "1073741824\n");
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    write_file("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_limits(1, GB);
    write_file("memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_limits(16, 64 * GB);
}
