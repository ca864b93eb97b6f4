#include "vm/tools/counters.h"

#include "classloading/cld_graph.h"
#include "codecache/code_cache.h"
#include "gc/gc.h"
#include "support/clock.h"
#include "support/descriptors.h"
#include "support/parse.h"
#include "support/service_thread.h"
#include "vm/compiler/compiler.h"
#include "vm/jdk/management/counter_files.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/threads/threads.h"
#include "vm/tools/attaching.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLE_PERIOD_MS = 100, LONGEST_TEXT_BYTES = 1024, PAGE_BYTES = 4096 };
enum { UNITS_NONE = 1, UNITS_BYTES, UNITS_TICKS, UNITS_EVENTS, UNITS_TEXT, UNITS_HERTZ, VARIABLE = 3 };

typedef struct {
    uint8_t magic[4], is_little_endian, major_version, minor_version, is_ready;
    uint32_t used_bytes, overflow_bytes;
    uint64_t changed_at;
    uint32_t first_entry, entry_count;
} Head;

// Its name follows, and then its value.
typedef struct {
    uint32_t size_bytes, name_offset, vector_length;
    uint8_t type, is_supported, units, variability;
    uint32_t value_offset;
} Entry;

// The first pass lays the file out. Later ones go through the same counters in the same order, and store.
typedef struct {
    Text *draft;
    char *next_entry;
} Pass;

static char file_path[PATH_MAX]; // Written before `has_file`.
static AtomicByte has_file;

static void add_entry(Text *draft, const char *name, int units, const void *value, size_t value_bytes) {
    static const char ZEROES[8];
    size_t name_end = sizeof(Entry) + strlen(name) + 1, value_offset = align_up(name_end, 8);
    Entry entry = {value_offset + align_up(value_bytes, 8),
                   sizeof entry,
                   units == UNITS_TEXT ? value_bytes : 0,
                   units == UNITS_TEXT ? 'B' : 'J',
                   true,
                   units,
                   VARIABLE,
                   value_offset};
    text_append(draft, (char *)&entry, sizeof entry);
    text_append(draft, name, strlen(name) + 1);
    text_append(draft, ZEROES, value_offset - name_end);
    text_append(draft, value, value_bytes);
    text_append(draft, ZEROES, align_up(value_bytes, 8) - value_bytes);
    ((Head *)draft->chars)->entry_count++;
}

static void put(Pass *pass, const char *name, int units, uint64_t value) {
    if (pass->draft) return add_entry(pass->draft, name, units, &value, sizeof value);
    const Entry *entry = (Entry *)pass->next_entry;
    word_store((AtomicWord *)(pass->next_entry + entry->value_offset), value);
    pass->next_entry += entry->size_bytes;
}

// jstat's young collections are the young cycles, its full ones the compactions, and its concurrent ones the rest.
static void put_collector(Pass *pass) {
    GcUsage heap = gc_usage();
    put(pass, "sun.gc.generation.0.space.0.capacity", UNITS_BYTES,
        heap.committed_bytes - (heap.used_bytes - heap.young_bytes));
    put(pass, "sun.gc.generation.0.space.0.used", UNITS_BYTES, heap.young_bytes);
    put(pass, "sun.gc.generation.1.space.0.capacity", UNITS_BYTES, heap.committed_bytes);
    put(pass, "sun.gc.generation.1.space.0.used", UNITS_BYTES, heap.used_bytes - heap.young_bytes);
    put(pass, "sun.gc.collector.0.invocations", UNITS_EVENTS, heap.young_count);
    put(pass, "sun.gc.collector.0.time", UNITS_TICKS, heap.young_pause_ns);
    put(pass, "sun.gc.collector.1.invocations", UNITS_EVENTS, heap.full_count);
    put(pass, "sun.gc.collector.1.time", UNITS_TICKS, heap.full_pause_ns);
    put(pass, "sun.gc.collector.2.invocations", UNITS_EVENTS,
        heap.cycle_count - MIN(heap.cycle_count, heap.young_count + heap.full_count));
    put(pass, "sun.gc.collector.2.time", UNITS_TICKS,
        MAX(heap.pause_total_ns - heap.young_pause_ns - heap.full_pause_ns, 0));
}

static void put_classes(Pass *pass) {
    ClassStatistics classes = class_statistics();
    put(pass, "sun.gc.metaspace.capacity", UNITS_BYTES, classes.metadata_reserved_bytes);
    put(pass, "sun.gc.metaspace.used", UNITS_BYTES, classes.metadata_used_bytes);
    put(pass, "java.cls.loadedClasses", UNITS_EVENTS, classes.classes_loaded);
    put(pass, "java.cls.unloadedClasses", UNITS_EVENTS, classes.classes_unloaded);
    put(pass, "sun.cls.loadedBytes", UNITS_BYTES, classes.metadata_reserved_bytes + classes.metadata_freed_bytes);
    put(pass, "sun.cls.unloadedBytes", UNITS_BYTES, classes.metadata_freed_bytes);
}

