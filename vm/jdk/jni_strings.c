// JNI: strings. Native code always gets a copy, since most strings are not stored as UTF-16.
#include "support/memory.h"
#include "vm/jdk/jni_table.h"
#include "vm/runtime/strings.h"

#include <stdlib.h>
#include <string.h>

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

// Ends with a zero, which the specification does not promise but native code counts on.
static jchar *copy_chars(Ref string, jsize start, jsize count) {
    jchar *chars = NEW_ARRAY(jchar, (size_t)count + 1);
    string_copy_chars(string, start, count, chars);
    return chars;
}

static const jchar *get_string_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    VM_ENTRY(env);
    if (is_copy) *is_copy = JNI_TRUE;
    return copy_chars(from_jni(string), 0, string_length(from_jni(string)));
}

static void release_string_chars(JNIEnv *env, jstring string, const jchar *chars) { free((void *)chars); }

static Text copy_utf(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    Text text = {0};
    text_append(&text, "", 0);
    string_print(&text, from_jni(string));
    return text;
}

static jsize get_string_utf_length(JNIEnv *env, jstring string) {
    Text text = copy_utf(env, string);
    jsize length = (jsize)MIN(text.length, INT32_MAX);
    text_free(&text);
    return length;
}

static const char *get_string_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    if (is_copy) *is_copy = JNI_TRUE;
    return string ? copy_utf(env, string).chars : NULL;
}

static void release_string_utf_chars(JNIEnv *env, jstring string, const char *chars) { free((void *)chars); }

static bool check_region(JavaThread *thread, jstring string, jsize start, jsize count) {
    if (start >= 0 && count >= 0 && start <= string_length(from_jni(string)) - count) return true;
    throw_plain(thread, "StringIndexOutOfBoundsException");
    return false;
}

static void get_string_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *buffer) {
    VM_ENTRY(env);
    if (check_region(thread, string, start, count) && count) string_copy_chars(from_jni(string), start, count, buffer);
}

static void get_string_utf_region(JNIEnv *env, jstring string, jsize start, jsize count, char *buffer) {
    VM_ENTRY(env);
    if (!check_region(thread, string, start, count) || !buffer) return;
    jchar *chars = copy_chars(from_jni(string), start, count);
    SCOPED_TEXT(text);
    utf16_print(&text, chars, (size_t)count);
    memcpy(buffer, text_chars(&text), text.length + 1);
    free(chars);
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
