#include "support/machine.h"

#include "support/atomic.h"
#include "support/clock.h"
#include "support/parse.h"
#include "support/text.h"
#include "support/vector.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static unsigned allowed_processor_count(void) {
    cpu_set_t allowed[8]; // One set holds 1,024, and the kernel refuses fewer than it may have.
    bool is_known = sched_getaffinity(0, sizeof allowed, allowed) == 0;
    long count = is_known ? CPU_COUNT_S(sizeof allowed, allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)MAX(count, 1);
}

Machine machine_hardware(void) {
    return (Machine){allowed_processor_count(), (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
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

// The folders of the process's control groups, and of those of their ancestors that are mounted. Version 1 has a tree
// of groups for each controller, and version 2 one for all. Their files have different names.
typedef VECTOR(char *) Folders;
typedef struct {
    Folders memory, cpu;
} Groups;

// All of a file, which is empty if it cannot be read.
static void read_whole(const char *path, Text *contents) {
    text_append(contents, "", 0);
    FILE *file = fopen(path, "re");
    if (!file) return;
    char block[1024];
    for (size_t count; (count = fread(block, 1, sizeof block, file));) text_append(contents, block, count);
    (void)fclose(file);
}

static bool list_has(const char *list, const char *word) {
    for (const char *item = list; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL) {
        const char *rest = after_prefix(item, word);
        if (rest && (!*rest || *rest == ',')) return true;
    }
    return false;
}

// The kernel writes a space in a path as \040.
static void unescape(char *path) {
    for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
        *at = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
}

// A mount shows the part of a tree that lies under one group, its `root`: in a container, often the container's own.
static void add_folders(Folders *folders, const char *group, const char *root, const char *mount_point) {
    const char *below = strcmp(root, "/") == 0 ? group : after_prefix(group, root);
    if (!below && after_prefix(root, "/..")) below = ""; // An ancestor of all that this namespace can name.
    if (!below || (*below && *below != '/')) return;
    SCOPED_TEXT(folder);
    text_printf(&folder, "%s%s", mount_point, strcmp(below, "/") == 0 ? "" : below);
    for (char *cut = folder.chars + folder.length; cut; cut = strrchr(folder.chars + strlen(mount_point), '/')) {
        *cut = '\0';
        VECTOR_PUSH(folders, memory_copy_string(folder.chars));
    }
}

// A line of `membership` is "id:controllers:group". That of version 2 names no controller.
static void add_mount(Groups *groups, const char *membership, const char *root, const char *mount_point,
                      const char *mounted_controllers) {
    SCOPED_TEXT(lines);
    text_printf(&lines, "%s", membership);
    for (char *rest = lines.chars, *group; (group = strsep(&rest, "\n"));) {
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group) continue;
        bool is_version_2 = !*controllers && !mounted_controllers;
        if (is_version_2 || (list_has(controllers, "memory") && list_has(mounted_controllers, "memory")))
            add_folders(&groups->memory, group, root, mount_point);
        if (is_version_2 || (list_has(controllers, "cpu") && list_has(mounted_controllers, "cpu")))
            add_folders(&groups->cpu, group, root, mount_point);
    }
}

// A line of mounts is "id parent device root mount-point options... - type source options".
static Groups find_groups(const char *membership_path, const char *mounts_path) {
    SCOPED_TEXT(membership);
    SCOPED_TEXT(mounts);
    read_whole(membership_path, &membership);
    read_whole(mounts_path, &mounts);
    Groups groups = {0};
    for (char *rest = mounts.chars, *line; (line = strsep(&rest, "\n"));) {
        bool is_version_2 = strstr(line, " - cgroup2 ");
        if (!is_version_2 && !strstr(line, " - cgroup ")) continue;
        const char *controllers = is_version_2 ? NULL : strrchr(line, ' ') + 1;
        for (int skipped = 0; skipped < 3; skipped++) strsep(&line, " ");
        char *root = strsep(&line, " "), *mount_point = strsep(&line, " ");
        if (!mount_point) continue;
        unescape(root);
        unescape(mount_point);
        add_mount(&groups, membership.chars, root, mount_point, controllers);
    }
    return groups;
}

static void free_folders(Folders *folders) {
    while (folders->count) free(VECTOR_POP(folders));
    VECTOR_FREE(folders);
}

// The number that follows the first `label` in a file. Zero if there is none, or if it is "max".
static int64_t read_number(const char *folder, const char *name, const char *label) {
    SCOPED_TEXT(path);
    SCOPED_TEXT(contents);
    text_printf(&path, "%s/%s", folder, name);
    read_whole(path.chars, &contents);
    const char *found = strstr(contents.chars, label);
    return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

static size_t lower_to(size_t figure, int64_t limit) { return limit > 0 ? MIN(figure, (size_t)limit) : figure; }

// Version 1 also tells the limit of ancestors that are not mounted.
static size_t memory_within(size_t bytes, const Folders *folders) {
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        int64_t limit_of_version_1 = read_number(folder, "memory.limit_in_bytes", "");
        bytes = lower_to(bytes, limit_of_version_1 ? limit_of_version_1 : read_number(folder, "memory.max", ""));
        if (limit_of_version_1)
            bytes = lower_to(bytes, read_number(folder, "memory.stat", "hierarchical_memory_limit "));
    }
    return bytes;
}

// A group may run for so long in each period. Part of a processor counts as one.
static unsigned processors_within(unsigned count, const Folders *folders) {
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        int64_t quota = read_number(folder, "cpu.max", "");
        bool is_version_2 = quota;
        if (!is_version_2) quota = read_number(folder, "cpu.cfs_quota_us", "");
        if (quota <= 0) continue;
        int64_t period =
            is_version_2 ? read_number(folder, "cpu.max", " ") : read_number(folder, "cpu.cfs_period_us", "");
        if (period > 0) count = (unsigned)lower_to(count, (quota - 1) / period + 1);
    }
    return count;
}

Machine machine_within_cgroups(Machine hardware, const char *membership, const char *mounts) {
    Groups groups = find_groups(membership, mounts);
    Machine machine = {processors_within(hardware.processor_count, &groups.cpu),
                       memory_within(hardware.memory_bytes, &groups.memory)};
    free_folders(&groups.cpu);
    free_folders(&groups.memory);
    return machine;
}

static Groups own_groups;
static pthread_once_t own_groups_found = PTHREAD_ONCE_INIT;
static void find_own_groups(void) { own_groups = find_groups("/proc/self/cgroup", "/proc/self/mountinfo"); }

// Programs ask in loops, so the files are read only now and then. Threads that race just read them twice.
unsigned machine_processors_in_container(void) {
    enum { FRESH_MS = 20 };
    static AtomicU32 limit;
    static AtomicWord stale_at_ns;
    if (clock_now_ns() >= (int64_t)word_load_acquire(&stale_at_ns)) {
        pthread_once(&own_groups_found, find_own_groups);
        u32_store(&limit, processors_within(UINT_MAX, &own_groups.cpu));
        word_store_release(&stale_at_ns, (uintptr_t)(clock_now_ns() + FRESH_MS * NS_PER_MS)); // Publishes the limit.
    }
    unsigned allowed_count = allowed_processor_count(), limit_count = u32_load(&limit);
    return MIN(allowed_count, limit_count);
}

Machine machine_in_container(void) {
    pthread_once(&own_groups_found, find_own_groups);
    return (Machine){machine_processors_in_container(),
                     memory_within(machine_hardware().memory_bytes, &own_groups.memory)};
}
