// Criterion cannot start under ThreadSanitizer. In that build this header takes its place, so that the same tests run:
// it has as much of the interface as the suites of `./dev test threads` use, and runner.c has the main().
#pragma once

#include "support/check.h"

#include <string.h>

typedef struct PlainTest {
    const char *suite, *name;
    void (*body)(void); // NULL if this holds the options of a whole suite.
    struct PlainTest *next;

    void (*init)(void);
    unsigned timeout; // In seconds.
    int signal;       // That must end it.
    bool disabled;
} PlainTest;

void plain_test_register(PlainTest *test);

#define REGISTER_TEST(identifier, ...)                                     \
    __attribute__((constructor)) static void register_##identifier(void) { \
        static PlainTest test = {__VA_ARGS__};                             \
        plain_test_register(&test);                                        \
    }

// NOLINTBEGIN(readability-identifier-naming): the names are Criterion's.
#define TestSuite(suite_name, ...) REGISTER_TEST(suite_name, .suite = #suite_name, __VA_ARGS__) struct PlainTest
#define Test(suite_name, test_name, ...)                                              \
    static void suite_name##_##test_name(void);                                       \
    REGISTER_TEST(suite_name##_##test_name, .suite = #suite_name, .name = #test_name, \
                  .body = suite_name##_##test_name, __VA_ARGS__)                      \
    static void suite_name##_##test_name(void)

#define cr_assert(condition, ...) CHECK(condition, "an assertion fails. " __VA_ARGS__)
#define cr_assert_fail(...) cr_assert(false, __VA_ARGS__)
#define cr_assert_not(condition, ...) cr_assert(!(condition), __VA_ARGS__)
#define cr_assert_null(pointer, ...) cr_assert(!(pointer), __VA_ARGS__)
#define cr_assert_not_null(pointer, ...) cr_assert(pointer, __VA_ARGS__)
#define cr_assert_eq(one, other, ...) cr_assert((one) == (other), __VA_ARGS__)
#define cr_assert_neq(one, other, ...) cr_assert((one) != (other), __VA_ARGS__)
#define cr_assert_lt(one, other, ...) cr_assert((one) < (other), __VA_ARGS__)
#define cr_assert_leq(one, other, ...) cr_assert((one) <= (other), __VA_ARGS__)
#define cr_assert_gt(one, other, ...) cr_assert((one) > (other), __VA_ARGS__)
#define cr_assert_geq(one, other, ...) cr_assert((one) >= (other), __VA_ARGS__)
#define cr_assert_str_eq(one, other, ...) cr_assert(!strcmp(one, other), __VA_ARGS__)
#define cr_assert_arr_eq(one, other, size_bytes, ...) cr_assert(!memcmp(one, other, size_bytes), __VA_ARGS__)
#define cr_assert_stdout_eq_str(text) cr_assert_str_eq(redirected_stdout(), text)
// NOLINTEND(readability-identifier-naming)
