// When agents and tools start and end.
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/tools_host.h"
#include "vm/tools/agents/loading.h"
#include "vm/tools/attaching.h"
#include "vm/tools/counters.h"

#include <unistd.h>

static pid_t own_process;

bool tools_host_prepare(void *java_vm, Text *why_not) {
    own_process = getpid();
    return agents_load_at_start(java_vm, why_not);
}

bool tools_host_start(JavaThread *thread) {
    if (options.use_counters && !options.hide_counters) counters_start();
    if (options.reduce_signals && !options.disable_attaching) attaching_try_listen(); // No signal could ask for it.
    agents_tell_of_start(thread);
    if (options.starts_management_agent && KNOWN(thread, JmxAgent))
        call_method(thread, known.JmxAgent_start, &NO_VALUE);
    return !has_exception(thread);
}

void tools_host_program_has_ended(JavaThread *thread) { agents_tell_of_death(thread); }

void tools_host_remove_files(void) {
    if (getpid() != own_process) return;
    counters_remove_file();
    attaching_remove_socket();
}
