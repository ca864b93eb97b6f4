#include "vm/compiler/runtime/assumptions.h"

#include "classloading/link/hierarchy.h"
#include "classloading/versions.h"
#include "codecache/code_cache.h"
#include "gc/frozen_slots.h"
#include "support/table.h"
#include "vm/compiler/compiler.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"

// The address of a class or a field, a call site's identity hash, or a FrozenId: none keeps anything alive. If two
// subjects share a key, some nmethod is invalidated for nothing.
typedef uintptr_t SubjectKey;

typedef struct Subject {
    SubjectKey key;
    struct Premise *first;
} Subject;

// One thing that is assumed of a subject. A new class is tested against it once, however many nmethods rest on it.
typedef struct Premise {
    CodeAssumption assumption; // May name dead classes once all its nmethods are invalid.
    Subject *subject;
    struct Premise *next, **link;
    struct Dependent *first;
} Premise;

typedef struct Dependent {
    NMethod *nmethod; // NULL ends an nmethod's array.
    Premise *premise;
    struct Dependent *next, **link;
} Dependent;

#define LINK_FIRST(item, head)                        \
    ({                                                \
        (item)->link = (head);                        \
        (item)->next = *(head);                       \
        if (*(head)) (*(head))->link = &(item)->next; \
        *(head) = (item);                             \
    })
#define UNLINK(item)                                         \
    ({                                                       \
        *(item)->link = (item)->next;                        \
        if ((item)->next) (item)->next->link = (item)->link; \
    })

static Table subjects; // Under the hierarchy's lock.
// How many times assumptions have been broken, and up to which of those all frames have been patched.
static AtomicWord broken_count, patched_count;

static uint64_t redefinition_count; // Changes while the world is stopped.

static uint32_t hash_key(SubjectKey key) { return hash_pointer((const void *)key); }
static bool has_key(const void *subject, const void *key) { return ((const Subject *)subject)->key == (SubjectKey)key; }
static Subject *find_subject(SubjectKey key) {
    return table_find(&subjects, hash_key(key), has_key, (const void *)key);
}

// Odd, so that it is no address.
static SubjectKey call_site_key(JavaThread *thread, Ref call_site) {
    return (SubjectKey)object_identity_hash(thread, call_site) << 1 | 1;
}

static Ref task_oop(const CompileTask *task, uint32_t index) { return deref(task->oops.items[index]); }

static SubjectKey code_key(const Class *class) { return (SubjectKey) & class->versions; }
static SubjectKey frozen_key(FrozenId id) { return ~id; } // Above all the others.

// A slot is frozen only now: until here the task's handles have kept its value alive.
static SubjectKey key_of(const CompileTask *task, const CodeAssumption *assumption) {
    if (assumption->kind == ASSUME_FROZEN) {
        Ref holder = deref(assumption->holder);
        uint32_t hash = (uint32_t)object_identity_hash(task->thread, holder);
        return frozen_key(gc_freeze_slot(holder, hash, assumption->offset, deref(assumption->value)));
    }
    if (assumption->kind == ASSUME_CALL_SITE_TARGET)
        return call_site_key(task->thread, task_oop(task, assumption->call_site_oop));
    if (assumption->kind == ASSUME_SAME_CODE) return code_key(assumption->type);
    return assumption->kind == ASSUME_FINAL ? (SubjectKey)assumption->field : (SubjectKey)assumption->type;
}

static bool holds(const CompileTask *task, const CodeAssumption *assumption) {
    switch (assumption->kind) {
    case ASSUME_ONLY_SUBTYPE:
        return hierarchy_only_concrete_subtype_locked(assumption->type) == assumption->only_subtype;
    case ASSUME_ONLY_TARGET:
        return hierarchy_only_target_locked(assumption->type, assumption->resolved) == assumption->only_target;
    case ASSUME_CALL_SITE_TARGET:
        return ref_same(get_ref(task_oop(task, assumption->call_site_oop), known.CallSite_target),
                        task_oop(task, assumption->target_oop));
    case ASSUME_FINAL: return !byte_load(&assumption->field->is_exposed);
    case ASSUME_FROZEN:
    case ASSUME_SAME_CODE: return true;
    }
    return false;
}

