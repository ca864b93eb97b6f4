// JNI: strings. Native code always gets a copy, since most strings are not stored as UTF-16.
#include "vm/runtime/objects/strings.h"
#include "vm/jdk/jni/table.h"

#include <stdlib.h>

static jstring new_string(JNIEnv *env, const jchar *chars, jsize length) {
    VM_ENTRY(env);
    if (length >= 0) return local_new(thread, string_from_utf16(thread, chars, (size_t)length));
    throw_new(thread, "NegativeArraySizeException", "%d", length);
    return NULL;
}

static jstring new_string_utf(JNIEnv *env, const char *text) {
    VM_ENTRY(env);
    return local_new(thread, string_from_text(thread, text));
}

static jsize get_string_length(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return string_length(from_jni(string));
}

static void copy_chars(JavaThread *thread, jstring string, jsize start, jsize count, jchar *chars) {
    HANDLE_SCOPE(thread);
    string_copy_chars(handle_from_jni(thread, string), start, count, chars);
}

// Ends with a zero, which the specification does not promise but native code counts on.
static const jchar *get_string_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    VM_ENTRY(env);
    jsize count = string_length(from_jni(string));
    jchar *chars = native_memory_or_throw(thread, ((size_t)count + 1) * sizeof *chars);
    if (!chars) return NULL;
    copy_chars(thread, string, 0, count, chars);
    chars[count] = 0;
    if (is_copy) *is_copy = JNI_TRUE;
    return chars;
}

static void release_string_chars(JNIEnv *env, jstring string, const jchar *chars) { free((void *)chars); }

static size_t encode(JavaThread *thread, jstring string, jsize start, jsize count, char *bytes) {
    HANDLE_SCOPE(thread);
    return string_encode(handle_from_jni(thread, string), start, count, bytes);
}

static size_t encode_all(JavaThread *thread, jstring string, char *bytes) {
    return encode(thread, string, 0, string_length(from_jni(string)), bytes);
}

jlong jni_string_utf_length(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return (jlong)encode_all(thread, string, NULL);
}

static jsize get_string_utf_length(JNIEnv *env, jstring string) {
    return (jsize)MIN(jni_string_utf_length(env, string), INT32_MAX);
}

static const char *get_string_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    VM_ENTRY(env);
    char *bytes = string ? native_memory_or_throw(thread, encode_all(thread, string, NULL) + 1) : NULL;
    if (bytes) encode_all(thread, string, bytes);
    if (is_copy) *is_copy = JNI_TRUE;
    return bytes;
}

static void release_string_utf_chars(JNIEnv *env, jstring string, const char *chars) { free((void *)chars); }

static bool check_region(JavaThread *thread, jstring string, jsize start, jsize count) {
    if (start >= 0 && count >= 0 && start <= string_length(from_jni(string)) - count) return true;
    throw_plain(thread, "StringIndexOutOfBoundsException");
    return false;
}

static void get_string_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *buffer) {
    VM_ENTRY(env);
    if (check_region(thread, string, start, count) && count) copy_chars(thread, string, start, count, buffer);
}

static void get_string_utf_region(JNIEnv *env, jstring string, jsize start, jsize count, char *buffer) {
    VM_ENTRY(env);
    if (check_region(thread, string, start, count)) encode(thread, string, start, count, buffer);
}

void jni_install_strings(JniTable *table) {
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    table->GetStringChars = table->GetStringCritical = get_string_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
}
