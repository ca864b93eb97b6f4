// Verification by type inference, for class files that have no StackMapTable. The JDK's libverify does it, and reads
// the class through the functions below, whose names and parameters are its to choose.
#include "classloading/cld.h"
#include "classloading/link/lookup.h"
#include "vm/jdk/jni/libraries.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/classes/initialization.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/host.h"

#include <string.h>

typedef enum { OLD_VERIFY_ERROR, OLD_VERIFIED, OLD_OUT_OF_MEMORY, OLD_FORMAT_ERROR } OldVerdict;
typedef jboolean OldVerifier(JNIEnv *env, jclass mirror, char *message, jint message_size, jint major_version);

enum { NO_SUCH_MEMBER = -1 };

// What libverify is looking at. It tells classes apart by their mirrors, so it knows a new version by its class's.
typedef struct {
    Class *source;
    uint16_t constant_count; // As it was at first: a redefinition may add constants between two of its questions.
} Subject;

static __thread const Subject *subject;

static OldVerdict run_verifier(JavaThread *thread, OldVerifier *verify, Class *source, char *message,
                               jint message_size) {
    HANDLE_SCOPE(thread);
    jclass mirror = to_jni(thread, class_mirror(class_original(source)));
    LOCAL_FRAME_SCOPE(thread);
    const Subject *outer = subject, own = {source, source->pool.count};
    BLOCKED_SCOPE(thread_mutator(thread));
    subject = &own;
    OldVerdict verdict = verify(thread_env(thread), mirror, message, message_size, source->major_version);
    subject = outer;
    return verdict;
}

bool host_verify_old_class(JavaThread *thread, Class *class) {
    static AtomicPointer verifier;
    if (!pointer_load_acquire(&verifier)) {
        void *found = jdk_library_find(thread, "verify", "VerifyClassForMajorVersion");
        if (!found) return false;
        pointer_store_release(&verifier, found);
    }
    char message[1024] = "";
    OldVerdict verdict = run_verifier(thread, pointer_load_acquire(&verifier), class, message, sizeof message);
    if (has_exception(thread)) return false;
    if (verdict == OLD_VERIFIED) return true;
    const char *error = verdict == OLD_OUT_OF_MEMORY  ? "OutOfMemoryError"
                        : verdict == OLD_FORMAT_ERROR ? "ClassFormatError"
                                                      : "VerifyError";
    throw_new(thread, error, "%s", message);
    return false;
}

// The class outlives the call, since the caller's reference keeps it; reading its metadata needs no running thread.
static Class *class_of(JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return class_from_jni(mirror);
}

// The texts that follow belong to the class.
EXPORT void JVM_ReleaseUTF(const char *text) {}

EXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass mirror) { return class_of(env, mirror)->name->text; }

// From here on, `mirror` is always the subject's.
EXPORT jint JVM_GetClassMethodsCount(JNIEnv *env, jclass mirror) { return subject->source->method_count; }
EXPORT jint JVM_GetClassFieldsCount(JNIEnv *env, jclass mirror) { return subject->source->field_count; }
EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv *env, jclass mirror) { return subject->constant_count; }

EXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass mirror, unsigned char *tags) {
    VM_ENTRY(env);
    memcpy(tags, subject->source->pool.tags, subject->constant_count);
}

EXPORT jint JVM_GetFieldIxModifiers(JNIEnv *env, jclass mirror, jint index) {
    return subject->source->fields[index].access;
}

#define METHOD_FACT(Result, function, expression)                    \
    EXPORT Result function(JNIEnv *env, jclass mirror, jint index) { \
        const Method *method = &subject->source->methods[index];     \
        return expression;                                           \
    }

// The body of the Exceptions attribute: a count, then that many indexes.
static const uint8_t *thrown_classes(const Method *method) {
    return class_find_attribute(method->holder, method->attributes, "Exceptions").start;
}

