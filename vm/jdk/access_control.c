// The access control context of a stack: the protection domains of its frames, down to the first privileged one.
//
// Invariant: AccessController.executePrivileged() is never compiled or inlined, so its arguments can be read from its
// frame. The library keeps them live for this.
#include "vm/jdk/results.h"
#include "vm/runtime/frame.h"
#include "vm/runtime/intrinsics.h"
#include "vm/runtime/stack_walk.h"

enum { CONTEXT_LOCAL = 1, CALLER_LOCAL = 2 };

static Frame *newest_privileged_frame(const JavaThread *thread) {
    Frame *frame = thread->top_frame;
    while (frame && !(frame->method && frame->method->intrinsic == INTRINSIC_EXECUTE_PRIVILEGED)) frame = frame->caller;
    return frame;
}

static void add_domain(HandleMark domains, Ref mirror) {
    Ref domain = ref_is_null(mirror) ? NULL_REF : get_ref(mirror, known.Class_vm_protection_domain);
    if (ref_is_null(domain)) return;
    size_t count = list_length(domains);
    if (count == 0 || !ref_same(root_get(domains.top[count - 1]), domain)) list_add(domains.thread, domain);
}

static void add_domains(HandleMark domains, const Frame *privileged) {
    JavaFrame frame;
    StackWalk walk = stack_walk_start(domains.thread);
    while (stack_walk_next(&walk, &frame) && frame.method->intrinsic != INTRINSIC_EXECUTE_PRIVILEGED)
        add_domain(domains, class_mirror(frame.method->holder));
    if (privileged) add_domain(domains, value_ref(privileged->locals[CALLER_LOCAL]));
}

// Null means that the system itself is running, with no restriction.
EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass controller) {
    VM_ENTRY(env);
    const Frame *privileged = newest_privileged_frame(thread);
    Handle given = handle_new(thread, privileged ? value_ref(privileged->locals[CONTEXT_LOCAL]) : NULL_REF);
    HandleMark list = handle_mark(thread);
    add_domains(list, privileged);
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
    return to_jni(thread, get_ref(thread_object(thread), known.Thread_inheritedAccessControlContext));
}
