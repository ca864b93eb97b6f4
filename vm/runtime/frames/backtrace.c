// A backtrace is an Object[]. First comes a long[]: a word with a flag and the depth, then one word for each frame. The
// mirrors of the classes that could unload follow.
#include "vm/runtime/frames/backtrace.h"

#include "classloading/cld.h"
#include "classloading/modules.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"

#include <string.h>

enum { BCI_SHIFT = 48, TOP_FRAME_IS_HIDDEN = 1, DEPTH_SHIFT = 1, RESERVED_DEPTH = 128 };

typedef struct {
    VECTOR(uint64_t) words;
    VECTOR(Class *) unloadable;
} Trace;

static void trace_free(Trace *trace) {
    VECTOR_FREE(&trace->words);
    VECTOR_FREE(&trace->unloadable);
}

static void trace_add(Trace *trace, JavaFrame frame) {
    if (frame.method->traits & TRAIT_HIDDEN) {
        if (trace->words.count == 1) trace->words.items[0] = TOP_FRAME_IS_HIDDEN;
        return;
    }
    VECTOR_PUSH(&trace->words, (uint64_t)(uint16_t)frame.bci << BCI_SHIFT | (uintptr_t)frame.method);
    Class *holder = method_source(frame.method);
    size_t count = trace->unloadable.count;
    if (!holder->cld->is_permanent && (count == 0 || trace->unloadable.items[count - 1]->cld != holder->cld))
        VECTOR_PUSH(&trace->unloadable, holder);
}

// The calls that make the exception are no part of its trace: fillInStackTrace(), under its own constructors.
static Trace trace_capture(JavaThread *thread, const Class *thrown, size_t max_depth) {
    Trace trace = {0};
    VECTOR_PUSH(&trace.words, 0);
    StackWalk walk = stack_walk_start(thread);
    JavaFrame frame;
    bool more = stack_walk_next(&walk, &frame);
    while (more && frame.method->name == known.Throwable_fillInStackTrace->name &&
           class_is_subtype(thrown, frame.method->holder))
        more = stack_walk_next(&walk, &frame);
    while (more && frame.method->traits & TRAIT_CONSTRUCTOR && class_is_subtype(thrown, frame.method->holder))
        more = stack_walk_next(&walk, &frame);
    for (; more && trace.words.count <= max_depth; more = stack_walk_next(&walk, &frame)) trace_add(&trace, frame);
    return trace;
}

static bool give_room(JavaThread *thread, Handle throwable, size_t depth, size_t mirror_count) {
    HANDLE_SCOPE(thread);
    Handle words = handle_new(thread, primitive_array_new(thread, TYPE_LONG, (int32_t)depth + 1));
    Ref backtrace = handle_is_null(words) ? NULL_REF : array_new_of(thread, known.Object, (int32_t)mirror_count + 1);
    if (ref_is_null(backtrace)) return false;
    array_set(backtrace, 0, deref(words));
    set_ref(deref(throwable), known.Throwable_backtrace, backtrace);
    return true;
}

static uint64_t *words_of(Ref throwable) {
    return array_data(array_get(get_ref(throwable, known.Throwable_backtrace), 0));
}

static void trace_store(const Trace *trace, Ref throwable) {
    memcpy(words_of(throwable), trace->words.items, trace->words.count * sizeof(uint64_t));
    *words_of(throwable) |= (trace->words.count - 1) << DEPTH_SHIFT;
    Ref backtrace = get_ref(throwable, known.Throwable_backtrace);
    for (size_t i = 0; i < trace->unloadable.count; i++)
        array_set(backtrace, i + 1, class_mirror(trace->unloadable.items[i]));
    FIELD(int32_t, throwable, known.Throwable_depth) = (int32_t)trace->words.count - 1;
}