bool assumptions_hold_locked(const CompileTask *task) {
    for (size_t i = 0; i < task->assumptions.count; i++)
        if (!holds(task, &task->assumptions.items[i])) return false;
    return task->redefinition_count == redefinition_count;
}

uint64_t assumptions_redefinition_count(void) { return redefinition_count; }

static Subject *subject_for(SubjectKey key) {
    Subject *subject = find_subject(key);
    if (subject) return subject;
    subject = NEW(Subject);
    subject->key = key;
    table_add(&subjects, hash_key(key), subject);
    return subject;
}

// Any change of a call site breaks all that is assumed of it, so its oops do not count.
static bool says_the_same(const CodeAssumption *one, const CodeAssumption *other) {
    return one->kind == other->kind && one->only_subtype == other->only_subtype && one->resolved == other->resolved &&
           one->only_target == other->only_target;
}

static Premise *premise_for(Subject *subject, const CodeAssumption *assumption) {
    Premise *premise = subject->first;
    while (premise && !says_the_same(&premise->assumption, assumption)) premise = premise->next;
    if (premise) return premise;
    premise = NEW(Premise);
    *premise = (Premise){.assumption = *assumption, .subject = subject};
    LINK_FIRST(premise, &subject->first);
    return premise;
}

static void remove_dependent(const Dependent *dependent) {
    Premise *premise = dependent->premise;
    Subject *subject = premise->subject;
    UNLINK(dependent);
    if (premise->first) return;
    UNLINK(premise);
    free(premise);
    if (subject->first) return;
    table_remove(&subjects, hash_key(subject->key), subject);
    free(subject);
}

void assumptions_record_locked(const CompileTask *task, NMethod *nmethod) {
    if (!task->assumptions.count) return;
    Dependent *dependents = nmethod->details->assumptions = NEW_ARRAY(Dependent, task->assumptions.count + 1);
    for (size_t i = 0; i < task->assumptions.count; i++) {
        const CodeAssumption *assumption = &task->assumptions.items[i];
        Premise *premise = premise_for(subject_for(key_of(task, assumption)), assumption);
        dependents[i] = (Dependent){.nmethod = nmethod, .premise = premise};
        LINK_FIRST(&dependents[i], &premise->first);
    }
}

void assumptions_forget(NMethod *nmethod) {
    Dependent *dependents = nmethod->details->assumptions;
    if (!dependents) return;
    LOCKED_SCOPE(&hierarchy_lock);
    for (const Dependent *dependent = dependents; dependent->nmethod; dependent++) remove_dependent(dependent);
    free(dependents);
}

// `added` is NULL for a call site, a field or a slot.
static bool is_broken_by(const CodeAssumption *assumption, const Class *added) {
    switch (assumption->kind) {
    case ASSUME_ONLY_SUBTYPE: return hierarchy_breaks_only_subtype(added, assumption->type, assumption->only_subtype);
    case ASSUME_ONLY_TARGET:
        return hierarchy_breaks_only_target(added, assumption->type, assumption->resolved, assumption->only_target);
    case ASSUME_CALL_SITE_TARGET:
    case ASSUME_FINAL:
    case ASSUME_FROZEN:
    case ASSUME_SAME_CODE: break;
    }
    return true;
}

static const char REDEFINED[] = "a class was redefined";

static const char *breach_of(const CodeAssumption *assumption) {
    if (assumption->kind == ASSUME_FROZEN) return "a constant was overwritten";
    if (assumption->kind == ASSUME_SAME_CODE) return REDEFINED;
    if (assumption->kind == ASSUME_FINAL) return "a final field may change";
    return assumption->kind == ASSUME_CALL_SITE_TARGET ? "a call site changed" : "a new class";
}

