// Preloaded, this answers the VM's calls as badly as their manual pages allow. Other libraries are left alone.
//
// UNKIND names the calls, with spaces between. "mmap:7" is the seventh and all later ones. Each call that has been
// answered so leaves a file of its name, with ".unkind", in the current folder.
#include <atomic_ops.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
// Zero if this call is to be answered well, or else how many have been chosen so far.
#define CHOSEN(name)                                       \
    ({                                                     \
        static unsigned count;                             \
        choose(name, &count, __builtin_return_address(0)); \
    })

static unsigned choose(const char *name, unsigned *count, void *caller) {
    const char *setting = strstr(getenv("UNKIND") ?: "", name);
    Dl_info library;
    if (!setting || !dladdr(caller, &library) || !strstr(library.dli_fname, "libjvm.so")) return 0;
    unsigned first = setting[strlen(name)] == ':' ? strtoul(setting + strlen(name) + 1, NULL, 10) : 1;
    unsigned number = AO_int_fetch_and_add1(count) + 1;
    if (number == first) {
        char path[64];
        (void)snprintf(path, sizeof path, "%s.unkind", name);
        close(creat(path, 0666));
    }
    return number < first ? 0 : number - first + 1;
}

static long fail(int error) {
    errno = error;
    return -1;
}

ssize_t write(int descriptor, const void *bytes, size_t length) {
    unsigned turn = CHOSEN("write");
    if (turn % 3) return fail(turn % 3 == 1 ? EINTR : EAGAIN);
    return REAL(write)(descriptor, bytes, turn && length > 7 ? 7 : length);
}

int sem_wait(sem_t *semaphore) { return CHOSEN("sem_wait") % 2 ? (int)fail(EINTR) : REAL(sem_wait)(semaphore); }

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return CHOSEN("cond_wait") % 2 ? 0 : REAL(pthread_cond_wait)(condition, mutex);
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *deadline) {
    return CHOSEN("clockwait") % 2 ? 0 : REAL(pthread_cond_clockwait)(condition, mutex, clock, deadline);
}

long syscall(long number, ...) {
    va_list list;
    va_start(list, number);
    long words[6];
    for (int i = 0; i < 6; i++) words[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_membarrier && CHOSEN("membarrier")) return fail(ENOSYS);
    unsigned turn = number == SYS_futex && (words[1] & FUTEX_CMD_MASK) != FUTEX_WAKE ? CHOSEN("futex") : 0;
    if (turn % 3) return turn % 3 == 1 ? fail(EINTR) : 0;
    return REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

void *mmap64(void *start, size_t length, int protection, int flags, int descriptor, off64_t offset) {
    if (protection & PROT_EXEC && CHOSEN("executable")) return (void *)fail(EACCES);
    return CHOSEN("mmap") ? (void *)fail(ENOMEM) : REAL(mmap64)(start, length, protection, flags, descriptor, offset);
}

void *mremap(void *start, size_t length, size_t new_length, int flags, ...) {
    return CHOSEN("mremap") ? (void *)fail(EINVAL) : REAL(mremap)(start, length, new_length, flags);
}

int madvise(void *start, size_t length, int advice) {
    return CHOSEN("madvise") ? (int)fail(EINVAL) : REAL(madvise)(start, length, advice);
}

int memfd_create(const char *name, unsigned flags) {
    return CHOSEN("memfd_create") ? (int)fail(ENOSYS) : REAL(memfd_create)(name, flags);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    return CHOSEN("pthread_create") ? EAGAIN : REAL(pthread_create)(thread, attributes, run, argument);
}

int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    return CHOSEN("getattr") ? ENOMEM : REAL(pthread_getattr_np)(thread, attributes);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *allowed) {
    return CHOSEN("affinity") ? (int)fail(EINVAL) : REAL(sched_getaffinity)(process, size, allowed);
}

int sigaltstack(const stack_t *stack, stack_t *old) {
    return CHOSEN("sigaltstack") ? (int)fail(EPERM) : REAL(sigaltstack)(stack, old);
}
