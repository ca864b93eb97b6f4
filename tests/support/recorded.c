#include "tests/support/recorded.h"

#include "gc/gc.h"
#include "logging/recorder.h"
#include "support/check.h"

#include <signal.h>
#include <stdlib.h>

static void save(void) { recorder_finish("exit"); }

static void save_and_die(int number) {
    recorder_finish("crash");
    (void)raise(number);
}

void record_test_if_asked(void) {
    const char *file = getenv("RAPIDAN_TEST_RECORDING");
    if (!file) return;
    SCOPED_TEXT(why_not);
    CHECK(recorder_start(file, "A check of a lab", gc_record_sample, &why_not), "%s", why_not.chars);
    (void)atexit(save);
    struct sigaction once = {.sa_handler = save_and_die, .sa_flags = SA_RESETHAND};
    sigaction(SIGABRT, &once, NULL);
    sigaction(SIGSEGV, &once, NULL);
}
