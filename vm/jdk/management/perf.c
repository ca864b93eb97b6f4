// jdk.internal.perf.Perf. The library counts into the buffers that it gets here; no other process can read them.
// jps and jstat read the files of other VMs through it.
#include "classloading/cld.h"
#include "support/clock.h"
#include "support/memory.h"
#include "vm/jdk/builtins.h"
#include "vm/jdk/management/counter_files.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"

#include <string.h>

#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PERF "jdk/internal/perf/Perf"

static Value buffer_over(JavaThread *thread, void *start, size_t size_bytes) {
    JNIEnv *env = thread_env(thread);
    mutator_block(thread_mutator(thread));
    jobject buffer = (*env)->NewDirectByteBuffer(env, start, (jlong)size_bytes);
    mutator_unblock(thread_mutator(thread));
    return ref_value(from_jni(buffer));
}

// A counter lasts as long as the VM.
static Value new_counter(JavaThread *thread, const void *initial, size_t initial_bytes, size_t size_bytes) {
    if (!memory_has_room(size_bytes)) {
        throw_out_of_memory(thread, OUT_OF_METADATA);
        return NO_VALUE;
    }
    void *counter = memcpy(cld_allocate(boot_cld, size_bytes), initial, MIN(initial_bytes, size_bytes));
    return buffer_over(thread, counter, size_bytes);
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

bool counter_files_folder(Text *path) {
    char room[4096];
    struct passwd user, *found = NULL;
    getpwuid_r(geteuid(), &user, room, sizeof room, &found);
    if (found) text_printf(path, "/tmp/hsperfdata_%s", user.pw_name);
    return found;
}

// Root may look at any user's VM. Returns MAP_FAILED if there is no such file.
static void *map_file_of(JavaThread *thread, int process, struct stat *facts) {
    BLOCKED_SCOPE(thread_mutator(thread));
    SCOPED_TEXT(pattern);
    text_printf(&pattern, "/tmp/hsperfdata_*/%d", process);
    glob_t found = {0};
    void *mapped = MAP_FAILED;
    bool is_alive = kill(process, 0) == 0 && glob(pattern.chars, 0, NULL, &found) == 0;
    for (size_t i = 0; is_alive && i < found.gl_pathc && mapped == MAP_FAILED; i++) {
        int file = open(found.gl_pathv[i], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (file < 0) continue;
        if (fstat(file, facts) == 0) mapped = mmap(NULL, facts->st_size, PROT_READ, MAP_SHARED, file, 0);
        close(file);
    }
    globfree(&found);
    return mapped;
}

static Value attach_to(JavaThread *thread, int process) {
    struct stat facts;
    void *mapped = map_file_of(thread, process ?: getpid(), &facts);
    if (mapped != MAP_FAILED) return buffer_over(thread, mapped, facts.st_size);
    throw_new(thread, "IllegalArgumentException", "Could not map vmid to user Name");
    return NO_VALUE;
}

static Value attach_as_user(JavaThread *thread, Value *arguments) { return attach_to(thread, arguments[2].as_int); }
static Value attach(JavaThread *thread, Value *arguments) { return attach_to(thread, arguments[1].as_int); }

static Value detach(JavaThread *thread, Value *arguments) {
    Ref buffer = value_ref(arguments[1]);
    munmap(FIELD(void *, buffer, known.Buffer_address), FIELD(int32_t, buffer, known.Buffer_capacity));
    return NO_VALUE;
}

static Value counter(JavaThread *thread, Value *arguments) { return long_value(clock_uptime_ns()); }
static Value frequency(JavaThread *thread, Value *arguments) { return long_value(NS_PER_SECOND); }

const BuiltinRow perf_builtins[] = {
    {PERF, "registerNatives", builtin_nothing},
    {PERF, "createLong", create_long},
    {PERF, "createByteArray", create_byte_array},
    {PERF, "attach", attach_as_user},
    {PERF, "detach", detach},
    {PERF, "attach0", attach},
    {PERF, "highResCounter", counter},
    {PERF, "highResFrequency", frequency},
    {0},
};
