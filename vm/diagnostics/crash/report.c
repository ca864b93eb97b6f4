#include "vm/diagnostics/crash/report.h"

#include "gc/observe/postmortem.h"
#include "logging/events.h"
#include "support/clock.h"
#include "vm/runtime/options/options.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

void crash_report_signal(const Crash *crash) {
    char thread_name[16] = "";
    pthread_getname_np(pthread_self(), thread_name, sizeof thread_name);
    crash_say("\nrapidan %s has crashed after %ld ms: SIG%s in thread %d (%s) of process %d", RAPIDAN_VERSION,
              clock_uptime_ns() / NS_PER_MS, sigabbrev_np(crash->signal->si_signo), gettid(), thread_name, getpid());
    if (crash->signal->si_code > 0) crash_say("The faulting address is %p.", crash->signal->si_addr);
    if (crash->failed_check) crash_say("It is an %s", crash->failed_check);
}

void crash_report_registers(const Crash *crash) {
    static const char *const NAMES[] = {"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15", "rdi",
                                        "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp", "rip", "efl"};
    if (crash->signal->si_signo == SIGABRT) return;
    const greg_t *values = crash->machine.gregs;
    crash_say("\nRegisters:");
    for (size_t i = 0; i < COUNT_OF(NAMES); i += 3)
        crash_say("  %3s %016llx  %3s %016llx  %3s %016llx", NAMES[i], values[i], NAMES[i + 1], values[i + 1],
                  NAMES[i + 2], values[i + 2]);
}

void crash_report_collector(const Crash *crash) {
    crash_say("\nCollector:");
    gc_describe_for_crash(crash->signal->si_code > 0 ? (uintptr_t)crash->signal->si_addr : 0, crash_say);
}

void crash_report_events(const Crash *crash) {
    EventCursor cursor = {0};
    const Event *event = event_recall_next(&cursor);
    if (event) crash_say("\nRecent events, newest first:");
    for (; event; event = event_recall_next(&cursor))
        crash_say("  %8ld us  %s: %s", event->uptime_ns / NS_PER_US, event->kind, event->subject);
}

void crash_report_options(const Crash *crash) {
    crash_say("\nJDK: %s\nProgram: %s", options.java_home, options_property("sun.java.command") ?: "(embedded)");
    for (size_t i = 0; i < options.vm_arguments.count; i++) crash_say("Option: %s", options.vm_arguments.items[i]);
    crash_say("Heap: at most %zuM; processors: %u", options.max_heap_bytes / MB, options.processor_count);
    if (options.stress_class_unloading)
        crash_say("Seed: -XX:StressSeed=%u", options.stress_seed);
    else
        crash_say("Seed: none, for there is no -XX:+StressClassUnloading");
}
