// The invocation API: creating the one VM of a process, and letting native threads in and out.
#include "logging/config.h"
#include "support/console.h"
#include "support/faults.h"
#include "vm/diagnostics/crash/handler.h"
#include "vm/jdk/jni/table.h"
#include "vm/jdk/lang/signals.h"
#include "vm/jdk/unsafe/memory_faults.h"
#include "vm/jdk/versions/versions.h"
#include "vm/runtime/host.h"
#include "vm/runtime/library/boot.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/threads/threads.h"
#include "vm/runtime/tools_host.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

typedef enum { VM_ABSENT, VM_STARTING, VM_RUNNING, VM_GONE } VmState;

// The start of JDK1_1InitArgs, through which libjli still asks how large the main thread's stack should be.
typedef struct {
    jint version;
    char **properties;
    jint check_source, native_stack_bytes, java_stack_bytes;
} AncientInitArgs;

static AtomicU32 vm_state;
static union {
    JniTable functions;
    void *slots[JNI_TABLE_SLOTS];
} jni_table;
static JavaVM the_vm;

bool jni_version_is_supported(jint version) {
    static const jint VERSIONS[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                    JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  0x130000,
                                    0x140000,        0x150000,        0x180000};
    for (size_t i = 0; i < COUNT_OF(VERSIONS); i++)
        if (version == VERSIONS[i]) return !options.java_home || version <= jni_newest_version();
    return false;
}

void host_thread_attaching(JavaThread *thread) {
    thread->jni_functions = &jni_table;
    faults_prepare_thread();
    signals_prepare_thread();
}

void host_thread_detaching(JavaThread *thread) {
    local_frame_close(&(LocalFrame){0});
    faults_release_thread();
}

static jint get_env(JavaVM *vm, void **env, jint version) {
    enum { INTERFACE_BITS = 0x70000000, JVMTI = 0x30000000 };
    *env = NULL;
    if ((version & INTERFACE_BITS) == JVMTI) return tools_host_new_environment(env, version);
    if (!current_thread() || u32_load_acquire(&vm_state) == VM_GONE) return JNI_EDETACHED;
    if (!jni_version_is_supported(version)) return JNI_EVERSION;
    *env = thread_env(current_thread());
    return JNI_OK;
}

static bool adopt(JavaThread *thread, const JavaVMAttachArgs *arguments, bool is_daemon) {
    HANDLE_SCOPE(thread);
    bool has_arguments = arguments && jni_version_is_supported(arguments->version);
    Handle group = handle_from_jni(thread, has_arguments ? arguments->group : NULL);
    thread_adopt(thread, has_arguments ? arguments->name : NULL, group, is_daemon);
    return ref_is_null(take_exception(thread));
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon) {
    JAVA_FLOAT_MODE_SCOPE();
    if (u32_load_acquire(&vm_state) == VM_GONE) return JNI_ERR;
    JavaThread *thread = current_thread();
    if (!thread) {
        thread = thread_attach_bare();
        if (!thread) return JNI_ENOMEM;
        if (!adopt(thread, arguments, is_daemon)) {
            thread_end(thread); // It may have got as far as being listed.
            return JNI_ERR;
        }
        mutator_block(thread_mutator(thread));
    }
    *env = thread_env(thread);
    return JNI_OK;
}

static jint attach_user_thread(JavaVM *vm, void **env, void *arguments) { return attach(env, arguments, false); }
static jint attach_daemon(JavaVM *vm, void **env, void *arguments) { return attach(env, arguments, true); }

static jint detach(JavaVM *vm) {
    JAVA_FLOAT_MODE_SCOPE();
    JavaThread *thread = current_thread();
    if (!thread) return JNI_OK;
    if (thread->top_frame) return JNI_ERR;
    mutator_unblock(thread_mutator(thread));
    thread_end(thread);
    return JNI_OK;
}

static pthread_key_t detaches_at_exit;
static void detach_at_exit(void *env) { detach(&the_vm); }
static void make_exit_key(void) { pthread_key_create(&detaches_at_exit, detach_at_exit); }

JNIEnv *jni_attach_until_exit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (LIKELY(current_thread())) return thread_env(current_thread());
    void *env = NULL;
    if (attach(&env, NULL, true) != JNI_OK) return NULL;
    pthread_once(&once, make_exit_key);
    pthread_setspecific(detaches_at_exit, env);
    return env;
}

static JavaThread *attach_to_destroy(void) {
    void *env = NULL;
    jint status = attach(&env, &(JavaVMAttachArgs){.version = JNI_VERSION_1_2, .name = "DestroyJavaVM"}, false);
    return status == JNI_OK ? env_thread(env) : NULL;
}

