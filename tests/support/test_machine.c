#include "support/machine.h"
#include "tests/support/scratch.h"

#include <sys/stat.h>

TestSuite(machine, .init = scratch_enter, .fini = scratch_leave);

static void assert_limits(unsigned processor_count, size_t memory_bytes) {
    Machine machine = machine_within_cgroups((Machine){16, 64 * GB}, "membership", "mounts");
    cr_assert_eq(machine.processor_count, processor_count);
    cr_assert_eq(machine.memory_bytes, memory_bytes);
}

Test(machine, without_control_groups_is_the_hardware) { assert_limits(16, 64 * GB); }

Test(machine, takes_the_tightest_limit_of_a_version_2_group_and_its_ancestors) {
    write_file("membership", "0::/pod/a:b\n");
    write_file("mounts", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                         "30 20 0:26 / odd\\040place rw,nosuid shared:4 master:1 - cgroup2 none rw,nsdelegate\n");
    mkdir("odd place", 0700);
    mkdir("odd place/pod", 0700);
    mkdir("odd place/pod/a:b", 0700);
    write_file("odd place/pod/a:b/memory.max", "max\n");
    write_file("odd place/pod/a:b/cpu.max", "250000 100000\n");
    write_file("odd place/pod/memory.max", "536870912\n");
    write_file("odd place/pod/cpu.max", "max 100000\n");
    write_file("memory.max", "4096\n"); // Above the mount, so no group's.
    assert_limits(3, 512 * MB);
}

Test(machine, finds_version_1_groups_wherever_they_are_mounted) {
    write_file("membership", "5:memory:/docker/1f\n4:cpu,cpuacct:/docker/1f\n3:cpuset:/\nnonsense\n0::/\n");
    write_file("mounts", "31 20 0:27 /docker/1f m rw - cgroup cgroup rw,memory\n"
                         "32 20 0:28 /docker/1f cpuacct,cpu rw - cgroup cgroup rw,cpuacct,cpu\n"
                         "33 20 0:29 / sets rw - cgroup cgroup rw,cpuset\n"
                         " - cgroup \n");
    mkdir("m", 0700);
    mkdir("cpuacct,cpu", 0700);
    write_file("m/memory.limit_in_bytes", "1073741824\n");
    write_file("cpuacct,cpu/cpu.cfs_quota_us", "50000\n");
    write_file("cpuacct,cpu/cpu.cfs_period_us", "100000\n");
    assert_limits(1, GB);
    write_file("m/memory.limit_in_bytes", "9223372036854771712\n");
    write_file("cpuacct,cpu/cpu.cfs_quota_us", "-1\n");
    assert_limits(16, 64 * GB);
    write_file("m/memory.stat", "cache 4096\nhierarchical_memory_limit 2147483648\nhierarchical_memsw_limit 1\n");
    assert_limits(16, 2 * GB);
}

Test(machine, finds_a_group_below_the_one_that_is_mounted) {
    write_file("membership", "0::/docker/1f/service\n");
    write_file("mounts", "30 20 0:26 /docker/1f own rw - cgroup2 cgroup rw\n"
                         "31 20 0:26 /docker/1 other rw - cgroup2 cgroup rw\n");
    mkdir("own", 0700);
    mkdir("own/service", 0700);
    mkdir("other", 0700);
    write_file("own/cpu.max", "400000 100000\n");
    write_file("own/service/memory.max", "1073741824\n");
    write_file("other/memory.max", "4096\n");
    assert_limits(4, GB);
}

Test(machine, obeys_a_group_that_is_mounted_from_above_its_namespace) {
    write_file("membership", "0::/\n");
    write_file("mounts", "30 20 0:26 /../.. above rw - cgroup2 cgroup rw\n");
    mkdir("above", 0700);
    write_file("above/memory.max", "1073741824\n");
    assert_limits(16, GB);
}
