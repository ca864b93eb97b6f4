// Environments: their capabilities, events and storage.
#include "vm/tools/agents/environment.h"

#include "support/parse.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/tools_host.h"

enum { JVMTI_TABLE_SLOTS = 156 }; // The same in each JDK.

AtomicU32 jvmti_phase = {JVMTI_PHASE_ONLOAD};
static AtomicPointer first_environment;
static union {
    JvmtiTable functions;
    void *slots[JVMTI_TABLE_SLOTS];
} table;

Environment *environments_first(void) { return pointer_load_acquire(&first_environment); }

static jvmtiError not_available(void) { return JVMTI_ERROR_NOT_AVAILABLE; }

static jvmtiError allocate(jvmtiEnv *jvmti, jlong size_bytes, unsigned char **block) {
    if (size_bytes < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    *block = size_bytes ? memory_try_resize(NULL, (size_t)size_bytes) : NULL;
    return *block || !size_bytes ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError deallocate(jvmtiEnv *jvmti, unsigned char *block) {
    free(block);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_phase(jvmtiEnv *jvmti, jvmtiPhase *phase) {
    *phase = u32_load(&jvmti_phase);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_version(jvmtiEnv *jvmti, jint *version) {
    *version = (jint)(JVMTI_VERSION_INTERFACE_JVMTI | options.jdk_version << JVMTI_VERSION_SHIFT_MAJOR);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_storage(jvmtiEnv *jvmti, void **data) {
    *data = pointer_load_acquire(&environment_of(jvmti)->storage);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_storage(jvmtiEnv *jvmti, const void *data) {
    pointer_store_release(&environment_of(jvmti)->storage, (void *)data);
    return JVMTI_ERROR_NONE;
}

// Only the caller's own is needed.
static jvmtiError get_thread_storage(jvmtiEnv *jvmti, jthread other, void **data) {
    if (other) return JVMTI_ERROR_NOT_AVAILABLE;
    *data = pthread_getspecific(environment_of(jvmti)->thread_storage);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_thread_storage(jvmtiEnv *jvmti, jthread other, const void *data) {
    if (other) return JVMTI_ERROR_NOT_AVAILABLE;
    return pthread_setspecific(environment_of(jvmti)->thread_storage, data) ? JVMTI_ERROR_OUT_OF_MEMORY
                                                                            : JVMTI_ERROR_NONE;
}

// A class never changes its order of methods, so the last of these is always so.
static jvmtiCapabilities capabilities(bool can_redefine, bool can_retransform, bool can_set_prefixes) {
    jvmtiCapabilities set;
    memset(&set, 0, sizeof set);
    set.can_redefine_classes = set.can_redefine_any_class = can_redefine;
    set.can_retransform_classes = set.can_retransform_any_class = can_retransform;
    set.can_set_native_method_prefix = can_set_prefixes;
    set.can_maintain_original_method_order = true;
    return set;
}

static jvmtiError get_potential_capabilities(jvmtiEnv *jvmti, jvmtiCapabilities *set) {
    *set = capabilities(true, true, true);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_capabilities(jvmtiEnv *jvmti, jvmtiCapabilities *set) {
    Environment *own = environment_of(jvmti);
    *set = capabilities(byte_load(&own->can_redefine), byte_load(&own->can_retransform),
                        byte_load(&own->can_set_prefixes));
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_capabilities(jvmtiEnv *jvmti, const jvmtiCapabilities *wanted) {
    jvmtiCapabilities all = capabilities(true, true, true);
    for (size_t i = 0; i < sizeof all; i++)
        if (((const uint8_t *)wanted)[i] & ~((uint8_t *)&all)[i]) return JVMTI_ERROR_NOT_AVAILABLE;
    Environment *own = environment_of(jvmti);
    if (wanted->can_redefine_classes) byte_store(&own->can_redefine, true);
    if (wanted->can_retransform_classes) byte_store(&own->can_retransform, true);
    if (wanted->can_set_native_method_prefix) byte_store(&own->can_set_prefixes, true);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_callbacks(jvmtiEnv *jvmti, const jvmtiEventCallbacks *given, jint size_bytes) {
    if (size_bytes < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    jvmtiEventCallbacks callbacks = {0};
    if (given) memcpy(&callbacks, given, MIN((size_t)size_bytes, sizeof callbacks));
    Environment *own = environment_of(jvmti);
    pointer_store_release(&own->on_start, (void *)callbacks.VMInit);
    pointer_store_release(&own->on_death, (void *)callbacks.VMDeath);
    pointer_store_release(&own->on_class_file, (void *)callbacks.ClassFileLoadHook);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_notification(jvmtiEnv *jvmti, jvmtiEventMode mode, jvmtiEvent event, jthread only, ...) {
    Environment *own = environment_of(jvmti);
    AtomicByte *is_wanted = event == JVMTI_EVENT_VM_INIT                ? &own->wants_start
                            : event == JVMTI_EVENT_VM_DEATH             ? &own->wants_death
                            : event == JVMTI_EVENT_CLASS_FILE_LOAD_HOOK ? &own->wants_class_files
                                                                        : NULL;
    if (!is_wanted || only) return JVMTI_ERROR_NOT_AVAILABLE;
    byte_store(is_wanted, mode == JVMTI_ENABLE);
    if (byte_load(&own->wants_class_files)) byte_store(&agents_watch_class_files, true);
    return JVMTI_ERROR_NONE;
}

// A thread that is linking a native may be reading the earlier ones, so they stay.
static jvmtiError set_prefixes(jvmtiEnv *jvmti, jint count, char **given) {
    Environment *own = environment_of(jvmti);
    if (!byte_load(&own->can_set_prefixes)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    if (u32_load(&jvmti_phase) != JVMTI_PHASE_LIVE) return JVMTI_ERROR_WRONG_PHASE;
    char **prefixes = cld_allocate(boot_cld, (count + 1) * sizeof(char *));
    for (jint i = 0; i < count; i++) prefixes[i] = symbol_of(given[i])->text;
    pointer_store_release(&own->native_prefixes, (void *)prefixes);
    return JVMTI_ERROR_NONE;
}

// The prefix that was put there last stands first.
static const char *without_prefixes_from(Environment *environment, const char *name) {
    if (!environment) return name;
    name = without_prefixes_from(environment_next(environment), name);
    char **prefixes = pointer_load_acquire(&environment->native_prefixes);
    size_t count = 0;
    while (prefixes && prefixes[count]) count++;
    while (count--) name = after_prefix(name, prefixes[count]) ?: name;
    return name;
}

const char *tools_host_without_native_prefixes(const char *name) {
    return without_prefixes_from(environments_first(), name);
}

static jvmtiError dispose(jvmtiEnv *jvmti) {
    pointer_store(&environment_of(jvmti)->native_prefixes, NULL);
    return set_callbacks(jvmti, NULL, 0);
}

static void fill_table(void) {
    for (size_t i = 0; i < JVMTI_TABLE_SLOTS; i++) table.slots[i] = (void *)not_available;
    JvmtiTable *functions = &table.functions;
    functions->Allocate = allocate;
    functions->Deallocate = deallocate;
    functions->GetPhase = get_phase;
    functions->GetVersionNumber = get_version;
    functions->GetEnvironmentLocalStorage = get_storage;
    functions->SetEnvironmentLocalStorage = set_storage;
    functions->GetThreadLocalStorage = get_thread_storage;
    functions->SetThreadLocalStorage = set_thread_storage;
    functions->GetPotentialCapabilities = get_potential_capabilities;
    functions->GetCapabilities = get_capabilities;
    functions->AddCapabilities = add_capabilities;
    functions->SetEventCallbacks = set_callbacks;
    functions->SetEventNotificationMode = set_notification;
    functions->SetNativeMethodPrefixes = set_prefixes;
    functions->DisposeEnvironment = dispose;
    jvmti_install_classes(functions);
    jvmti_install_redefinition(functions);
}

int tools_host_new_environment(void **made, int version) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    if ((unsigned)(version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR > options.jdk_version)
        return JNI_EVERSION;
    pthread_key_t key;
    if (pthread_key_create(&key, NULL)) return JNI_ENOMEM;
    Environment *environment = *made = NEW(Environment);
    *environment = (Environment){.functions = &table.functions, .thread_storage = key};
    AtomicPointer *link = &first_environment;
    for (Environment *other; (other = pointer_cas_acq_rel(link, NULL, environment));) link = &other->next;
    return JNI_OK;
}
