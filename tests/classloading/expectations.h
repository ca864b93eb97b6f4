#pragma once

#include "tests/classloading/host.h"

#include <criterion/criterion.h>

// That a step gave nothing, and that `last_error` says why. Leaves it empty.
#define ASSERT_FAILS(result, expected_status, words)                                                      \
    do {                                                                                                  \
        cr_assert(!(result), "no error, where \"%s\" was expected", words);                               \
        cr_assert(strstr(text_chars(&last_error.message), words), "%s", text_chars(&last_error.message)); \
        cr_assert_eq(last_error.status, expected_status);                                                 \
        text_free(&last_error.message);                                                                   \
    } while (0)
