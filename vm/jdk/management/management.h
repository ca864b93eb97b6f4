// The table of functions through which libmanagement serves the beans of java.lang.management.
//
// Invariant: the order of the table, and the numbers and records that its functions take, are the library's.
#pragma once

#include "gc/gc.h"
#include "logging/pools.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/versions/versions.h"

typedef struct CommandRecord CommandRecord;
typedef struct CycleRecord CycleRecord;
typedef struct ExtraAttribute ExtraAttribute;
typedef struct FlagRecord FlagRecord;
typedef struct ParameterRecord ParameterRecord;

typedef struct {
    void *reserved[2];
    jint (*version)(JNIEnv *env);
    jint (*optional_support)(JNIEnv *env, uint32_t *bits);
    jint (*thread_infos)(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos);
    jobjectArray (*pools)(JNIEnv *env, jobject manager);
    jobjectArray (*managers)(JNIEnv *env, jobject pool);
    jobject (*pool_usage)(JNIEnv *env, jobject pool);
    jobject (*pool_peak_usage)(JNIEnv *env, jobject pool);
    jlong (*allocated_bytes)(JNIEnv *env, jlong id);
    void (*each_allocated_bytes)(JNIEnv *env, jlongArray ids, jlongArray results);
    jobject (*memory_usage)(JNIEnv *env, jboolean of_heap);
    jlong (*long_attribute)(JNIEnv *env, jobject bean, int attribute);
    jboolean (*switch_attribute)(JNIEnv *env, int attribute);
    jboolean (*set_switch_attribute)(JNIEnv *env, int attribute, jboolean is_on);
    void *unused_long_attributes;
    jobjectArray (*monitor_deadlocks)(JNIEnv *env);
    void *unused_cpu_time;
    jobjectArray (*flag_names)(JNIEnv *env);
    jint (*flags)(JNIEnv *env, jobjectArray names, FlagRecord *records, jint count);
    jint (*internal_thread_times)(JNIEnv *env, jobjectArray names, jlongArray times);
    jboolean (*reset_statistic)(JNIEnv *env, jvalue subject, int statistic);
    void (*set_sensor)(JNIEnv *env, jobject pool, int kind, jobject sensor);
    jlong (*set_threshold)(JNIEnv *env, jobject pool, int kind, jlong threshold);
    jobject (*pool_usage_after_cycle)(JNIEnv *env, jobject pool);
    jint (*extra_attributes)(JNIEnv *env, jobject collector, ExtraAttribute *attributes, jint count);
    void (*last_cycle)(JNIEnv *env, jobject collector, CycleRecord *record);
    jlong (*cpu_time)(JNIEnv *env, jlong id, jboolean with_system);
    void (*each_cpu_time)(JNIEnv *env, jlongArray ids, jlongArray results, jboolean with_system);
    jint (*dump_heap)(JNIEnv *env, jstring path, jboolean only_live);
    jobjectArray (*deadlocks)(JNIEnv *env, jboolean only_monitors);
    void (*set_flag)(JNIEnv *env, jstring name, jvalue value);
    jlong (*total_allocated_bytes)(JNIEnv *env);
    jobjectArray (*dump_threads)(JNIEnv *env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                                 jint max_depth);
    void (*enable_notifications)(JNIEnv *env, jobject collector, jboolean is_on);
    jobjectArray (*command_names)(JNIEnv *env);
    void (*describe_commands)(JNIEnv *env, jobjectArray names, CommandRecord *records);
    void (*describe_parameters)(JNIEnv *env, jstring name, ParameterRecord *records);
    jstring (*execute_command)(JNIEnv *env, jstring given);
    void (*want_news_of_commands)(JNIEnv *env, jboolean is_wanted);
    void *room_for_later_jdks;
} ManagementTable;

_Static_assert(sizeof(ManagementTable) == MANAGEMENT_SLOTS * sizeof(void *), "libmanagement calls by position");

void management_install_cycles(ManagementTable *table);
void management_install_flags(ManagementTable *table);
void management_install_memory(ManagementTable *table);
void management_install_sensors(ManagementTable *table);
void management_install_threads(ManagementTable *table);

bool management_reports_contention(void);
void management_reset_contention_times(void);
int64_t collector_bean_count(Ref bean);
int64_t collector_bean_time_ms(Ref bean);
void pool_bean_reset_peak(Ref bean);

Pool pool_of_bean(Ref bean);
jobject pool_usage_at(JavaThread *thread, Pool pool, PoolLevel level); // A MemoryUsage.

// Starts the thread that tells listeners of collections and thresholds, unless it runs. May throw.
void notifier_start(JavaThread *thread);
void sensors_check_usage(JavaThread *thread);
void sensors_check_cycle(JavaThread *thread, const Collection *cycle);

enum { EXTRA_ATTRIBUTE_COUNT = 1 };
CollectionKind collector_bean_kind(Ref bean);
Ref collector_bean(JavaThread *thread, CollectionKind kind);
const char *collector_name(CollectionKind kind);
