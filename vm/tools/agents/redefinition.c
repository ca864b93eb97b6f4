// RedefineClasses and RetransformClasses. Every version is made and checked while the program runs. Then one pause puts
// them all in place, or none.
#include "classloading/cld_graph.h"
#include "logging/log.h"
#include "vm/compiler/compiler.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/safepoint.h"
#include "vm/tools/agents/claims.h"
#include "vm/tools/agents/environment.h"
#include "vm/tools/agents/transforming.h"
#include "vm/tools/agents/version.h"

typedef struct {
    Change *changes;
    size_t count;
    jvmtiError refusal;
} Batch;

static uint64_t change_count;

// Returns whether the new code writes a final field that compiled code may have taken for a constant.
static bool note_reassigned_finals(const Change *change) {
    bool has_new_one = false;
    for (unsigned i = 0; i < change->version->field_count; i++) {
        Field *field = &change->class->fields[i];
        if (!(change->version->fields[i].traits & ~field->traits & TRAIT_REASSIGNED)) continue;
        field->traits |= TRAIT_REASSIGNED;
        has_new_one = true;
    }
    return has_new_one;
}

static void put_in_place(const Change *change) {
    Class *class = change->class;
    if (!class->versions) class->versions = CLD_NEW(class->cld, Versions);
    Versions *versions = class->versions;
    if (!versions->keeper) versions->keeper = cld_add_handle(class->cld, class_mirror(change->version));
    gc_store(versions->keeper, class_mirror(change->version));
    versions->newest = change->version;
    versions->methods = change->methods;
    versions->file = change->file;
    versions->change_number = change_count;
    annotations_move_to_pool(change);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->code && !(method->access & ACC_REPLACED)) method->access |= ACC_REPLACED;
    LOG_INFO(TAGS_REDEFINE_CLASS, "redefined %s", class_java_name(class));
}

static bool has_just_changed(const Class *class) {
    return class->versions && class->versions->change_number == change_count;
}

// The library drops what it knows of a class when this count rises. That includes the methods that it inherits.
static void count_redefinition(Class *class, void *unused) {
    bool is_affected = false;
    for (const Class *super = class; super; super = super->super) is_affected |= has_just_changed(super);
    for (uint32_t i = 0; i < class->itable_length; i++) is_affected |= has_just_changed(class->itable[i].interface);
    if (is_affected) FIELD(uint32_t, class_mirror(class), known.Class_classRedefinedCount)++;
}

static void commit(void *context) {
    Batch *batch = context;
    gc_thread_process_roots(&current_thread()->gc);
    for (size_t i = 0; i < batch->count; i++)
        if (!annotations_fit_pool(&batch->changes[i])) batch->refusal = JVMTI_ERROR_OUT_OF_MEMORY;
    if (batch->refusal) return;
    change_count++;
    bool ends_all_code = false;
    Class **classes = NEW_ARRAY(Class *, batch->count);
    size_t class_count = 0;
    for (const Change *change = batch->changes + batch->count; change-- > batch->changes;) {
        if (has_just_changed(change->class)) continue; // Of several changes of one class, the last counts.
        put_in_place(change);
        ends_all_code |= note_reassigned_finals(change);
        classes[class_count++] = change->class;
    }
    cld_graph_each_class(count_redefinition, NULL);
    compiler_classes_redefined(classes, class_count, ends_all_code);
    free((void *)classes);
}

// With no bytes, the class is retransformed.
static jvmtiError prepare(JavaThread *thread, const jvmtiClassDefinition *request, Change *change) {
    Class *class = jvmti_class(request->klass);
    if (!class) return JVMTI_ERROR_INVALID_CLASS;
    if (!class_is_modifiable(class)) return JVMTI_ERROR_UNMODIFIABLE_CLASS;
    *change = (Change){.class = class};
    Bytes own_file = request->class_bytes ? (Bytes){0} : class_file_of(class);
    ClassDefinition definition = {
        .loader = class->cld,
        .bytes = own_file.start ? own_file : (Bytes){request->class_bytes, (uint32_t)request->class_byte_count},
        .name = class->name,
        .protection_domain = handle_new(thread, get_ref(class_mirror(class), known.Class_vm_protection_domain)),
        .is_transformed = true,
    };
    TransformedFiles files = transform(thread, &definition, class, own_file.start);
    jvmtiError refusal =
        ref_is_null(take_exception(thread)) ? version_prepare(thread, &definition, change) : JVMTI_ERROR_INTERNAL;
    free((void *)own_file.start);
    free(files.blocks[0]);
    free(files.blocks[1]);
    return refusal;
}

static jvmtiError change_classes(jint count, const jvmtiClassDefinition *requests) {
    JVMTI_ENTRY();
    HANDLE_SCOPE(thread);
    Claim claim = {0};
    for (jint i = 0; i < count; i++) {
        Class *class = jvmti_class(requests[i].klass);
        if (class) table_add(&claim.classes, hash_pointer(class), class);
    }
    claim_take(thread, &claim);
    Batch batch = {NEW_ARRAY(Change, count + 1), (size_t)count, JVMTI_ERROR_NONE};
    for (jint i = 0; i < count && !batch.refusal; i++) batch.refusal = prepare(thread, &requests[i], &batch.changes[i]);
    if (count && !batch.refusal) safepoint_run("RedefineClasses", commit, &batch);
    claim_release(&claim);
    table_free(&claim.classes);
    free(batch.changes);
    return batch.refusal;
}

static jvmtiError redefine(jvmtiEnv *jvmti, jint count, const jvmtiClassDefinition *requests) {
    if (!byte_load(&environment_of(jvmti)->can_redefine)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    for (jint i = 0; i < count; i++) {
        if (!requests[i].class_bytes) return JVMTI_ERROR_NULL_POINTER;
        if (requests[i].class_byte_count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    }
    return change_classes(count, requests);
}

static jvmtiError retransform(jvmtiEnv *jvmti, jint count, const jclass *classes) {
    if (!byte_load(&environment_of(jvmti)->can_retransform)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    jvmtiClassDefinition *requests = NEW_ARRAY(jvmtiClassDefinition, count + 1);
    for (jint i = 0; i < count; i++) requests[i].klass = classes[i];
    jvmtiError refusal = change_classes(count, requests);
    free(requests);
    return refusal;
}

void jvmti_install_redefinition(JvmtiTable *table) {
    table->RedefineClasses = redefine;
    table->RetransformClasses = retransform;
}