void throwable_fill_in_trace(JavaThread *thread, Handle throwable) {
    size_t max_depth = options.max_trace_depth ? options.max_trace_depth : SIZE_MAX;
    Trace trace = trace_capture(thread, object_class(deref(throwable)), max_depth);
    FIELD(int32_t, deref(throwable), known.Throwable_depth) = 0;
    if (give_room(thread, throwable, trace.words.count - 1, trace.unloadable.count))
        trace_store(&trace, deref(throwable));
    else
        take_exception(thread);
    trace_free(&trace);
}

void throwable_reserve_trace(JavaThread *thread, Handle throwable) {
    give_room(thread, throwable, RESERVED_DEPTH, RESERVED_DEPTH);
}

void throwable_fill_reserved_trace(JavaThread *thread, Ref throwable) {
    Trace trace = trace_capture(thread, object_class(throwable), RESERVED_DEPTH);
    trace_store(&trace, throwable);
    trace_free(&trace);
}

static bool has_backtrace(Ref throwable) { return !ref_is_null(get_ref(throwable, known.Throwable_backtrace)); }

int32_t throwable_trace_depth(Ref throwable) {
    return has_backtrace(throwable) ? FIELD(int32_t, throwable, known.Throwable_depth) : 0;
}

static JavaFrame frame_in(uint64_t word) {
    return (JavaFrame){(Method *)(word & (((uint64_t)1 << BCI_SHIFT) - 1)), (int)(word >> BCI_SHIFT)};
}

JavaFrame throwable_trace_frame(Ref throwable, int32_t index) { return frame_in(words_of(throwable)[index + 1]); }

bool throwable_trace_has_top_frame(Ref throwable) {
    return throwable_trace_depth(throwable) > 0 && !(words_of(throwable)[0] & TOP_FRAME_IS_HIDDEN);
}

static void set_interned(JavaThread *thread, Handle element, size_t offset, const char *text) {
    Ref string = has_exception(thread) ? NULL_REF : string_from_text(thread, text);
    if (ref_is_null(string)) return;
    string = string_intern(thread, string);
    set_ref(deref(element), offset, string);
}

static const char *text_or_null(const Symbol *symbol) { return symbol ? symbol->text : NULL; }

void trace_element_fill(JavaThread *thread, Handle element, JavaFrame frame) {
    Class *holder = frame.method->holder;
    Ref loader = cld_loader(holder->cld);
    if (!ref_is_null(loader))
        set_ref(deref(element), known.StackTraceElement_classLoaderName, get_ref(loader, known.ClassLoader_name));
    set_ref(deref(element), known.StackTraceElement_declaringClassObject, class_mirror(holder));
    FIELD(int32_t, deref(element), known.StackTraceElement_lineNumber) = method_line_number(frame.method, frame.bci);
    set_interned(thread, element, known.StackTraceElement_declaringClass, class_java_name(holder));
    set_interned(thread, element, known.StackTraceElement_methodName, frame.method->name->text);
    set_interned(thread, element, known.StackTraceElement_fileName,
                 text_or_null(class_source_file(method_source(frame.method))));
    set_interned(thread, element, known.StackTraceElement_moduleName, text_or_null(class_module(holder)->name));
    set_interned(thread, element, known.StackTraceElement_moduleVersion, text_or_null(class_module(holder)->version));
}

void backtrace_fill_elements(JavaThread *thread, Handle backtrace, Handle elements) {
    HANDLE_SCOPE(thread);
    Handle element = handle_new(thread, NULL_REF);
    for (int32_t i = 0; i < array_length(deref(elements)) && !has_exception(thread); i++) {
        const uint64_t *words = handle_is_null(backtrace) ? NULL : array_data(array_get(deref(backtrace), 0));
        // Another thread may have filled in a shorter trace since the array was made.
        if (!words || (uint64_t)i >= words[0] >> DEPTH_SHIFT) {
            throw_plain(thread, "IndexOutOfBoundsException");
            return;
        }
        handle_set(element, array_get(deref(elements), i));
        trace_element_fill(thread, element, frame_in(words[i + 1]));
    }
}
