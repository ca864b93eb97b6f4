// Linking (JVMS 5.4). Threads that race may each do it: the first outcome counts.
#include "classloading/link/definition.h"
#include "classloading/verify/slot_maps.h"
#include "classloading/verify/verifier.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/host.h"
#include "vm/runtime/resolution/entry.h"

// A hidden class is in no dictionary, but its own code may name it.
static Class *load_for_verifier(JavaThread *thread, Class *class, Symbol *name) {
    return name == class->name ? class_original(class) : load_class(thread, class->cld, name);
}

static bool confirm(JavaThread *thread, Class *class, const Assumption *assumption, LoadError *error) {
    Class *to = load_for_verifier(thread, class, assumption->to), *from = NULL;
    if (to && assumption_needs_source(assumption, to)) from = load_for_verifier(thread, class, assumption->from);
    return !has_exception(thread) && assumption_confirm(assumption, from, to, error);
}

static bool check_types(JavaThread *thread, Class *class, LoadError *error) {
    Assumptions assumptions = {0};
    LoadError fault = {0};
    bool is_sound = class_verify(class, &assumptions, &fault), holds = true;
    // What was assumed comes earlier in the code than any fault that was found, and so is reported first.
    for (size_t i = 0; holds && i < assumptions.count; i++)
        holds = confirm(thread, class, &assumptions.items[i], error);
    assumptions_free(&assumptions);
    if (holds)
        *error = fault;
    else
        text_free(&fault.message);
    return is_sound && holds;
}

// Fails with an exception pending, or else with `error` filled in.
static bool check_code(JavaThread *thread, Class *class, LoadError *error) {
    if (class->major_version >= FIRST_TYPE_CHECKED_VERSION && check_types(thread, class, error)) return true;
    if (class->major_version > FIRST_TYPE_CHECKED_VERSION || has_exception(thread)) return false;
    text_free(&error->message);
    return host_verify_old_class(thread, class);
}

static bool make_costly_slot_maps(Class *class, LoadError *error) {
    for (unsigned i = 0, attempts = 0; i < class->method_count; i++)
        while (!method_make_costly_slot_maps(&class->methods[i], error))
            if (!reclaim_metadata(error, &attempts)) return false;
    return true;
}

// A Resolver.
static void *run_verifier(JavaThread *thread, Class *class, unsigned unused) {
    LoadError error = {0};
    if (check_code(thread, class, &error) && make_costly_slot_maps(class, &error)) return class;
    if (!has_exception(thread)) throw_load_error(thread, &error);
    return NULL;
}

// What has once failed with a LinkageError always does (JVMS 5.4.1).
bool verify_class(JavaThread *thread, Class *class) {
    return class->is_trusted || entry_resolve(thread, &class->verification, run_verifier, class, 0);
}

static bool verify_on_trial(JavaThread *thread, Class *class) {
    if (!class->is_trusted && !pointer_load_acquire(&class->verification)) {
        HANDLE_SCOPE(thread);
        if (!run_verifier(thread, class, 0)) return false;
        pointer_try_cas_acq_rel(&class->verification, NULL, class);
    }
    return verify_class(thread, class);
}

static bool link_with(JavaThread *thread, Class *class, bool verify(JavaThread *, Class *)) {
    note_safepoint_chance();
    if (byte_load_acquire(&class->state) != CLASS_LOADED) return true;
    if (!check_native_stack(thread)) return false;
    if (class->super && !link_with(thread, class->super, verify)) return false;
    for (unsigned i = 0; i < class->interface_count; i++)
        if (!link_with(thread, class->interfaces[i], verify)) return false;
    if (!verify(thread, class)) return false;
    LoadError error = {0};
    if (!class_check_override_constraints(class, &error)) {
        throw_load_error(thread, &error);
        return false;
    }
    byte_try_cas_acq_rel(&class->state, CLASS_LOADED, CLASS_LINKED);
    return true;
}

bool link_class(JavaThread *thread, Class *class) { return link_with(thread, class, verify_class); }
bool link_class_on_trial(JavaThread *thread, Class *class) { return link_with(thread, class, verify_on_trial); }
