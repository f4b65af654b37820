/* The files are laid out as the kernel's cgroup-v2 and sched-bwc pages describe them. */
#include "base/quota.h"

#include <math.h>

#include "base/memory.h"
#include "support/command.h"

static const struct {
    const char *groups, *files; /* the second is a script, run in /sys/fs/cgroup */
    double processors;
} MACHINES[] = {
    {"0::/", "echo 200000 100000 >cpu.max", 2},
    {"0::/", "echo 250000 100000 >cpu.max", 3},
    {"0::/", "echo 1000 100000 >cpu.max", 1},
    {"0::/", "echo max 100000 >cpu.max", INFINITY},
    {"0::/", ": >cpu.max", INFINITY},
    {"0::/a/b", "mkdir -p a/b; echo max 100000 >a/b/cpu.max; echo 150000 50000 >a/cpu.max", 3},
    {"0::/a/b", "mkdir -p a/b; echo 100000 100000 >a/b/cpu.max; echo 400000 100000 >a/cpu.max", 1},
    {"0::/a", "mkdir a b; echo 100000 100000 >b/cpu.max", INFINITY},
    {"5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/",
     "mkdir cpu; echo 400000 >cpu/cpu.cfs_quota_us; echo 100000 >cpu/cpu.cfs_period_us", 4},
    {"4:cpu:/", "mkdir cpu; echo -1 >cpu/cpu.cfs_quota_us; echo 100000 >cpu/cpu.cfs_period_us",
     INFINITY},
    {"", "true", INFINITY},
};

TEST_EACH(the_tightest_quota_above_the_process_counts, LENGTH(MACHINES)) {
    command_output("mkdir -p proc/self sys/fs/cgroup && echo '%s' >proc/self/cgroup && "
                   "cd sys/fs/cgroup && { %s; }",
                   MACHINES[_i].groups, MACHINES[_i].files);
    ck_assert_double_eq(quota_processors(command_path(".")), MACHINES[_i].processors);
}

TEST(a_system_without_control_groups_has_no_quota) {
    ck_assert_double_eq(quota_processors("missing"), INFINITY);
}
