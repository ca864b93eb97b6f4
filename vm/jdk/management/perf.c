// jdk.internal.perf.Perf. The library counts into the buffers that it gets here; no other process can read them.
#include "classloading/cld.h"
#include "support/clock.h"
#include "support/memory.h"
#include "vm/jdk/builtins.h"
#include "vm/runtime/frames/exception.h"

#include <string.h>

#define PERF "jdk/internal/perf/Perf"

// A counter lasts as long as the VM.
static Value new_counter(JavaThread *thread, const void *initial, size_t initial_bytes, size_t size_bytes) {
    if (!memory_has_room(size_bytes)) {
        throw_out_of_memory(thread, OUT_OF_METADATA);
        return NO_VALUE;
    }
    void *counter = memcpy(cld_allocate(boot_cld, size_bytes), initial, MIN(initial_bytes, size_bytes));
    JNIEnv *env = thread_env(thread);
    mutator_block(thread_mutator(thread));
    jobject buffer = (*env)->NewDirectByteBuffer(env, counter, (jlong)size_bytes);
    mutator_unblock(thread_mutator(thread));
    return ref_value(from_jni(buffer));
}

// Both take a name, a variability and units first.
static Value create_long(JavaThread *thread, Value *arguments) {
    return new_counter(thread, &arguments[4].as_long, sizeof(int64_t), sizeof(int64_t));
}

static Value create_byte_array(JavaThread *thread, Value *arguments) {
    if (!argument_is_present(thread, arguments[4])) return NO_VALUE;
    Ref initial = value_ref(arguments[4]);
    return new_counter(thread, array_data(initial), array_length(initial), MAX(arguments[5].as_int, 1));
}

static Value attach(JavaThread *thread, Value *arguments) {
    throw_new(thread, "IllegalArgumentException", "Shared performance counters are not implemented in this VM");
    return NO_VALUE;
}

static Value counter(JavaThread *thread, Value *arguments) { return long_value(clock_uptime_ns()); }
static Value frequency(JavaThread *thread, Value *arguments) { return long_value(NS_PER_SECOND); }

const BuiltinRow perf_builtins[] = {
    {PERF, "registerNatives", builtin_nothing},
    {PERF, "createLong", create_long},
    {PERF, "createByteArray", create_byte_array},
    {PERF, "attach", attach},
    {PERF, "attach0", attach},
    {PERF, "highResCounter", counter},
    {PERF, "highResFrequency", frequency},
    {0},
};
