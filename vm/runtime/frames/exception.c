#include "vm/runtime/frames/exception.h"

#include "classloading/link/access.h"
#include "classloading/link/lookup.h"
#include "logging/log.h"
#include "support/console.h"
#include "support/unicode.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/backtrace.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

#include <string.h>

#define JAVA_LANG "java/lang/"
enum { MAX_CAUSES_PRINTED = 8 };

static Class *load_exception_class(JavaThread *thread, const char *class_name, const char *message) {
    CHECK(known.OutOfMemoryError, "%s early in the boot: %s", class_name, message ? message : "no message");
    SCOPED_TEXT(name);
    text_printf(&name, "%s%s", strchr(class_name, '/') ? "" : JAVA_LANG, class_name);
    return load_boot_class(thread, name.chars);
}

static Method *find_constructor(const Class *class, const char *descriptor) {
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->traits & TRAIT_CONSTRUCTOR && symbol_is(method->descriptor, descriptor)) return method;
    return NULL;
}

// The constructor has no parameter, or one.
static Ref construct(JavaThread *thread, Class *class, const char *descriptor, Handle argument) {
    Method *constructor = find_constructor(class, descriptor);
    if (!constructor) {
        throw_new(thread, "NoSuchMethodError", "%s: method '<init>%s' not found", class_java_name(class), descriptor);
        return NULL_REF;
    }
    if (!initialize_class(thread, class)) return NULL_REF;
    Handle exception = handle_new(thread, object_new(thread, class));
    if (!has_exception(thread)) CALL(thread, constructor, handle_value(exception), handle_value(argument));
    return has_exception(thread) ? NULL_REF : deref(exception);
}

static const char *constructor_descriptor(bool has_message) { return has_message ? "(Ljava/lang/String;)V" : "()V"; }

bool can_throw_instance_of(const Class *class, bool has_message) {
    return find_constructor(class, constructor_descriptor(has_message));
}

static Ref construct_with_message(JavaThread *thread, Class *class, const char *message) {
    LOG_INFO(TAGS_EXCEPTIONS, "Exception <a '%s'%s%s> made by the VM", class->name->text, message ? ": " : "",
             message ? message : "");
    HANDLE_SCOPE(thread);
    Handle string = handle_new(thread, string_from_text(thread, message));
    if (has_exception(thread)) return NULL_REF;
    return construct(thread, class, constructor_descriptor(message), string);
}

static void throw_unless_null(JavaThread *thread, Ref exception) {
    if (!ref_is_null(exception)) set_exception(thread, exception);
}

Ref exception_new(JavaThread *thread, const char *class_name, const char *message) {
    Class *class = load_exception_class(thread, class_name, message);
    return class ? construct_with_message(thread, class, message) : NULL_REF;
}

static void throw_message(JavaThread *thread, const char *class_name, const char *message) {
    take_exception(thread);
    throw_unless_null(thread, exception_new(thread, class_name, message));
}

void throw_instance_of(JavaThread *thread, Class *class, const char *message) {
    take_exception(thread);
    throw_unless_null(thread, construct_with_message(thread, class, message));
}

void throw_plain(JavaThread *thread, const char *class_name) { throw_message(thread, class_name, NULL); }

