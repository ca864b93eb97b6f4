#include "vm/tools/agents/loading.h"

#include "vm/jdk/jni/locals.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"
#include "vm/tools/agents/environment.h"

#include <dlfcn.h>
#include <unistd.h>

typedef jint AgentEntry(JavaVM *vm, char *arguments, void *reserved);

static JavaVM *the_vm;

// The caller is blocked, or no mutator.
static AgentEntry *find_entry(const char *library, const char *function, Text *why_not) {
    SCOPED_TEXT(in_jdk);
    SCOPED_TEXT(by_name);
    text_printf(&in_jdk, "%s/lib/lib%s.so", options.java_home, library);
    text_printf(&by_name, "lib%s.so", library);
    const char *path = strchr(library, '/') ? library : access(in_jdk.chars, F_OK) ? by_name.chars : in_jdk.chars;
    void *handle = dlopen(path, RTLD_LAZY);
    AgentEntry *entry = handle ? (AgentEntry *)dlsym(handle, function) : NULL;
    if (!entry) text_printf(why_not, "%s was not loaded: %s", library, dlerror());
    return entry;
}

// An agent may write into its arguments.
static jint enter(AgentEntry *entry, const char *arguments) {
    SCOPED_TEXT(copy);
    if (arguments) text_printf(&copy, "%s", arguments);
    return entry(the_vm, copy.chars, NULL);
}

bool agents_load_at_start(JavaVM *vm, Text *why_not) {
    the_vm = vm;
    for (size_t i = 0; i < options.agents.count; i++) {
        AgentOption agent = options.agents.items[i];
        AgentEntry *entry = find_entry(agent.library, "Agent_OnLoad", why_not);
        if (!entry) return false;
        if (enter(entry, agent.arguments) == JNI_OK) continue;
        text_printf(why_not, "%s refuses '%s'", agent.library, agent.arguments ?: "");
        return false;
    }
    u32_store(&jvmti_phase, JVMTI_PHASE_PRIMORDIAL);
    return true;
}

static void tell(JavaThread *thread, Environment *environment, bool is_start) {
    void *callback = pointer_load_acquire(is_start ? &environment->on_start : &environment->on_death);
    if (!callback || !byte_load(is_start ? &environment->wants_start : &environment->wants_death)) return;
    HANDLE_SCOPE(thread);
    LOCAL_FRAME_SCOPE(thread);
    jthread self = to_jni(thread, thread_object(thread));
    mutator_block(thread_mutator(thread));
    if (is_start)
        ((jvmtiEventVMInit)callback)((jvmtiEnv *)environment, thread_env(thread), self);
    else
        ((jvmtiEventVMDeath)callback)((jvmtiEnv *)environment, thread_env(thread));
    mutator_unblock(thread_mutator(thread));
    take_exception(thread);
}

void agents_tell_of_start(JavaThread *thread) {
    u32_store(&jvmti_phase, JVMTI_PHASE_LIVE);
    for (Environment *each = environments_first(); each; each = environment_next(each)) tell(thread, each, true);
}

// Daemon threads still run, and may be inside an agent. So the phase stays.
void agents_tell_of_death(JavaThread *thread) {
    static AtomicByte was_told;
    if (byte_exchange_acq_rel(&was_told, true)) return;
    for (Environment *each = environments_first(); each; each = environment_next(each)) tell(thread, each, false);
}

bool module_load_late(JavaThread *thread, const char *name) {
    Ref text = KNOWN(thread, Modules) ? string_from_text(thread, name) : NULL_REF;
    if (!has_exception(thread)) CALL(thread, known.Modules_loadModule, ref_value(text));
    return !has_exception(thread);
}

bool agents_load_late(JavaThread *thread, const char *library, const char *arguments, Text *answer) {
    if (!options.allow_late_agents || strstr(library, "jdwp")) {
        text_printf(answer, options.allow_late_agents
                                ? "The debugger is not supported.\n"
                                : "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch "
                                  "target VM.\n");
        return false;
    }
    if (strcmp(library, "instrument") == 0 && !module_load_late(thread, "java.instrument")) return false;
    HANDLE_SCOPE(thread);
    LOCAL_FRAME_SCOPE(thread);
    mutator_block(thread_mutator(thread));
    AgentEntry *entry = find_entry(library, "Agent_OnAttach", answer);
    if (entry) text_printf(answer, "return code: %d", enter(entry, arguments));
    text_printf(answer, "\n");
    mutator_unblock(thread_mutator(thread));
    take_exception(thread);
    return entry;
}
