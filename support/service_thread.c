#include "support/service_thread.h"

#include "support/faults.h"
#include "support/memory.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    void *(*run)(void *argument);
    void *argument;
} Service;

static void *run_service(void *record) {
    Service service = *(Service *)record;
    free(record);
    pthread_setname_np(pthread_self(), service.name);
    faults_prepare_thread();
    service.run(service.argument);
    faults_release_thread();
    return NULL;
}

int service_thread_start(const char *name, size_t stack_bytes, void *(*run)(void *argument), void *argument) {
    Service *service = NEW(Service);
    *service = (Service){name, run, argument};
    sigset_t blocked;
    sigfillset(&blocked);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    int error = pthread_attr_setsigmask_np(&attributes, &blocked);
    if (!error) error = pthread_create(&thread, &attributes, run_service, service);
    pthread_attr_destroy(&attributes);
    if (error) free(service);
    return error;
}
