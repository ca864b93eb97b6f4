#include "vm/compiler/runtime/task.h"

#include "classloading/cld_graph.h"
#include "classloading/link/hierarchy.h"
#include "classloading/versions.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"

uint32_t task_embed_oop(CompileTask *task, Ref object) {
    ASSERT(!ref_is_null(object), "%s embeds null", task->method->name->text);
    for (uint32_t i = 0; i < task->oops.count; i++)
        if (ref_same(deref(task->oops.items[i]), object)) return i;
    VECTOR_PUSH(&task->oops, handle_new(task->thread, object));
    return (uint32_t)task->oops.count - 1;
}

// Any one mirror stands for its CLD: it is marked exactly when the CLD's handles are scanned (hazard 36).
bool task_keep_class(CompileTask *task, Class *class) {
    if (class->cld->is_permanent) return true;
    for (size_t i = 0; i < task->kept_clds.count; i++)
        if (task->kept_clds.items[i] == class->cld) return true;
    if (!cld_try_keep_alive(class->cld)) return false;
    VECTOR_PUSH(&task->kept_clds, class->cld);
    task_embed_oop(task, class_mirror(class));
    return true;
}

static void assume(CompileTask *task, CodeAssumption assumption) {
    for (size_t i = 0; i < task->assumptions.count; i++) {
        const CodeAssumption *made = &task->assumptions.items[i];
        if (made->kind == assumption.kind && made->type == assumption.type && made->resolved == assumption.resolved &&
            made->only_subtype == assumption.only_subtype && made->only_target == assumption.only_target &&
            made->call_site_oop == assumption.call_site_oop && made->target_oop == assumption.target_oop &&
            made->field == assumption.field)
            return;
    }
    VECTOR_PUSH(&task->assumptions, assumption);
}

Class *task_assume_only_subtype(CompileTask *task, Class *type) {
    LOCKED_SCOPE(&hierarchy_lock);
    Class *only = hierarchy_only_concrete_subtype_locked(type);
    if (!only || !task_keep_class(task, only)) return NULL;
    assume(task, (CodeAssumption){ASSUME_ONLY_SUBTYPE, .type = type, .only_subtype = only});
    return only;
}

Method *task_assume_only_target(CompileTask *task, Class *type, Method *resolved) {
    LOCKED_SCOPE(&hierarchy_lock);
    Method *only = hierarchy_only_target_locked(type, resolved);
    if (!only || !task_keep_class(task, only->holder) || !task_keep_class(task, type)) return NULL;
    assume(task, (CodeAssumption){ASSUME_ONLY_TARGET, .type = type, .resolved = resolved, .only_target = only});
    return only;
}

Ref task_assume_call_site_target(CompileTask *task, Ref call_site) {
    Ref target = task_freeze(task, call_site, known.CallSite_target); // Unsafe can write it without telling.
    assume(task, (CodeAssumption){ASSUME_CALL_SITE_TARGET, .call_site_oop = task_embed_oop(task, call_site),
                                  .target_oop = task_embed_oop(task, target)});
    return target;
}

bool task_assume_final(CompileTask *task, const Field *field) {
    if (byte_load(&field->is_exposed)) return false;
    assume(task, (CodeAssumption){ASSUME_FINAL, .field = field});
    return true;
}

Ref task_freeze(CompileTask *task, Ref holder, size_t offset) {
    Ref value = get_ref(holder, offset);
    if (ref_is_null(value)) return value;
    for (size_t i = 0; i < task->assumptions.count; i++) {
        const CodeAssumption *made = &task->assumptions.items[i];
        if (made->kind == ASSUME_FROZEN && made->offset == offset && ref_same(deref(made->holder), holder) &&
            ref_same(deref(made->value), value))
            return value;
    }
    VECTOR_PUSH(&task->assumptions,
                (CodeAssumption){ASSUME_FROZEN, .holder = handle_new(task->thread, holder),
                                 .value = handle_new(task->thread, value), .offset = (uint32_t)offset});
    return value;
}

// A program that redefines nothing records nothing. So the first redefinition must end all code.
void task_assume_same_code(CompileTask *task, Class *class) {
    if (task->redefinition_count) assume(task, (CodeAssumption){ASSUME_SAME_CODE, .type = class});
}

Method *task_assume_newest(CompileTask *task, Method *method) {
    if (LIKELY(!(method->access & ACC_REPLACED)) || !task_keep_class(task, class_newest(method->holder))) return method;
    assume(task, (CodeAssumption){ASSUME_SAME_CODE, .type = method->holder});
    return method_newest(method);
}
