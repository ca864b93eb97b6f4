#include "vm/runtime/library/known.h"

#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/options/options.h"

#include <string.h>

Known known;

typedef enum { KNOWN_CLASS, KNOWN_OFFSET, KNOWN_METHOD, KNOWN_FROM, KNOWN_UNTIL } KnownKind;

typedef struct {
    KnownKind kind;
    union {
        uint32_t name_length;
        uint32_t version; // It limits the next row.
    };
    const char *name, *descriptor;
    void *entry;
} KnownName;

static const KnownName names[] = {
#define CLASS(class, name) {KNOWN_CLASS, {sizeof(name) - 1}, name, NULL, &known.class},
#define ALSO_OFFSET(class, identifier, name) \
    {KNOWN_OFFSET, {sizeof(name) - 1}, name, NULL, &known.class##_##identifier},
#define OFFSET(class, field) ALSO_OFFSET(class, field, #field)
#define METHOD(class, identifier, name, descriptor) \
    {KNOWN_METHOD, {sizeof(name) - 1}, name, descriptor, &known.class##_##identifier},
#define ALSO_METHOD METHOD
#define FROM(first, ...) {.kind = KNOWN_FROM, .version = (first)}, __VA_ARGS__
#define UNTIL(last, ...) {.kind = KNOWN_UNTIL, .version = (last)}, __VA_ARGS__
    EACH_KNOWN};
static const KnownName *const names_end = names + COUNT_OF(names);

static bool is_named(const Symbol *symbol, const KnownName *name) {
    return symbol->length == name->name_length && memcmp(symbol->text, name->name, symbol->length) == 0;
}

static _Noreturn void fail_missing(const Class *class, const KnownName *name) {
    FATAL("the class library in %s is not the one expected: %s has no %s%s", options.java_home, class->name->text,
          name->name, name->descriptor ? name->descriptor : "");
}

static uint32_t offset_named(const Class *class, const KnownName *name) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
        if (is_named(field->name, name)) return field->offset;
    fail_missing(class, name);
}

static Method *method_named(const Class *class, const KnownName *name) {
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (is_named(method->name, name) && (!name->descriptor || symbol_is(method->descriptor, name->descriptor)))
            return method;
    fail_missing(class, name);
}

void known_note_class(Class *class) {
    const KnownName *name = names;
    while (name < names_end && !(name->kind == KNOWN_CLASS && is_named(class->name, name))) name++;
    if (name == names_end) return;
    for (const KnownName *member = name + 1; member < names_end && member->kind != KNOWN_CLASS; member++) {
        if (member->kind == KNOWN_FROM)
            member += options.jdk_version < member->version;
        else if (member->kind == KNOWN_UNTIL)
            member += options.jdk_version > member->version;
        else if (member->kind == KNOWN_OFFSET)
            *(uint32_t *)member->entry = offset_named(class, member);
        else
            *(Method **)member->entry = method_named(class, member);
    }
    pointer_store_release(name->entry, class);
}

Class *known_initialized(JavaThread *thread, Class **entry) {
    note_safepoint_chance();
    Class *class = pointer_load_acquire((AtomicPointer *)entry);
    if (!class) {
        const KnownName *name = names;
        while (name->entry != entry) name++;
        class = load_boot_class(thread, name->name);
    }
    return class && initialize_class(thread, class) ? class : NULL;
}
