// Runs each test in a process of its own, as Criterion does: PROGRAM [--filter 'SUITE/NAME'], with wildcards.
#include "tests/plain_runner/criterion/criterion.h"
#include "tests/plain_runner/criterion/redirect.h"

#include "support/clock.h"
#include "support/text.h"

#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static PlainTest *tests, **tests_end = &tests;

// The first report fails its test. The collector's threads never end, so there is no point in waiting for them.
__attribute__((visibility("default"))) const char *__tsan_default_options(void) {
    return "halt_on_error=1:atexit_sleep_ms=0";
}

void plain_test_register(PlainTest *test) {
    *tests_end = test;
    tests_end = &test->next;
}

void cr_redirect_stdout(void) { CHECK(dup2(memfd_create("stdout", 0), STDOUT_FILENO) >= 0, "no file for stdout"); }

const char *redirected_stdout(void) {
    static char text[4 * KB];
    fflush(stdout);
    CHECK(pread(STDOUT_FILENO, text, sizeof text - 1, 0) >= 0, "stdout is not redirected");
    return text;
}

static PlainTest suite_of(const PlainTest *test) {
    for (const PlainTest *suite = tests; suite; suite = suite->next)
        if (!suite->body && !strcmp(suite->suite, test->suite)) return *suite;
    return (PlainTest){0};
}

static _Noreturn void run(const PlainTest *test) {
    PlainTest suite = suite_of(test);
    alarm(test->timeout ? test->timeout : suite.timeout);
    if (suite.init) suite.init();
    if (test->init) test->init();
    test->body();
    _exit(0);
}

static bool passes(const PlainTest *test) {
    fflush(stdout);
    pid_t child = fork();
    if (!child) run(test);
    int status = 0;
    CHECK(child > 0 && waitpid(child, &status, 0) == child, "no process for %s", test->name);
    return test->signal ? WIFSIGNALED(status) && WTERMSIG(status) == test->signal : status == 0;
}

int main(int argc, char **argv) {
    const char *filter = argc == 3 && !strcmp(argv[1], "--filter") ? argv[2] : "*";
    unsigned passed_count = 0, failed_count = 0;
    for (const PlainTest *test = tests; test; test = test->next) {
        SCOPED_TEXT(name);
        text_printf(&name, "%s/%s", test->suite, test->body ? test->name : "");
        if (!test->body || test->disabled || fnmatch(filter, name.chars, 0)) continue;
        int64_t start_ns = clock_now_ns();
        bool has_passed = passes(test);
        printf("%s %5.1f s  %s\n", has_passed ? "ok  " : "FAIL", (double)(clock_now_ns() - start_ns) / NS_PER_SECOND,
               name.chars);
        ++*(has_passed ? &passed_count : &failed_count);
    }
    printf("%u passed, %u failed\n", passed_count, failed_count);
    return failed_count || !passed_count;
}
