#include "vm/jdk/lang/signals.h"

#include "support/faults.h"
#include "support/parse.h"
#include "vm/diagnostics/leaks/leaks.h"
#include "vm/diagnostics/thread_dump.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/host.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/threads/threads.h"
#include "vm/runtime/tools_host.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>

// How jdk.internal.misc.Signal names handlers. Any other value is the address of a native one.
#define HANDLER_REFUSED ((void *)-1)
#define HANDLER_IGNORE ((void *)SIG_IGN)
#define HANDLER_JAVA ((void *)2)

enum { REPORT_REQUEST = NSIG };

static AtomicU32 pending_counts[NSIG + 1];
static sem_t any_pending;

static void note_signal(int number) {
    int saved_errno = errno;
    u32_add_acq_rel(&pending_counts[number], 1);
    sem_post(&any_pending);
    errno = saved_errno;
}

// Told apart from the handler of a program that wants SIGUSR1 for itself.
static void note_report_request(int number) { note_signal(REPORT_REQUEST); }

static void do_nothing(int number) {}

static void *current_handler(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) ? HANDLER_REFUSED : (void *)action.sa_handler;
}

static bool install(int number, void (*handler)(int)) {
    return sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL) == 0;
}

static bool is_shutdown_signal(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

static bool is_kept_by_vm(int number) {
    return number == SIGSEGV || number == SIGILL || number == SIGFPE || number == SIGQUIT;
}

// A child process would inherit SIG_IGN, but gets the default in place of a handler. An embedder's handler stays.
static void ignore_in_this_process(int number) {
    void *handler = current_handler(number);
    if (handler == SIG_DFL || handler == SIG_IGN) install(number, do_nothing);
}

void signals_initialize(void) {
    sem_init(&any_pending, 0, 0);
    // A failed write must be an IOException.
    ignore_in_this_process(SIGPIPE);
    ignore_in_this_process(SIGXFSZ);
    if (!options.reduce_signals) install(SIGQUIT, note_signal);
    if (options.leak_report || (!options.reduce_signals && current_handler(SIGUSR1) == SIG_DFL))
        install(SIGUSR1, note_report_request);
}

// The process may have been started with these blocked. A child would inherit that from the thread that starts it, and
// then outlive Process.destroy().
void signals_prepare_thread(void) {
    if (options.reduce_signals) return;
    sigset_t signals;
    sigemptyset(&signals);
    for (int number = 1; number <= SIGTERM; number++)
        if (is_shutdown_signal(number)) sigaddset(&signals, number);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

static int wait_for_signal(JavaThread *thread) {
    BLOCKED_SCOPE(thread_mutator(thread));
    while (sem_wait(&any_pending)) CHECK(errno == EINTR, "waiting for a signal failed: %s", strerror(errno));
    int number = 1;
    while (!u32_load_acquire(&pending_counts[number])) number++;
    u32_add_acq_rel(&pending_counts[number], -1);
    return number;
}

static void dispatch(JavaThread *thread, int number) {
    if (KNOWN(thread, Signal)) CALL(thread, known.Signal_dispatch, int_value(number));
    if (has_exception(thread)) exception_print(take_exception(thread));
}

static _Noreturn void dispatch_for_ever(JavaThread *thread) {
    if (!options.reduce_signals) signal_unblock(SIGQUIT); // One thread that takes it is enough.
    if (current_handler(SIGUSR1) == note_report_request) signal_unblock(SIGUSR1);
    for (;;) {
        int number = wait_for_signal(thread);
        if (number == REPORT_REQUEST)
            leaks_report_on_signal();
        else if (number != SIGQUIT)
            dispatch(thread, number);
        else if (!tools_host_try_attach())
            thread_dump_print(thread);
    }
}

void host_start_signal_thread(JavaThread *thread) {
    thread_start_service(thread, "Signal Dispatcher", dispatch_for_ever);
}

EXPORT jint JVM_FindSignal(const char *name) {
    if (after_prefix(name, "SIG")) name = after_prefix(name, "SIG");
    // The C library knows these two by other names.
    if (strcmp(name, "IO") == 0) return SIGIO;
    if (strcmp(name, "CLD") == 0) return SIGCHLD;
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) && strcmp(sigabbrev_np(number), name) == 0) return number;
    return -1;
}

// A shutdown signal that was ignored at the start, as under nohup, stays ignored.
EXPORT void *JVM_RegisterSignal(jint number, void *handler) {
    if (is_kept_by_vm(number) || (is_shutdown_signal(number) && options.reduce_signals)) return HANDLER_REFUSED;
    void *old = current_handler(number);
    if (is_shutdown_signal(number) && old == HANDLER_IGNORE) return HANDLER_IGNORE;
    if (!install(number, handler == HANDLER_JAVA ? note_signal : (void (*)(int))handler)) return HANDLER_REFUSED;
    return old == note_signal ? HANDLER_JAVA : old;
}

EXPORT jboolean JVM_RaiseSignal(jint number) {
    if (options.reduce_signals && (is_shutdown_signal(number) || number == SIGQUIT)) return JNI_FALSE;
    if (is_shutdown_signal(number) && current_handler(number) == HANDLER_IGNORE) return JNI_FALSE;
    return raise(number) == 0;
}