METHOD_FACT(const char *, JVM_GetMethodIxNameUTF, method->name->text)
METHOD_FACT(const char *, JVM_GetMethodIxSignatureUTF, method->descriptor->text)
METHOD_FACT(jint, JVM_GetMethodIxModifiers, (jint)method_modifiers(method))
METHOD_FACT(jint, JVM_GetMethodIxArgsSize, method->argument_slots)
METHOD_FACT(jint, JVM_GetMethodIxLocalsCount, method->max_locals)
METHOD_FACT(jint, JVM_GetMethodIxMaxStack, method->max_stack)
METHOD_FACT(jint, JVM_GetMethodIxByteCodeLength, method->code_length)
METHOD_FACT(jint, JVM_GetMethodIxExceptionTableLength, method->handler_count)
METHOD_FACT(jint, JVM_GetMethodIxExceptionsCount, thrown_classes(method) ? read_u2(thrown_classes(method)) : 0)
METHOD_FACT(jboolean, JVM_IsConstructorIx, symbol_is(method->name, "<init>"))

// A class has only the methods of its class file.
EXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv *env, jclass mirror, jint index) { return JNI_FALSE; }

EXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass mirror, jint index, unsigned char *code) {
    const Method *method = &subject->source->methods[index];
    if (method->code) memcpy(code, method->code, method->code_length);
}

EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass mirror, jint index, unsigned short *indexes) {
    const uint8_t *thrown = thrown_classes(&subject->source->methods[index]);
    for (unsigned i = 0; thrown && i < read_u2(thrown); i++) indexes[i] = read_u2(thrown + 2 + 2 * i);
}

EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass mirror, jint index, jint row, jint entry[4]) {
    const ExceptionHandler *handler = &subject->source->methods[index].handlers[row];
    entry[0] = handler->start_bci;
    entry[1] = handler->end_bci;
    entry[2] = handler->handler_bci;
    entry[3] = handler->catch_index;
}

#define CONSTANT_FACT(function, symbol)                                   \
    EXPORT const char *function(JNIEnv *env, jclass mirror, jint index) { \
        VM_ENTRY(env);                                                    \
        const ConstantPool *pool = &subject->source->pool;                \
        return (symbol)->text;                                            \
    }

CONSTANT_FACT(JVM_GetCPClassNameUTF, constant_text(pool, index))
CONSTANT_FACT(JVM_GetCPFieldClassNameUTF, constant_text(pool, pool->constants[index].first))
CONSTANT_FACT(JVM_GetCPMethodClassNameUTF, constant_text(pool, pool->constants[index].first))
CONSTANT_FACT(JVM_GetCPMethodNameUTF, constant_member_name(pool, index))
CONSTANT_FACT(JVM_GetCPFieldSignatureUTF, constant_member_descriptor(pool, index))
CONSTANT_FACT(JVM_GetCPMethodSignatureUTF, constant_member_descriptor(pool, index))

EXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass mirror, jint index, jclass declaring) {
    VM_ENTRY(env);
    const ConstantPool *pool = &subject->source->pool;
    const Field *field = class_declared_field(class_from_jni(declaring), constant_member_name(pool, index),
                                              constant_member_descriptor(pool, index));
    return field ? field->access : NO_SUCH_MEMBER;
}

EXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass mirror, jint index, jclass declaring) {
    VM_ENTRY(env);
    const ConstantPool *pool = &subject->source->pool;
    const Method *method = class_declared_method(class_from_jni(declaring), constant_member_name(pool, index),
                                                 constant_member_descriptor(pool, index));
    return method ? (jint)method_modifiers(method) : NO_SUCH_MEMBER;
}

EXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass one, jclass other) {
    return class_of(env, one)->package == class_of(env, other)->package;
}

EXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initializes, jclass from) {
    VM_ENTRY(env);
    SCOPED_SYMBOL symbol = symbol_of(name);
    Class *class = load_class(thread, from ? class_from_jni(from)->cld : boot_cld, symbol);
    if (!class || (initializes && !initialize_class(thread, class))) return NULL;
    return local_new(thread, class_mirror(class));
}