void throw_new(JavaThread *thread, const char *class_name, const char *format, ...) {
    SCOPED_TEXT(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    throw_message(thread, class_name, text_chars(&message));
}

void throw_wrapping_pending(JavaThread *thread, const char *class_name, const char *message) {
    static const char takes_cause[] = "(Ljava/lang/Throwable;)V";
    HANDLE_SCOPE(thread);
    Handle cause = handle_new(thread, take_exception(thread));
    Class *class = load_exception_class(thread, class_name, message);
    if (!class) return;
    if (!message && find_constructor(class, takes_cause)) {
        throw_unless_null(thread, construct(thread, class, takes_cause, cause));
        return;
    }
    Ref exception = construct_with_message(thread, class, message);
    if (!ref_is_null(exception)) set_ref(exception, known.Throwable_cause, deref(cause));
    throw_unless_null(thread, exception);
}

static const char *error_class_name(LoadStatus status) {
    switch (status) {
    case LOAD_CLASS_FORMAT: return "ClassFormatError";
    case LOAD_UNSUPPORTED_VERSION: return "UnsupportedClassVersionError";
    case LOAD_NO_CLASS_DEF: return "NoClassDefFoundError";
    case LOAD_INCOMPATIBLE_CHANGE: return "IncompatibleClassChangeError";
    case LOAD_ILLEGAL_ACCESS: return "IllegalAccessError";
    case LOAD_ABSTRACT_METHOD: return "AbstractMethodError";
    case LOAD_VERIFY: return "VerifyError";
    case LOAD_LINKAGE: return "LinkageError";
    case LOAD_ILLEGAL_STATE: return "IllegalStateException";
    case LOAD_OUT_OF_METADATA:
    case LOAD_OK: break;
    }
    FATAL("the load status %d has no exception", status);
}

void throw_load_error(JavaThread *thread, LoadError *error) {
    if (error->status == LOAD_OUT_OF_METADATA)
        throw_out_of_memory(thread, OUT_OF_METADATA);
    else
        throw_message(thread, error_class_name(error->status), text_chars(&error->message));
    text_free(&error->message);
}

void throw_null_pointer(JavaThread *thread) { throw_plain(thread, "NullPointerException"); }
void throw_division_by_zero(JavaThread *thread) { throw_message(thread, "ArithmeticException", "/ by zero"); }

void throw_index_out_of_bounds(JavaThread *thread, int32_t index, int32_t length) {
    throw_new(thread, "ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %d", index, length);
}

void throw_class_cast(JavaThread *thread, const Class *actual, const Class *wanted) {
    SCOPED_TEXT(origins);
    class_print_origins(&origins, actual, wanted);
    throw_new(thread, "ClassCastException", "class %s cannot be cast to class %s (%s)", class_java_name(actual),
              class_java_name(wanted), text_chars(&origins));
}

void throw_array_store(JavaThread *thread, const Class *actual) {
    throw_new(thread, "ArrayStoreException", "%s", class_java_name(actual));
}

void throw_illegal_monitor_state(JavaThread *thread) {
    throw_message(thread, "IllegalMonitorStateException", "current thread is not owner");
}

// No constructor runs, since there is no stack to run it on.
void throw_stack_overflow(JavaThread *thread) {
    CHECK(known.StackOverflowError, "the stack overflowed early in the boot");
    HANDLE_SCOPE(thread);
    take_exception(thread);
    // The handlers that unbind scoped values may overflow too, so the library must look on the stack from now on.
    thread->scoped_value_cache = root_of(NULL_REF);
    if (known.Thread_scopedValueBindings && !ref_is_null(root_get(thread->current)))
        set_ref(root_get(thread->current), known.Thread_scopedValueBindings, NULL_REF);
    Handle error = handle_new(thread, object_new(thread, known.StackOverflowError));
    if (handle_is_null(error)) return;
    throwable_fill_in_trace(thread, error);
    set_exception(thread, deref(error));
}

static bool is_boot_class_named(const Class *class, const char *class_name) {
    if (class->cld != boot_cld) return false;
    const char *name = class->name->text;
    if (strchr(class_name, '/')) return strcmp(name, class_name) == 0;
    return strncmp(name, JAVA_LANG, strlen(JAVA_LANG)) == 0 && strcmp(name + strlen(JAVA_LANG), class_name) == 0;
}

bool pending_exception_is(const JavaThread *thread, const char *class_name) {
    if (!has_exception(thread)) return false;
    for (const Class *class = object_class(pending_exception(thread)); class; class = class->super)
        if (is_boot_class_named(class, class_name)) return true;
    return false;
}

void exception_print_summary(Text *text, Ref exception) {
    class_print_name(text, object_class(exception));
    Ref message = get_ref(exception, known.Throwable_detailMessage);
    if (ref_is_null(message)) return;
    text_printf(text, ": ");
    string_print(text, message);
}

void exception_print(Ref exception) {
    SCOPED_TEXT(text);
    for (int depth = 0; depth < MAX_CAUSES_PRINTED; depth++) {
        exception_print_summary(&text, exception);
        for (int32_t i = 0; i < throwable_trace_depth(exception); i++) {
            text_printf(&text, "\n\tat ");
            java_frame_print(&text, throwable_trace_frame(exception, i));
        }
        Ref cause = get_ref(exception, known.Throwable_cause);
        if (ref_is_null(cause) || ref_same(cause, exception)) break;
        text_printf(&text, "\nCaused by: ");
        exception = cause;
    }
    SCOPED_TEXT(standard);
    text_append_standard(&standard, text.chars, text.length);
    console_error("%s\n", standard.chars);
}
