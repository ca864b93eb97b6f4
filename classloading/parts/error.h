// Why a class cannot be loaded or linked. classloading/ never throws: vm/ turns these into Java errors.
#pragma once

#include "support/text.h"

typedef enum {
    LOAD_OK,
    LOAD_CLASS_FORMAT,
    LOAD_UNSUPPORTED_VERSION,
    LOAD_NO_CLASS_DEF,
    LOAD_INCOMPATIBLE_CHANGE,
    LOAD_ILLEGAL_ACCESS,
    LOAD_ABSTRACT_METHOD,
    LOAD_VERIFY,
    LOAD_LINKAGE,
    LOAD_ILLEGAL_STATE,   // From defining a module.
    LOAD_OUT_OF_METADATA, // A collection may help.
} LoadStatus;

// Starts as all zeroes. A function that takes one fills it in when it returns false or NULL.
typedef struct {
    LoadStatus status;
    Text message; // Worded as `java` users know it. The receiver frees it.
} LoadError;

// Returns false, so that a failing check can end with it. A NULL `error` is allowed.
bool load_fail(LoadError *error, LoadStatus status, const char *format, ...) PRINTF_LIKE(3);
