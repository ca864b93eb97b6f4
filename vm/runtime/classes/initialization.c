// The procedure of JVMS 5.5. One lock serves all classes, since it is held only to change a state.
#include "vm/runtime/classes/initialization.h"

#include "classloading/cld.h"
#include "logging/log.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"

static Lock initialization_lock = LOCK_INITIALIZER(RANK_RUNTIME);

// The threads that wait for one class. Its initializer may settle thousands of others, which must not wake them.
typedef struct {
    const Class *class;
    Condition settled;
    size_t thread_count;
} Crowd;
static Table crowds;

static bool waits_for(const void *crowd, const void *class) { return ((const Crowd *)crowd)->class == class; }
static Crowd *crowd_locked(const Class *class) { return table_find(&crowds, hash_pointer(class), waits_for, class); }

static void await_settling_locked(const Class *class) {
    Crowd *crowd = crowd_locked(class);
    if (!crowd) {
        crowd = NEW(Crowd);
        crowd->class = class;
        table_add(&crowds, hash_pointer(class), crowd);
    }
    crowd->thread_count++;
    condition_wait(&crowd->settled, &initialization_lock);
    if (--crowd->thread_count) return;
    table_remove(&crowds, hash_pointer(class), crowd);
    free(crowd);
}

typedef enum { MUST_INITIALIZE, IS_USABLE, HAS_FAILED } Verdict;

static Verdict await_turn(JavaThread *thread, Class *class) {
    BLOCKED_SCOPE(thread_mutator(thread));
    LOCKED_SCOPE(&initialization_lock);
    while (byte_load(&class->state) == CLASS_INITIALIZING) await_settling_locked(class);
    if (byte_load(&class->state) != CLASS_LINKED) return class_is_initialized(class) ? IS_USABLE : HAS_FAILED;
    pointer_store(&class->initializing_thread, thread);
    byte_store_release(&class->state, CLASS_INITIALIZING);
    return MUST_INITIALIZE;
}

static void settle(Class *class, ClassState state) {
    LOCKED_SCOPE(&initialization_lock);
    pointer_store(&class->initializing_thread, NULL);
    byte_store_release(&class->state, state);
    Crowd *crowd = crowd_locked(class);
    if (crowd) condition_broadcast(&crowd->settled);
}

static bool assign_constants(JavaThread *thread, Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (!field->constant_index || !field_is_static(field)) continue;
        Value value = {.bits = class->pool.constants[field->constant_index].bits};
        if (field->type == TYPE_REFERENCE)
            value = ref_value(string_intern_symbol(thread, constant_text(&class->pool, field->constant_index)));
        if (has_exception(thread)) return false;
        value_store(ref_data(class_mirror(class), field->offset), field->type, value);
    }
    return true;
}

// There may be vastly more ways to an interface than there are interfaces.
static bool initialize_interfaces_with_defaults(JavaThread *thread, const Class *class, Table *visited) {
    if (!check_native_stack(thread)) return false;
    for (unsigned i = 0; i < class->interface_count; i++) {
        Class *interface = class->interfaces[i];
        if (interface->interface_count) {
            if (table_has_pointer(visited, interface)) continue;
            table_add(visited, hash_pointer(interface), interface);
            if (!initialize_interfaces_with_defaults(thread, interface, visited)) return false;
        }
        if (interface->has_default_methods && !initialize_class(thread, interface)) return false;
    }
    return true;
}

static bool initialize_supertypes(JavaThread *thread, const Class *class) {
    if (class_is_interface(class) || !class->super) return true;
    Table visited = {0};
    bool are_initialized =
        initialize_class(thread, class->super) && initialize_interfaces_with_defaults(thread, class, &visited);
    table_free(&visited);
    return are_initialized;
}

static bool run_initializer(JavaThread *thread, Class *class) {
    LOG_INFO(TAGS_CLASS_INIT, "Initializing '%s'", class->name->text);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->name->text[0] == '<' && method_is_static(method) && symbol_is(method->descriptor, "()V"))
            call_method(thread, method, &NO_VALUE);
    return !has_exception(thread);
}

// Later users are told what went wrong by a description with the same trace. The exception itself would keep alive
// every loader that it and its backtrace reach.
static Ref describe_failure(JavaThread *thread, Handle failure) {
    SCOPED_TEXT(message);
    text_printf(&message, "Exception ");
    exception_print_summary(&message, deref(failure));
    text_printf(&message, " [in thread \"");
    string_print(&message, get_ref(root_get(thread->current), known.Thread_name));
    text_printf(&message, "\"]");
    Handle description = handle_new(thread, exception_new(thread, "ExceptionInInitializerError", message.chars));
    if (has_exception(thread)) return NULL_REF;
    Value trace = CALL(thread, known.Throwable_getStackTrace, handle_value(failure));
    if (has_exception(thread)) return NULL_REF;
    set_ref(deref(description), known.Throwable_stackTrace, value_ref(trace));
    set_ref(deref(description), known.Throwable_backtrace, NULL_REF);
    return deref(description);
}

static void remember_failure(JavaThread *thread, Class *class) {
    if (!thread->shared_object) return; // Too early in the boot to call Java.
    HANDLE_SCOPE(thread);
    Handle failure = handle_new(thread, take_exception(thread));
    Ref description = describe_failure(thread, failure);
    if (!ref_is_null(description)) class->initialization_error = cld_add_handle(class->cld, description);
    set_exception(thread, deref(failure));
}

static void throw_earlier_failure(JavaThread *thread, const Class *class) {
    SCOPED_TEXT(message);
    text_printf(&message, "Could not initialize class %s", class_java_name(class));
    if (class->initialization_error) set_exception(thread, gc_load(class->initialization_error));
    throw_wrapping_pending(thread, "NoClassDefFoundError", message.chars);
}

bool initialize_class_slow(JavaThread *thread, Class *class) {
    note_safepoint_chance();
    if (pointer_load(&class->initializing_thread) == thread) return true;
    if (!check_native_stack(thread) || !link_class(thread, class)) return false;
    Verdict verdict = await_turn(thread, class);
    if (verdict == HAS_FAILED) throw_earlier_failure(thread, class);
    if (verdict != MUST_INITIALIZE) return verdict == IS_USABLE;

    compiler_host_class_initializing(thread);
    if (assign_constants(thread, class) && initialize_supertypes(thread, class) && run_initializer(thread, class)) {
        settle(class, CLASS_INITIALIZED);
        return true;
    }
    remember_failure(thread, class);
    settle(class, CLASS_ERRONEOUS);
    if (!pending_exception_is(thread, "Error")) throw_wrapping_pending(thread, "ExceptionInInitializerError", NULL);
    return false;
}
