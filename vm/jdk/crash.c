// The process is already broken when this runs, so it takes no lock, allocates nothing, and gives up any section of the
// report that faults in its turn.
#include "vm/jdk/crash.h"

#include "classloading/class.h"
#include "codecache/nmethod.h"
#include "gc/postmortem.h"
#include "logging/events.h"
#include "logging/recorder.h"
#include "support/clock.h"
#include "vm/jdk/memory_faults.h"
#include "vm/runtime/breakage.h"
#include "vm/runtime/options.h"
#include "vm/runtime/stack_walk.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The header lies in GCC's own folder, where other tools that read this file do not look.
#if RAPIDAN_HAS_LIBBACKTRACE && __has_include(<backtrace.h>)
#define HAS_SOURCE_LINES
#include <backtrace.h>
#endif

enum { MOST_FRAMES = 48, SECONDS_ALLOWED = 20, CRASH_STACK_BYTES = 256 * KB };

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};

typedef struct {
    const siginfo_t *signal;
    const mcontext_t *machine;
} Crash;

static struct sigaction earlier_actions[NSIG];
static AtomicU32 reporter_id; // The first thread to crash.
static sigjmp_buf section_end;
static int report_file = -1;
static __thread void *crash_stack;

static PRINTF_LIKE(1) void say(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t count = MIN((size_t)MAX(length, 0), sizeof line - 1);
    line[count++] = '\n';
    if (report_file >= 0 && write(report_file, line, count) < 0) report_file = -1;
    if (write(STDERR_FILENO, line, count) < 0) return;
}

static void report_signal(const Crash *crash) {
    char thread_name[16] = "";
    pthread_getname_np(pthread_self(), thread_name, sizeof thread_name);
    say("\nrapidan %s has crashed after %ld ms: SIG%s in thread %d (%s) of process %d", RAPIDAN_VERSION,
        clock_uptime_ns() / NS_PER_MS, sigabbrev_np(crash->signal->si_signo), gettid(), thread_name, getpid());
    if (crash->signal->si_code > 0) say("The faulting address is %p.", crash->signal->si_addr);
}

static void report_registers(const Crash *crash) {
    static const char *const NAMES[] = {"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15", "rdi",
                                        "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp", "rip", "efl"};
    if (crash->signal->si_signo == SIGABRT) return;
    const greg_t *values = crash->machine->gregs;
    say("\nRegisters:");
    for (size_t i = 0; i < COUNT_OF(NAMES); i += 3)
        say("  %3s %016llx  %3s %016llx  %3s %016llx", NAMES[i], values[i], NAMES[i + 1], values[i + 1], NAMES[i + 2],
            values[i + 2]);
}

static void say_compiled(const uint8_t *pc) {
    const NMethod *nmethod = nmethod_at(pc);
    if (!nmethod) {
        say("  %p, in a stub of the code cache", (void *)pc);
        return;
    }
    const NMethodDetails *details = nmethod->details;
    say("  %s.%s (compilation %u, offset %#tx)", details->method->holder->name->text, details->method->name->text,
        details->compile_id, pc - details->code);
}

static void say_address(uintptr_t address) {
    Dl_info found;
    if (dladdr((void *)address, &found))
        say("  %s %s+%#lx", found.dli_sname ? found.dli_sname : "?", found.dli_fname,
            address - (uintptr_t)found.dli_fbase);
    else if (code_contains(address))
        say_compiled((const uint8_t *)address);
    else
        say("  %#lx, in no library", address);
}

#ifdef HAS_SOURCE_LINES
static void ignore_error(void *context, const char *message, int number) {}

static int say_source_line(void *has_said, uintptr_t address, const char *file, int line, const char *function) {
    if (!function || !file) return 0;
    say("  %s (%s:%d)", function, file, line);
    *(bool *)has_said = true;
    return 0;
}

static void say_native_frame(uintptr_t address) {
    static struct backtrace_state *debug_information;
    if (!debug_information) debug_information = backtrace_create_state(NULL, false, ignore_error, NULL);
    bool has_said = false;
    if (debug_information) backtrace_pcinfo(debug_information, address, say_source_line, ignore_error, &has_said);
    if (!has_said) say_address(address);
}
#else
static void say_native_frame(uintptr_t address) { say_address(address); }
#endif

