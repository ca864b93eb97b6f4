// The single figures and switches of the management beans.
#include "vm/jdk/management/management.h"

#include "classloading/cld_graph.h"
#include "logging/config.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/unicode.h"
#include "vm/compiler/compiler.h"
#include "vm/diagnostics/hprof/dump.h"
#include "vm/jdk/versions/versions.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/flags.h"
#include "vm/runtime/threads/threads.h"
#include "vm/runtime/tools_host.h"

#include <unistd.h>

enum {
    SUPPORTS_THRESHOLDS = 1 << 0,
    SUPPORTS_COMPILATION_TIME = 1 << 1,
    SUPPORTS_CONTENTION_TIMES = 1 << 2,
    SUPPORTS_OWN_CPU_TIME = 1 << 3,
    SUPPORTS_OTHERS_CPU_TIME = 1 << 4,
    SUPPORTS_MONITOR_USAGE = 1 << 5,
    SUPPORTS_SYNCHRONIZER_USAGE = 1 << 6,
    SUPPORTS_ALLOCATED_BYTES = 1 << 7,
    SUPPORTS_COMMANDS = 1 << 8,
};

enum {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED,
    THREADS_STARTED,
    THREADS_LIVE,
    THREADS_PEAK,
    THREADS_DAEMON,
    START_TIME_MS,
    COMPILATION_TIME_MS,
    COLLECTOR_TIME_MS,
    COLLECTOR_COUNT,
    UPTIME_MS,
    FLAG_TOTAL = 104,
    INTERNAL_THREADS = 109,
    PROCESS_ID = 201,
    COLLECTOR_EXTRA_ATTRIBUTES = 401,
};

enum { VERBOSE_GC = 21, VERBOSE_CLASS, CONTENTION_MONITORING, CPU_TIME_MEASURING, ALLOCATION_MEASURING };
enum { RESET_PEAK_THREADS = 801, RESET_CONTENTION_TIMES = 803, RESET_PEAK_USAGE = 805 };

static ManagementTable table;
static int64_t start_wall_ms;
// The VM measures either way. The library asks before it reports.
static AtomicByte hides_cpu_time, hides_allocation;
static AtomicByte reports_contention;

bool management_reports_contention(void) { return byte_load(&reports_contention); }

static jint version(JNIEnv *env) { return management_interface_version(); }

static jint optional_support(JNIEnv *env, uint32_t *bits) {
    *bits = SUPPORTS_THRESHOLDS | SUPPORTS_COMPILATION_TIME | SUPPORTS_CONTENTION_TIMES | SUPPORTS_OWN_CPU_TIME |
            SUPPORTS_OTHERS_CPU_TIME | SUPPORTS_MONITOR_USAGE | SUPPORTS_SYNCHRONIZER_USAGE | SUPPORTS_ALLOCATED_BYTES |
            SUPPORTS_COMMANDS;
    return 0;
}

// -1 for what only HotSpot's internal beans ask.
static jlong long_attribute(JNIEnv *env, jobject bean, int attribute) {
    VM_ENTRY(env);
    switch (attribute) {
    case CLASSES_LOADED: return (jlong)class_statistics().classes_loaded;
    case CLASSES_UNLOADED: return (jlong)class_statistics().classes_unloaded;
    case THREADS_STARTED: return threads_counts().started;
    case THREADS_LIVE: return threads_counts().live;
    case THREADS_PEAK: return threads_counts().peak;
    case THREADS_DAEMON: return threads_counts().daemons;
    case START_TIME_MS: return start_wall_ms;
    case COMPILATION_TIME_MS: return compiler_total_time_ns() / NS_PER_MS;
    case COLLECTOR_TIME_MS: return collector_bean_time_ms(from_jni(bean));
    case COLLECTOR_COUNT: return collector_bean_count(from_jni(bean));
    case UPTIME_MS: return clock_uptime_ns() / NS_PER_MS;
    case FLAG_TOTAL: return (jlong)flags_count();
    case PROCESS_ID: return getpid();
    case INTERNAL_THREADS: return 0;
    case COLLECTOR_EXTRA_ATTRIBUTES: return EXTRA_ATTRIBUTE_COUNT;
    default: return -1;
    }
}

static jboolean switch_attribute(JNIEnv *env, int attribute) {
    switch (attribute) {
    case VERBOSE_GC: return log_is_on_stdout(TAGS_GC);
    case VERBOSE_CLASS: return log_is_on_stdout(TAGS_CLASS_LOAD);
    case CONTENTION_MONITORING: return management_reports_contention();
    case CPU_TIME_MEASURING: return !byte_load(&hides_cpu_time);
    case ALLOCATION_MEASURING: return !byte_load(&hides_allocation);
    default: return false;
    }
}

// Returns what it was.
static jboolean set_switch_attribute(JNIEnv *env, int attribute, jboolean is_on) {
    jboolean was_on = switch_attribute(env, attribute);
    if (attribute == VERBOSE_GC) log_select_on_stdout(is_on ? "gc" : "gc=off");
    if (attribute == VERBOSE_CLASS)
        log_select_on_stdout(is_on ? "class+load,class+unload" : "class+load=off,class+unload=off");
    if (attribute == CONTENTION_MONITORING) byte_store(&reports_contention, is_on);
    if (attribute == CPU_TIME_MEASURING) byte_store(&hides_cpu_time, !is_on);
    if (attribute == ALLOCATION_MEASURING) byte_store(&hides_allocation, !is_on);
    return was_on;
}

static jboolean reset_statistic(JNIEnv *env, jvalue subject, int statistic) {
    VM_ENTRY(env);
    switch (statistic) {
    case RESET_PEAK_THREADS: threads_reset_peak(); return true;
    case RESET_CONTENTION_TIMES: management_reset_contention_times(); return true;
    case RESET_PEAK_USAGE: pool_bean_reset_peak(from_jni(subject.l)); return true;
    default: return false;
    }
}

static jint internal_thread_times(JNIEnv *env, jobjectArray names, jlongArray times) { return 0; }

static jint dump_heap(JNIEnv *env, jstring path, jboolean only_live) {
    VM_ENTRY(env);
    SCOPED_TEXT(modified);
    SCOPED_TEXT(name);
    SCOPED_TEXT(said);
    string_print(&modified, from_jni(path));
    text_append_standard(&name, text_chars(&modified), modified.length);
    int error = heap_dump_to_file(text_chars(&name), only_live, 0, &said);
    if (error) throw_new(thread, "java/io/IOException", "%s", strerror(error));
    return error ? -1 : 0;
}

static void fill_table(void) {
    start_wall_ms = (clock_wall_ns() - clock_uptime_ns()) / NS_PER_MS;
    table = (ManagementTable){
        .version = version,
        .optional_support = optional_support,
        .long_attribute = long_attribute,
        .switch_attribute = switch_attribute,
        .set_switch_attribute = set_switch_attribute,
        .reset_statistic = reset_statistic,
        .internal_thread_times = internal_thread_times,
        .dump_heap = dump_heap,
    };
    management_install_cycles(&table);
    management_install_flags(&table);
    management_install_memory(&table);
    management_install_sensors(&table);
    management_install_threads(&table);
    tools_host_install_commands(&table);
    management_table_rearrange((void **)&table);
}

EXPORT const ManagementTable *JVM_GetManagement(jint wanted_version) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return wanted_version == management_interface_version() ? &table : NULL;
}
