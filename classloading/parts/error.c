#include "classloading/parts/error.h"

bool load_fail(LoadError *error, LoadStatus status, const char *format, ...) {
    if (!error) return false;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&error->message, format, arguments);
    va_end(arguments);
    return false;
}
