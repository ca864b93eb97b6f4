// The access control context of a stack: the protection domains of its frames, down to the first privileged one.
//
// Invariant: the library keeps the arguments of AccessController.executePrivileged() live, so they can be read from its
// frame.
#include "vm/jdk/entry.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/objects/results.h"

enum { CONTEXT_LOCAL = 1, CALLER_LOCAL = 2 };

static void add_domain(HandleMark domains, Ref mirror) {
    Ref domain = ref_is_null(mirror) ? NULL_REF : get_ref(mirror, known.Class_vm_protection_domain);
    if (ref_is_null(domain)) return;
    size_t count = list_length(domains);
    if (count == 0 || !ref_same(root_get(domains.top[count - 1]), domain)) list_add(domains.thread, domain);
}

// True if there is a privileged frame. `given` then has the context that it was given.
static bool add_domains(HandleMark domains, Handle given) {
    JavaFrame frame;
    for (StackWalk walk = stack_walk_start(domains.thread); stack_walk_next(&walk, &frame);) {
        if (frame.method->intrinsic == INTRINSIC_EXECUTE_PRIVILEGED) {
            handle_set(given, stack_walk_read_local(&walk, frame, CONTEXT_LOCAL));
            add_domain(domains, stack_walk_read_local(&walk, frame, CALLER_LOCAL));
            return true;
        }
        add_domain(domains, class_mirror(frame.method->holder));
    }
    return false;
}

// Null means that the system itself is running, with no restriction.
EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass controller) {
    VM_ENTRY(env);
    Handle given = handle_new(thread, NULL_REF);
    HandleMark list = handle_mark(thread);
    bool privileged = add_domains(list, given);
    if (list_length(list) == 0 && privileged && handle_is_null(given)) return NULL;

    Handle domains =
        handle_new(thread, list_length(list) ? list_to_array(list, KNOWN(thread, ProtectionDomain)) : NULL_REF);
    if (has_exception(thread)) return NULL;
    Handle result = result_new(thread, KNOWN(thread, AccessControlContext));
    if (!result_set(thread, result, known.AccessControlContext_context, deref(domains))) return NULL;
    set_ref(deref(result), known.AccessControlContext_privilegedContext, deref(given));
    FIELD(bool, deref(result), known.AccessControlContext_isPrivileged) = privileged;
    FIELD(bool, deref(result), known.AccessControlContext_isAuthorized) = true;
    return to_jni(thread, deref(result));
}

EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass controller) {
    VM_ENTRY(env);
    return to_jni(thread, get_ref(root_get(thread->current), known.Thread_inheritedAccessControlContext));
}
