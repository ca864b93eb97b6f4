#include "support/faults.h"

#include "support/memory.h"

#include <pthread.h>

enum { HANDLER_STACK_BYTES = (RAPIDAN_CHECKED ? 256 : 64) * KB };

static __thread void *handler_stack;
static __thread bool is_prepared;

bool faults_thread_is_prepared(void) { return is_prepared; }

sigset_t faults_signals(void) {
    static const int NUMBERS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) sigaddset(&signals, NUMBERS[i]);
    return signals;
}

void faults_prepare_thread(void) {
    is_prepared = true;
    sigset_t signals = faults_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    // A thread may come with a second stack, from a sanitizer or from the program that embeds the VM.
    stack_t existing;
    if (sigaltstack(NULL, &existing) || !(existing.ss_flags & SS_DISABLE)) return;
    handler_stack = memory_try_reserve(HANDLER_STACK_BYTES);
    if (handler_stack) sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = HANDLER_STACK_BYTES}, NULL);
}

void faults_release_thread(void) {
    is_prepared = false;
    if (!handler_stack) return;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    memory_unreserve(handler_stack, HANDLER_STACK_BYTES);
    handler_stack = NULL;
}

void signal_unblock(int number) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}