static void test_premise_locked(const Premise *premise, const Class *added) {
    for (const Dependent *dependent = premise->first; dependent; dependent = dependent->next) {
        // One that is invalid for another reason may still have frames, which nobody has yet had to patch.
        if (!nmethod_is_invalid(dependent->nmethod) && !is_broken_by(&premise->assumption, added)) return;
        nmethod_invalidate(dependent->nmethod, breach_of(&premise->assumption));
        if (dependent->nmethod->details->is_being_patched) continue;
        dependent->nmethod->details->is_being_patched = true;
        word_add_acq_rel(&broken_count, 1);
    }
}

static void invalidate_dependents_locked(SubjectKey key, const Class *added) {
    const Subject *subject = find_subject(key);
    for (const Premise *premise = subject ? subject->first : NULL; premise; premise = premise->next)
        test_premise_locked(premise, added);
}

void assumptions_check_new_class(const Class *class) {
    LOCKED_SCOPE(&hierarchy_lock);
    if (!subjects.count) return;
    for (const Class *super = class->super; super; super = super->super)
        invalidate_dependents_locked((SubjectKey)super, class);
    for (size_t i = 0; i < class->itable_length; i++)
        invalidate_dependents_locked((SubjectKey) class->itable[i].interface, class);
}

static void patch_frames_of_broken_code(void) {
    uintptr_t broken = word_load_acquire(&broken_count);
    if (word_load_acquire(&patched_count) >= broken) return;
    frames_patch_invalid();
    uintptr_t patched = word_load(&patched_count);
    while (patched < broken) patched = word_cas_acq_rel(&patched_count, patched, broken);
}

void compiler_host_class_initializing(JavaThread *thread) { patch_frames_of_broken_code(); }

void compiler_call_site_changed(JavaThread *thread, Ref call_site) {
    SubjectKey key = call_site_key(thread, call_site);
    lock_acquire(&hierarchy_lock);
    invalidate_dependents_locked(key, NULL);
    lock_release(&hierarchy_lock);
    patch_frames_of_broken_code();
}

void compiler_field_exposed(Field *field) {
    if (!field_is_static(field) || !(field->access & ACC_FINAL) || field->type != TYPE_REFERENCE) return;
    lock_acquire(&hierarchy_lock);
    byte_store(&field->is_exposed, true);
    invalidate_dependents_locked((SubjectKey)field, NULL);
    lock_release(&hierarchy_lock);
    patch_frames_of_broken_code();
}

static void give_entries_to_version(Class *class) {
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!(method->access & ACC_REPLACED)) continue;
        pointer_store(&method->entry, (void *)stub_addresses[STUB_REPLACED]);
        pointer_store(&method_newest(method)->entry, (void *)stub_addresses[STUB_TO_INTERPRETER]);
    }
}

void compiler_classes_redefined(Class *const *classes, size_t count, bool ends_all_code) {
    ASSERT(world_is_stopped_by_me(), "a thread could enter the old code");
    if (!redefinition_count++ || ends_all_code) code_cache_invalidate_all(REDEFINED);
    for (size_t i = 0; i < count; i++) {
        LOCKED_SCOPE(&hierarchy_lock);
        invalidate_dependents_locked(code_key(classes[i]), NULL);
    }
    for (size_t i = 0; i < count; i++) give_entries_to_version(classes[i]);
    frames_patch_invalid();
}

// Ends the code that has a constant which its slot no longer holds, so that the old value can die.
void gc_host_cycle_starting(void) {
    FrozenIds thawed = gc_thaw_overwritten_slots();
    for (size_t i = 0; i < thawed.count; i++) {
        LOCKED_SCOPE(&hierarchy_lock);
        invalidate_dependents_locked(frozen_key(thawed.items[i]), NULL);
    }
    if (thawed.count) patch_frames_of_broken_code();
    VECTOR_FREE(&thawed);
}
