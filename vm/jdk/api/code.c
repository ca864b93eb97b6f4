// The natives of rapidan.CodeView. Looking at an nmethod does not pass its entry barrier.
#include "codecache/entry_barrier.h"
#include "support/parse.h"
#include "vm/compiler/compiler.h"
#include "vm/jdk/api/answer.h"
#include "vm/jdk/builtins.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/strings.h"

// The arguments are a class, and a name that may go on with a descriptor. NULL with an exception pending.
static Method *named_method(JavaThread *thread, const Value *arguments) {
    if (!argument_is_present(thread, arguments[0]) || !argument_is_present(thread, arguments[1])) return NULL;
    Class *class = argument_class(arguments[0]);
    SCOPED_TEXT(name);
    string_print(&name, value_ref(arguments[1]));
    Method *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < class->method_count; i++) {
        const char *rest = after_prefix(text_chars(&name), class->methods[i].name->text);
        if (!rest || (*rest && !symbol_is(class->methods[i].descriptor, rest))) continue;
        found = &class->methods[i];
        count++;
    }
    if (count == 1) return found;
    throw_new(thread, "IllegalArgumentException",
              count ? "%s has several methods '%s': add a descriptor, as in 'run(I)V'" : "%s declares no method '%s'",
              class_java_name(class), text_chars(&name));
    return NULL;
}

static Value compile(JavaThread *thread, Value *arguments) {
    Method *method = named_method(thread, arguments);
    return int_value(method && initialize_class(thread, method->holder) && compiler_compile_now(thread, method));
}

static Value try_hold(JavaThread *thread, Value *arguments) {
    Method *method = named_method(thread, arguments);
    return int_value(method && initialize_class(thread, method->holder) && compiler_try_hold(thread, method));
}

static Value release(JavaThread *thread, Value *arguments) {
    compiler_release();
    return NO_VALUE;
}

static Value look(JavaThread *thread, Value *arguments) {
    const Method *method = named_method(thread, arguments);
    NMethod *nmethod = method ? pointer_load_acquire(&method->nmethod) : NULL;
    if (!nmethod) return NO_VALUE;
    Answer answer = {0};
    answer_number(&answer, nmethod->details->compile_id);
    answer_number(&answer, nmethod->details->code_bytes);
    answer_number(&answer, u32_load_acquire(&nmethod->guard) != entry_key());
    for (size_t i = 0; i < nmethod->oop_count; i++) answer_sighting(&answer, gc_inspect_slot(nmethod_oop(nmethod, i)));
    return answer_finish(thread, &answer);
}

const BuiltinRow code_api_builtins[] = {
    {"rapidan/CodeView", "compile", compile},
    {"rapidan/CodeView", "tryHold", try_hold},
    {"rapidan/CodeView", "release", release},
    {"rapidan/CodeView", "look", look},
    {0},
};
