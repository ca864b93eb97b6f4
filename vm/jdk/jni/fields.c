// JNI: reading and writing fields. A static field lies in the mirror of the class that declares it.
#include "vm/compiler/compiler.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/objects/object.h"

static void *field_address(jobject object, const Field *field) {
    return ref_data(field_is_static(field) ? class_mirror(field->holder) : from_jni(object), field->offset);
}

static Value load_field(jobject object, jfieldID id) {
    const Field *field = (const Field *)id;
    void *address = field_address(object, field);
    if (field->traits & TRAIT_REFERENT) return ref_value(get_referent(from_jni(object)));
    return value_load(address, field->type);
}

// A volatile field needs no fence of its own: leaving the VM has one.
static void set_field(JNIEnv *env, jobject object, jfieldID id, jvalue value) {
    VM_ENTRY(env);
    Field *field = (Field *)id;
    compiler_field_exposed(field);
    value_store(field_address(object, field), field->type, value_from_native(field->type, value));
}

static jobject get_object_field(JNIEnv *env, jobject object, jfieldID id) {
    VM_ENTRY(env);
    return local_new(thread, value_ref(load_field(object, id)));
}

static void set_object_field(JNIEnv *env, jobject object, jfieldID id, jobject value) {
    set_field(env, object, id, (jvalue){.l = value});
}

#define DEFINE_ACCESSORS(Name, Type, basic_type, member)                                   \
    static Type get_##Type##_field(JNIEnv *env, jobject object, jfieldID id) {             \
        VM_ENTRY(env);                                                                     \
        return (Type)load_field(object, id).member;                                        \
    }                                                                                      \
    static void set_##Type##_field(JNIEnv *env, jobject object, jfieldID id, Type value) { \
        jvalue wrapped = {.j = 0};                                                         \
        *(Type *)&wrapped = value;                                                         \
        set_field(env, object, id, wrapped);                                               \
    }
EACH_JNI_PRIMITIVE(DEFINE_ACCESSORS)

#define INSTALL_ACCESSORS(Name, Type, ...)                                        \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##Type##_field; \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##Type##_field;

void jni_install_fields(JniTable *table) {
    EACH_JNI_PRIMITIVE(INSTALL_ACCESSORS)
    INSTALL_ACCESSORS(Object, object)
}