static void put_changing(Pass *pass) {
    put(pass, "sun.os.hrt.ticks", UNITS_TICKS, clock_uptime_ns());
    put_collector(pass);
    put_classes(pass);
    ThreadCounts threads = threads_counts();
    put(pass, "java.threads.started", UNITS_EVENTS, threads.started);
    put(pass, "java.threads.live", UNITS_NONE, threads.live);
    put(pass, "java.threads.livePeak", UNITS_NONE, threads.peak);
    put(pass, "java.threads.daemon", UNITS_NONE, threads.daemons);
    put(pass, "sun.ci.totalCompiles", UNITS_EVENTS, code_cache_usage().nmethods_installed);
    put(pass, "java.ci.totalTime", UNITS_TICKS, compiler_total_time_ns());
}

static void put_text(Text *draft, const char *name, const char *value) {
    SCOPED_TEXT(cut);
    text_printf(&cut, "%.*s", LONGEST_TEXT_BYTES, value ?: "");
    add_entry(draft, name, UNITS_TEXT, cut.chars, cut.length + 1);
}

static void put_constant(Pass *pass) {
    static const char *const PROPERTIES[] = {"java.home",
                                             "java.class.path",
                                             "java.vm.name",
                                             "java.vm.version",
                                             "java.vm.vendor",
                                             "java.vm.info",
                                             "java.vm.specification.version"};
    put(pass, "sun.os.hrt.frequency", UNITS_HERTZ, NS_PER_SECOND);
    put(pass, "sun.rt.createVmBeginTime", UNITS_NONE, (clock_wall_ns() - clock_uptime_ns()) / NS_PER_MS);
    put(pass, "java.cls.sharedLoadedClasses", UNITS_EVENTS, 0);
    put(pass, "java.cls.sharedUnloadedClasses", UNITS_EVENTS, 0);
    put(pass, "sun.cls.sharedLoadedBytes", UNITS_BYTES, 0);
    put(pass, "sun.cls.sharedUnloadedBytes", UNITS_BYTES, 0);
    SCOPED_TEXT(arguments);
    for (size_t i = 0; i < options.vm_arguments.count; i++)
        text_printf(&arguments, "%s%s", i ? " " : "", options.vm_arguments.items[i]);
    put_text(pass->draft, "java.rt.vmArgs", arguments.chars);
    put_text(pass->draft, "java.rt.vmFlags", "");
    put_text(pass->draft, "sun.rt.javaCommand", options_property("sun.java.command"));
    put_text(pass->draft, "sun.rt.jvmCapabilities", options.disable_attaching ? "00" : "10");
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++) {
        SCOPED_TEXT(name);
        text_printf(&name, "java.property.%s", PROPERTIES[i]);
        put_text(pass->draft, name.chars, options_property(PROPERTIES[i]));
    }
}

// A VM that was killed has left its file. One in another namespace may look dead, but holds its lock.
static void remove_stale_files(void) {
    SCOPED_TEXT(folder);
    text_append(&folder, file_path, (size_t)(strrchr(file_path, '/') - file_path));
    DIR *entries = opendir(folder.chars);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        uint64_t process = 0;
        if (!parse_size(entry->d_name, &process) || process > INT32_MAX || kill((pid_t)process, 0) == 0 ||
            errno != ESRCH)
            continue;
        int file = openat(dirfd(entries), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (file < 0) continue;
        if (flock(file, LOCK_EX | LOCK_NB) == 0) unlinkat(dirfd(entries), entry->d_name, 0);
        close(file);
    }
    if (entries) closedir(entries);
}

static void *sample_for_ever(void *mapped) {
    remove_stale_files();
    attaching_remove_stale_sockets();
    for (;;) {
        nanosleep(&(struct timespec){0, SAMPLE_PERIOD_MS * NS_PER_MS}, NULL);
        put_changing(&(Pass){.next_entry = (char *)mapped + sizeof(Head)});
    }
    return NULL;
}

// It is written before it is mapped, so that a full disk is an error here, and no fault later. The mapping keeps the
// lock.
static void *try_make_file(const Text *draft) {
    int file = open(file_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0) return NULL;
    void *mapped = MAP_FAILED;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) {
        byte_store_release(&has_file, true);
        if (descriptor_write_all(file, draft->chars, draft->length) &&
            ftruncate(file, (off_t)align_up(draft->length + 1, PAGE_BYTES)) == 0)
            mapped = mmap(NULL, draft->length, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void counters_start(void) {
    SCOPED_TEXT(folder);
    if (!counter_files_folder(&folder) || !folder_try_make_own(folder.chars, 0755)) return;
    snprintf(file_path, sizeof file_path, "%s/%d", folder.chars, getpid());
    SCOPED_TEXT(draft);
    text_append(&draft, (char *)&(Head){{0xca, 0xfe, 0xc0, 0xc0}, true, 2, 0, true, .first_entry = sizeof(Head)},
                sizeof(Head));
    put_changing(&(Pass){.draft = &draft});
    put_constant(&(Pass){.draft = &draft});
    ((Head *)draft.chars)->used_bytes = (uint32_t)draft.length;
    text_append(&draft, (char *)&(Entry){0}, sizeof(Entry)); // The end, whatever an earlier process has left.
    void *mapped = try_make_file(&draft);
    if (!mapped || service_thread_start("Counters", SERVICE_STACK_BYTES, sample_for_ever, mapped))
        counters_remove_file();
}

void counters_remove_file(void) {
    if (byte_exchange_acq_rel(&has_file, false)) unlink(file_path);
}
