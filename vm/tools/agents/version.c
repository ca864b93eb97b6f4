#include "vm/tools/agents/version.h"

#include "logging/log.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/frames/exception.h"

static jvmtiError error_of_status(LoadStatus status) {
    if (status == LOAD_UNSUPPORTED_VERSION) return JVMTI_ERROR_UNSUPPORTED_VERSION;
    if (status == LOAD_NO_CLASS_DEF) return JVMTI_ERROR_NAMES_DONT_MATCH;
    return status == LOAD_OUT_OF_METADATA ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_INVALID_CLASS_FORMAT;
}

static Class *parse(Cld *cld, const ClassDefinition *definition, jvmtiError *refusal) {
    ClassSource source = class_source_of(definition);
    LoadError error = {0};
    Class *version = NULL;
    for (unsigned attempts = 0; !(version = class_parse(cld, &source, &error));) {
        if (reclaim_metadata(&error, &attempts)) continue;
        LOG_INFO(TAGS_REDEFINE_CLASS, "refused %s: %s", definition->name->text, text_chars(&error.message));
        *refusal = error_of_status(error.status);
        break;
    }
    text_free(&error.message);
    return version;
}

// What the verifier and resolution ask of the class whose code they see.
static void take_identity(Class *version, Class *class) {
    version->package = class->package;
    version->super = class->super;
    version->interfaces = class->interfaces;
    version->is_accessor = class->is_accessor;
    version->is_trusted |= class->is_accessor;
    class_find_reassigned_finals(version);
}

static Replacement *replacements_of(const Change *change, Method *const *matched) {
    Class *class = change->class;
    Replacement *methods = cld_allocate(change->version->cld, class->method_count * sizeof(Replacement));
    for (unsigned i = 0; i < class->method_count; i++) {
        methods[i] = (Replacement){*matched[i], change->version};
        Method *method = &methods[i].method;
        method->holder = class;
        method->access |= class->methods[i].access & ACC_WATCHED;
        method->traits = class->methods[i].traits | TRAIT_REPLACEMENT;
        method->intrinsic = class->methods[i].intrinsic;
        method->table_index = class->methods[i].table_index;
    }
    return methods;
}

static jvmtiError refusal_for_exception(JavaThread *thread, const Class *class) {
    bool is_shortage = pending_exception_is(thread, "OutOfMemoryError");
    SCOPED_TEXT(why);
    exception_print_summary(&why, take_exception(thread));
    LOG_INFO(TAGS_REDEFINE_CLASS, "refused %s: %s", class->name->text, why.chars);
    return is_shortage ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_FAILS_VERIFICATION;
}

static jvmtiError check(JavaThread *thread, Change *change, Method **matched) {
    jvmtiError refusal = version_compare(change->class, change->version, matched);
    if (refusal) return refusal;
    take_identity(change->version, change->class);
    if (!mirror_create(thread, change->version, (Handle){0}, (Handle){0}))
        return refusal_for_exception(thread, change->class);
    handle_new(thread, class_mirror(change->version));
    if (!link_class_on_trial(thread, change->class)) {
        bool lacks_a_class = pending_exception_is(thread, "NoClassDefFoundError");
        refusal = refusal_for_exception(thread, change->class);
        return lacks_a_class ? JVMTI_ERROR_INVALID_CLASS : refusal;
    }
    return verify_class(thread, change->version) ? JVMTI_ERROR_NONE : refusal_for_exception(thread, change->class);
}

jvmtiError version_prepare(JavaThread *thread, const ClassDefinition *definition, Change *change) {
    Cld *cld = cld_begin_hidden_definition(definition->loader);
    jvmtiError refusal = JVMTI_ERROR_NONE;
    Method **matched = NEW_ARRAY(Method *, change->class->method_count + 1);
    change->version = parse(cld, definition, &refusal);
    if (change->version) {
        change->version->original = change->class;
        cld_add_class(cld, change->version); // If it is refused, it unloads as an old one does.
        refusal = check(thread, change, matched);
    }
    if (change->version && !refusal) {
        Bytes file = definition->untransformed;
        change->file = (Bytes){memcpy(cld_allocate(cld, file.length), file.start, file.length), file.length};
        change->methods = replacements_of(change, matched);
    }
    free((void *)matched);
    cld_end_hidden_definition(cld);
    metadata_request_cycle_if_due();
    return refusal;
}