static void report_native_stack(const Crash *crash) {
    say("\nNative stack:");
    uintptr_t faulting = (uintptr_t)crash->machine->gregs[REG_RIP];
    say_native_frame(faulting);
    void *addresses[MOST_FRAMES];
    int count = backtrace(addresses, MOST_FRAMES);
    int first = 0;
    while (first < count && (uintptr_t)addresses[first] != faulting) first++;
    // One byte before a return address lies in the call.
    for (int i = first + 1; i < count; i++) say_native_frame((uintptr_t)addresses[i] - 1);
}

static void report_java_stack(const Crash *crash) {
    if (!current_thread()) return;
    say("\nJava stack:");
    StackWalk walk = stack_walk_start(current_thread());
    JavaFrame frame;
    for (int depth = 0; depth < MOST_FRAMES && stack_walk_next(&walk, &frame); depth++) {
        const Method *method = frame.method;
        if (method_is_native(method))
            say("  %s.%s%s (native)", method->holder->name->text, method->name->text, method->descriptor->text);
        else
            say("  %s.%s%s (bci %d, line %d)", method->holder->name->text, method->name->text, method->descriptor->text,
                frame.bci, method_line_number(method, frame.bci));
    }
}

static void report_collector(const Crash *crash) {
    say("\nCollector:");
    gc_describe_for_crash(crash->signal->si_code > 0 ? (uintptr_t)crash->signal->si_addr : 0, say);
}

static void report_events(const Crash *crash) {
    if (event_recall(0)) say("\nRecent events, newest first:");
    const Event *event = NULL;
    for (unsigned age = 0; (event = event_recall(age)); age++)
        say("  %8ld us  %s: %s", event->uptime_ns / NS_PER_US, event->kind, event->subject);
}

static void report_options(const Crash *crash) {
    say("\nJDK: %s\nProgram: %s", options.java_home, options_property("sun.java.command") ?: "(embedded)");
    for (size_t i = 0; i < options.vm_arguments.count; i++) say("Option: %s", options.vm_arguments.items[i]);
}

// Unlike the rest of the report, this allocates, so it comes last.
static void save_recording(const Crash *crash) { recorder_finish("crash"); }

static void (*const SECTIONS[])(const Crash *) = {
    report_signal,    report_registers, report_native_stack, report_java_stack,
    report_collector, report_events,    report_options,      save_recording,
};

static void open_report_file(void) {
    if (!options.error_file) return;
    const char *mark = strstr(options.error_file, "%p");
    char path[1024];
    if (mark)
        snprintf(path, sizeof path, "%.*s%d%s", (int)(mark - options.error_file), options.error_file, getpid(),
                 mark + 2);
    report_file = open(mark ? path : options.error_file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (report_file < 0) say("The crash report cannot be saved as %s.", options.error_file);
}

static void run_section(void (*section)(const Crash *), const Crash *crash) {
    if (sigsetjmp(section_end, true))
        say("  (the rest of this section cannot be read)");
    else
        section(crash);
}

static void on_fatal_signal(int number, siginfo_t *signal, void *context) {
    if (memory_faults_try_recover(signal, context)) return;
    uint32_t reporter = u32_cas_acq_rel(&reporter_id, 0, (uint32_t)gettid());
    if (reporter == (uint32_t)gettid()) siglongjmp(section_end, true);
    if (reporter)
        for (;;) pause();   // The first report ends the process.
    alarm(SECONDS_ALLOWED); // In case it needs a lock of the C library that the crash left taken.

    breakage_explain_crash();
    open_report_file();
    Crash crash = {signal, &((ucontext_t *)context)->uc_mcontext};
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) run_section(SECTIONS[i], &crash);

    // A fault happens again on return, now under the earlier handler: a sanitizer's, or the default, which dumps core.
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &earlier_actions[FATAL_SIGNALS[i]], NULL);
    if (signal->si_code <= 0 || number == SIGTRAP) raise(number);
}

// A thread may come with such a stack, from a sanitizer or from the program that embeds the VM.
void crash_stack_install(void) {
    stack_t existing;
    if (sigaltstack(NULL, &existing) || !(existing.ss_flags & SS_DISABLE)) return;
    crash_stack = memory_try_reserve(CRASH_STACK_BYTES);
    if (crash_stack) sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = CRASH_STACK_BYTES}, NULL);
}

void crash_stack_remove(void) {
    if (!crash_stack) return;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    memory_unreserve(crash_stack, CRASH_STACK_BYTES);
    crash_stack = NULL;
}

void crash_handlers_install(void) {
    struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, &earlier_actions[FATAL_SIGNALS[i]]);
}
