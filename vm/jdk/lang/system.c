// System and Runtime: properties, clocks, memory and halting.
#include "gc/gc.h"
#include "logging/pools.h"
#include "support/clock.h"
#include "support/machine.h"
#include "vm/diagnostics/leaks/leaks.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/jni/libraries.h"
#include "vm/jdk/jni/locals.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/library/boot.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/tools_host.h"

#include <langinfo.h>
#include <string.h>

// The command line is in the locale's encoding, which the library can decode. Where that is ASCII, it is UTF-8 if it is
// anything.
static Ref string_from_option(JavaThread *thread, const char *text) {
    const char *encoding = nl_langinfo(CODESET);
    if (strcmp(encoding, "UTF-8") == 0 || strcmp(encoding, "ANSI_X3.4-1968") == 0)
        return string_from_text(thread, text);
    HANDLE_SCOPE(thread);
    LOCAL_FRAME_SCOPE(thread);
    jstring (*decode)(JNIEnv *, const char *) = libjava_find(thread, "JNU_NewStringPlatform");
    mutator_block(thread_mutator(thread));
    jstring string = decode(thread_env(thread), text);
    mutator_unblock(thread_mutator(thread));
    return from_jni(string);
}

// Keys and values in turn.
EXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
    VM_ENTRY(env);
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < options.properties.count; i++) {
        const Property *property = &options.properties.items[i];
        if (!list_add(thread, string_from_option(thread, property->key))) return NULL;
        if (!list_add(thread, string_from_option(thread, property->value))) return NULL;
    }
    return to_jni(thread, list_to_array(list, known.String));
}

EXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
    VM_ENTRY(env);
    HandleMark list = handle_mark(thread);
    for (size_t i = 0; i < options.vm_arguments.count; i++)
        if (!list_add(thread, string_from_option(thread, options.vm_arguments.items[i]))) return NULL;
    return to_jni(thread, list_to_array(list, known.String));
}

EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) {
    VM_ENTRY(env);
    return to_jni(thread, string_from_text(thread, "/tmp"));
}

EXPORT jlong JVM_CurrentTimeMillis(JNIEnv *env, jclass class) { return clock_wall_ns() / NS_PER_MS; }
EXPORT jlong JVM_NanoTime(JNIEnv *env, jclass class) { return clock_now_ns(); }

// The nanoseconds since `epoch_seconds`, or -1 if that is too far off for them to fit.
EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv *env, jclass class, jlong epoch_seconds) {
    int64_t now_ns = clock_wall_ns(), now_seconds = now_ns / NS_PER_SECOND, reach = (int64_t)1 << 32;
    if (epoch_seconds <= now_seconds - reach || epoch_seconds >= now_seconds + reach) return -1;
    return (now_seconds - epoch_seconds) * NS_PER_SECOND + now_ns % NS_PER_SECOND;
}

EXPORT void JVM_GC(void) {
    VM_ENTRY(thread_env(current_thread()));
    if (!options.disable_explicit_gc) gc_collect(GC_CAUSE_EXPLICIT);
}

EXPORT jlong JVM_MaxMemory(void) { return (jlong)gc_usage().max_bytes; }
EXPORT jlong JVM_TotalMemory(void) { return (jlong)gc_usage().committed_bytes; }

// The heap counts a buffer as used from when a thread takes it, but the caller can still fill its own.
EXPORT jlong JVM_FreeMemory(void) {
    GcUsage usage = gc_usage();
    size_t used_bytes = usage.used_bytes - MIN(usage.used_bytes, gc_thread_unused_bytes(&current_thread()->gc));
    return (jlong)(usage.committed_bytes - MIN(used_bytes, usage.committed_bytes));
}

// RMI asks for a collection when this many milliseconds seem too long.
EXPORT jlong JVM_MaxObjectInspectionAge(void) {
    return (clock_uptime_ns() - collection_last(COLLECTION_CYCLE).end_ns) / NS_PER_MS;
}

// The process may be given more processors, or fewer, while it runs.
EXPORT jint JVM_ActiveProcessorCount(void) {
    if (options.processor_count_was_given) return (jint)options.processor_count;
    return (jint)(options.use_container_limits ? machine_processors_in_container()
                                               : machine_hardware().processor_count);
}

EXPORT jboolean JVM_IsUseContainerSupport(void) { return options.use_container_limits; }
EXPORT jboolean JVM_IsContainerized(void) {
    Machine limited = machine_in_container(), hardware = machine_hardware();
    return options.use_container_limits &&
           (limited.memory_bytes < hardware.memory_bytes || limited.processor_count < hardware.processor_count);
}

EXPORT jboolean JVM_SupportsCX8(void) { return true; }

// Runtime.exit() calls this before it runs the shutdown hooks.
EXPORT void JVM_BeforeHalt(void) {
    VM_ENTRY(thread_env(current_thread()));
    diagnostics_host_program_ends();
}

EXPORT void JVM_Halt(jint status) {
    VM_ENTRY(thread_env(current_thread()));
    tools_host_program_has_ended(thread);
    vm_exit(status);
}

static Value nano_time(JavaThread *thread, Value *arguments) { return long_value(clock_now_ns()); }
static Value current_time(JavaThread *thread, Value *arguments) { return long_value(clock_wall_ns() / NS_PER_MS); }

const BuiltinRow system_builtins[] = {
    {"java/lang/System", "nanoTime", nano_time},
    {"java/lang/System", "currentTimeMillis", current_time},
    {0},
};
