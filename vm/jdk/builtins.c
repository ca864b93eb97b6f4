#include "vm/jdk/builtins.h"

#include "classloading/cld.h"
#include "classloading/modules.h"
#include "vm/runtime/frames/exception.h"

static const BuiltinRow *const tables[] = {
    object_builtins,        class_builtins,         thread_builtins,        system_builtins,
    array_builtins,         caller_builtins,        number_builtins,        reference_builtins,
    unsafe_access_builtins, unsafe_class_builtins,  unsafe_memory_builtins, method_handle_builtins,
    perf_builtins,          recording_api_builtins, unloading_api_builtins, code_api_builtins,
    collector_api_builtins, loader_api_builtins,    object_api_builtins,    virtual_thread_builtins,
    foreign_builtins,       arena_builtins,
};

static Builtin *find_in(const BuiltinRow *table, const Method *method) {
    for (const BuiltinRow *row = table; row->name; row++)
        if (symbol_is(method->name, row->name) && symbol_is(method->holder->name, row->class_name))
            return row->function;
    return NULL;
}

bool builtin_touches_raw_memory(const Method *method) {
    return find_in(unsafe_access_builtins, method) || find_in(unsafe_memory_builtins, method);
}

Builtin *builtin_find(const Method *method) {
    bool is_of_our_api = symbol_is(method->holder->package->name, "rapidan"); // Whichever loader has rapidan.jar.
    if (method->holder->cld != boot_cld && !is_of_our_api) return NULL;
    Builtin *found = NULL;
    for (size_t i = 0; i < COUNT_OF(tables) && !found; i++) found = find_in(tables[i], method);
    return found;
}

Value builtin_nothing(JavaThread *thread, Value *arguments) { return NO_VALUE; }

bool argument_is_present(JavaThread *thread, Value argument) {
    if (!ref_is_null(value_ref(argument))) return true;
    throw_plain(thread, "NullPointerException");
    return false;
}
