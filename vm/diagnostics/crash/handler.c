#include "vm/diagnostics/crash/handler.h"

#include "logging/file.h"
#include "logging/recorder.h"
#include "support/descriptors.h"
#include "support/faults.h"
#include "vm/diagnostics/breakage.h"
#include "vm/diagnostics/crash/report.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/tools_host.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

enum { SECONDS_PER_SECTION = 10 };

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { EARLIER_HANDLER_IS_A_SANITIZER = true };
#else
enum { EARLIER_HANDLER_IS_A_SANITIZER = false };
#endif

static struct sigaction earlier_actions[NSIG];
static FaultRecovery *try_recover;
static AtomicU32 reporter_id; // The first thread to crash.
static sigjmp_buf section_end;
static const char *wanted_path, *spare_path;
static volatile int report_file = -1, standard_error = STDERR_FILENO;

// It is given up if it fails, or if it hangs and the alarm ends the section, so that the other still gets the rest.
static void write_or_give_up(volatile int *descriptor, const char *line, size_t count) {
    int number = *descriptor;
    *descriptor = -1;
    if (number >= 0 && descriptor_write_all(number, line, count)) *descriptor = number;
}

void crash_say(const char *format, ...) {
    char line[2400];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t count = MIN((size_t)MAX(length, 0), sizeof line - 1);
    line[count++] = '\n';
    write_or_give_up(&report_file, line, count);
    write_or_give_up(&standard_error, line, count);
}

// Others may write in the spare folder too, so nothing there is followed or overwritten.
static const char *open_report_file(void) {
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK; // A pipe may have no reader.
    if ((report_file = open(wanted_path, flags | O_TRUNC, 0666)) >= 0) return wanted_path;
    report_file = open(spare_path, flags | O_EXCL, 0600);
    return spare_path;
}

// Unlike the rest of the report, this allocates, so it comes last.
static void save_recording(const Crash *crash) { recorder_finish("crash"); }

static void call_abort_hook(const Crash *crash) { options.abort_hook(); }

static void (*const SECTIONS[])(const Crash *) = {
    crash_report_signal,    crash_report_registers, crash_report_native_stack, crash_report_java_stack,
    crash_report_collector, crash_report_events,    crash_report_options,      save_recording,
};

static void run_section(void (*section)(const Crash *), const Crash *crash) {
    volatile bool is_cut_short = false;
    if (sigsetjmp(section_end, true)) is_cut_short = true;
    alarm(SECONDS_PER_SECTION); // It may need a lock that the crash has left taken, or a pipe may be full.
    if (is_cut_short)
        crash_say("  (the rest of this section cannot be read)");
    else
        section(crash);
}

static void on_alarm(int number) {
    pid_t reporter = (pid_t)u32_load(&reporter_id);
    if (reporter == gettid()) siglongjmp(section_end, true);
    tgkill(getpid(), reporter, number);
}

// The program may have had a use of its own for SIGALRM, or have blocked it.
static void set_alarm_handler(void (*handler)(int)) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler}, NULL);
    signal_unblock(SIGALRM);
}

static void write_report(const Crash *crash) {
    alarm(0);
    set_alarm_handler(on_alarm);
    const char *path = open_report_file();
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) run_section(SECTIONS[i], crash);
    set_alarm_handler(SIG_DFL); // The last alarm stays set, and ends the process if nothing else does.
    if (report_file >= 0)
        crash_say("\nThis report is saved as %s.", path);
    else
        crash_say("\nThis report could not be saved as %s.", wanted_path);
}

// A program that embeds the VM may have handled faults before, as some runtimes do for null pointers. What happens
// outside the VM, on its threads or in its native methods, is still for it to handle.
static bool try_earlier_handler(int number, siginfo_t *signal, void *context) {
    const struct sigaction *earlier = &earlier_actions[number];
    if (EARLIER_HANDLER_IS_A_SANITIZER || earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN)
        return false;
    bool is_in_vm =
        current_mutator ? u32_load(&current_mutator->state) == MUTATOR_RUNNING : faults_thread_is_prepared();
    if (is_in_vm || fatal_message()) return false;
    if (earlier->sa_flags & SA_SIGINFO)
        earlier->sa_sigaction(number, signal, context);
    else
        earlier->sa_handler(number);
    return true;
}

// The report ends the process. Another thread must not do so first, least of all with a status of success.
static void wait_if_crashing(void) {
    uint32_t reporter = u32_load(&reporter_id);
    if (reporter && reporter != (uint32_t)gettid())
        for (;;) pause();
}

static void on_fatal_signal(int number, siginfo_t *signal, void *context) {
    if (u32_load(&reporter_id) == (uint32_t)gettid()) siglongjmp(section_end, true);
    if (compiler_host_try_trap_at_fault(signal, context)) return;
    if (try_recover(signal, context) || try_earlier_handler(number, signal, context)) return;
    u32_cas_acq_rel(&reporter_id, 0, (uint32_t)gettid());
    wait_if_crashing();
    breakage_explain_crash();
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    Crash crash = {signal, *machine, machine->gregs, fatal_message()};
    tools_host_remove_files();
    write_report(&crash);
    if (options.abort_hook) run_section(call_abort_hook, &crash);
    *machine = crash.machine;

    // A fault happens again on return, now under the earlier handler: a sanitizer's, or the default, which dumps core.
    sigset_t faults = faults_signals();
    for (int each = 1; each < NSIG; each++)
        if (sigismember(&faults, each)) sigaction(each, &earlier_actions[each], NULL);
    if (signal->si_code <= 0 || number == SIGTRAP) raise(number);
}

void crash_handlers_install(FaultRecovery *recovery) {
    try_recover = recovery;
    wanted_path = file_name_expand(options.error_file ? options.error_file : "hs_err_pid%p.log");
    spare_path = file_name_expand("/tmp/hs_err_pid%p.log");
    atexit(wait_if_crashing);
    struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    sigset_t faults = faults_signals();
    for (int each = 1; each < NSIG; each++)
        if (sigismember(&faults, each)) sigaction(each, &action, &earlier_actions[each]);
}