// Attaching takes memory. Without it the user threads must still run to their end (JLS 12.8), and may leave some.
static jint destroy(JavaVM *vm) {
    JAVA_FLOAT_MODE_SCOPE();
    if (u32_load_acquire(&vm_state) == VM_GONE) return JNI_ERR;
    JavaThread *thread = attach_to_destroy();
    if (!thread) {
        threads_wait_until_last(NULL);
        thread = attach_to_destroy();
    }
    if (!thread) {
        vm_destroy_without_hooks();
    } else {
        if (thread->top_frame) return JNI_ERR;
        mutator_unblock(thread_mutator(thread));
        vm_destroy(thread);
    }
    u32_store_release(&vm_state, VM_GONE);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ INVOCATION_TABLE = {
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach_user_thread,
    .DetachCurrentThread = detach,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_daemon,
};

static jint get_version(JNIEnv *env) { return jni_newest_version(); }

static jint get_java_vm(JNIEnv *env, JavaVM **vm) {
    *vm = &the_vm;
    return JNI_OK;
}

static void fill_tables(void) {
    the_vm = &INVOCATION_TABLE;
    jni_table.functions.GetVersion = get_version;
    jni_table.functions.GetJavaVM = get_java_vm;
    jni_install_arrays(&jni_table.functions);
    jni_install_calls(&jni_table.functions);
    jni_install_classes(&jni_table.functions);
    jni_install_exceptions(&jni_table.functions);
    jni_install_fields(&jni_table.functions);
    jni_install_natives(&jni_table.functions);
    jni_install_references(&jni_table.functions);
    jni_install_strings(&jni_table.functions);
    jni_install_later_functions(jni_table.slots);
}

// The options "exit", "abort" and "vfprintf" bring a function with them.
static OptionsVerdict read_options(const JavaVMInitArgs *arguments) {
    VECTOR(const char *) texts = {0};
    for (jint i = 0; i < arguments->nOptions; i++) {
        const char *text = arguments->options[i].optionString;
        if (strcmp(text, "exit") == 0)
            options.exit_hook = arguments->options[i].extraInfo;
        else if (strcmp(text, "abort") == 0)
            options.abort_hook = arguments->options[i].extraInfo;
        else if (strcmp(text, "vfprintf") == 0)
            console_hook = arguments->options[i].extraInfo;
        else
            VECTOR_PUSH(&texts, text);
    }
    OptionsVerdict verdict = options_parse(texts.items, texts.count, arguments->ignoreUnrecognized);
    VECTOR_FREE(&texts);
    return verdict;
}

static _Noreturn void exit_without_vm(int status) {
    log_flush();
    fflush(NULL);
    _exit(status);
}

EXPORT jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *untyped_arguments) {
    JAVA_FLOAT_MODE_SCOPE(); // The VM's own threads inherit it.
    const JavaVMInitArgs *arguments = untyped_arguments;
    if (arguments->version == JNI_VERSION_1_1 || !jni_version_is_supported(arguments->version)) return JNI_EVERSION;
    VmState state = u32_cas_acq_rel(&vm_state, VM_ABSENT, VM_STARTING);
    if (state != VM_ABSENT) return state == VM_GONE ? JNI_ERR : JNI_EEXIST;

    switch (read_options(arguments)) {
    case OPTIONS_ACCEPTED: break;
    case OPTIONS_ANSWERED: exit_without_vm(0);
    case OPTIONS_IMPOSSIBLE: exit_without_vm(1);
    case OPTIONS_MALFORMED: u32_store_release(&vm_state, VM_GONE); return JNI_EINVAL;
    case OPTIONS_UNKNOWN: u32_store_release(&vm_state, VM_GONE); return JNI_ERR;
    }
    fill_tables();
    crash_handlers_install(memory_faults_try_recover);
    signals_initialize();
    SCOPED_TEXT(why_not);
    if (!tools_host_prepare((void *)&the_vm, &why_not)) vm_abandon_boot("An agent cannot start", why_not.chars);
    JavaThread *thread = vm_boot();
    if (!thread) vm_abort_boot();
    mutator_block(thread_mutator(thread));
    u32_store_release(&vm_state, VM_RUNNING);
    *vm = &the_vm;
    *env = thread_env(thread);
    return JNI_OK;
}

EXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize room, jsize *count) {
    bool is_running = u32_load_acquire(&vm_state) == VM_RUNNING;
    if (count) *count = is_running;
    if (is_running && room > 0) vms[0] = &the_vm;
    return JNI_OK;
}

EXPORT jint JNI_GetDefaultJavaVMInitArgs(void *untyped_arguments) {
    AncientInitArgs *arguments = untyped_arguments;
    if (arguments->version != JNI_VERSION_1_1)
        return jni_version_is_supported(arguments->version) ? JNI_OK : JNI_EVERSION;
    arguments->version = JNI_VERSION_1_2;
    arguments->java_stack_bytes = (jint)options.thread_stack_bytes;
    return JNI_EVERSION;
}
