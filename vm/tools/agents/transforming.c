#include "vm/tools/agents/transforming.h"

#include "classloading/modules.h"
#include "vm/jdk/jni/locals.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/results.h"
#include "vm/tools/agents/environment.h"

// Returns the new file, or none.
static Bytes ask(JavaThread *thread, Environment *environment, const ClassDefinition *definition, Class *redefined) {
    jvmtiEventClassFileLoadHook hook = (jvmtiEventClassFileLoadHook)pointer_load_acquire(&environment->on_class_file);
    if (!hook || !byte_load(&environment->wants_class_files)) return (Bytes){0};
    HANDLE_SCOPE(thread);
    LOCAL_FRAME_SCOPE(thread);
    jclass mirror = to_jni(thread, mirror_or_null(redefined));
    jobject loader = to_jni(thread, cld_loader(definition->loader));
    jobject domain = definition->protection_domain.root ? to_jni(thread, deref(definition->protection_domain)) : NULL;
    jint length = 0;
    unsigned char *bytes = NULL;
    mutator_block(thread_mutator(thread));
    hook((jvmtiEnv *)environment, thread_env(thread), mirror, loader, definition->name ? definition->name->text : NULL,
         domain, (jint)definition->bytes.length, definition->bytes.start, &length, &bytes);
    mutator_unblock(thread_mutator(thread));
    take_exception(thread);
    return (Bytes){bytes, (uint32_t)MAX(length, 0)};
}

// Returns the block that has the last of their files, or NULL.
static void *ask_each(JavaThread *thread, ClassDefinition *definition, Class *redefined, bool those_that_retransform) {
    void *block = NULL;
    for (Environment *each = environments_first(); each; each = environment_next(each)) {
        if (byte_load(&each->can_retransform) != those_that_retransform) continue;
        Bytes changed = ask(thread, each, definition, redefined);
        if (!changed.start) continue;
        free(block);
        block = (void *)changed.start;
        definition->bytes = changed;
        definition->is_transformed = true;
    }
    return block;
}

// The new code is likely to call the agent's own classes, which are in unnamed modules.
static void let_module_read_agents(JavaThread *thread, const ClassDefinition *definition) {
    const Package *package = definition->name ? package_find_of_class(definition->loader, definition->name) : NULL;
    if (!package || !package->module->name || byte_load_acquire(&package->module->has_changed_class)) return;
    static __thread bool is_at_it; // That call may load classes.
    if (is_at_it) return;
    is_at_it = true;
    if (KNOWN(thread, Modules))
        CALL(thread, known.Modules_transformedByAgent, ref_value(module_object(package->module)));
    is_at_it = false;
    byte_store_release(&package->module->has_changed_class, !has_exception(thread));
}

TransformedFiles transform(JavaThread *thread, ClassDefinition *definition, Class *redefined,
                           bool is_retransformation) {
    TransformedFiles files = {0};
    if (!is_retransformation) files.blocks[0] = ask_each(thread, definition, redefined, false);
    Bytes between = definition->bytes;
    files.blocks[1] = ask_each(thread, definition, redefined, true);
    if (files.blocks[1] || redefined) definition->untransformed = between;
    if (files.blocks[0] || files.blocks[1]) let_module_read_agents(thread, definition);
    return files;
}

// An agent's Java cannot run before the boot is done, or on a thread that is only being attached.
TransformedFiles tools_host_transform(JavaThread *thread, ClassDefinition *definition) {
    bool may_run_java = u32_load(&jvmti_phase) == JVMTI_PHASE_LIVE && !ref_is_null(thread_object(thread));
    return may_run_java ? transform(thread, definition, NULL, false) : (TransformedFiles){0};
}
