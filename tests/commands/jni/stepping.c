// The native half of Stepping.java.
#include <jni.h>

static jweak weak;

static jfieldID field_named(JNIEnv *env, jclass declarer, jstring name) {
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    jfieldID field = (*env)->GetFieldID(env, declarer, text, "Ljava/lang/Object;");
    (*env)->ReleaseStringUTFChars(env, name, text);
    return field;
}

JNIEXPORT jobject Java_Stepping_get(JNIEnv *env, jclass stepping, jobject holder, jclass declarer, jstring name) {
    return (*env)->GetObjectField(env, holder, field_named(env, declarer, name));
}

JNIEXPORT void Java_Stepping_clear(JNIEnv *env, jclass stepping, jobject holder, jclass declarer, jstring name) {
    (*env)->SetObjectField(env, holder, field_named(env, declarer, name), NULL);
}

JNIEXPORT void Java_Stepping_set(JNIEnv *env, jclass stepping, jobject holder, jclass declarer, jstring name,
                                 jobject value) {
    (*env)->SetObjectField(env, holder, field_named(env, declarer, name), value);
}

JNIEXPORT void Java_Stepping_setElement(JNIEnv *env, jclass stepping, jobjectArray array, jobject value) {
    (*env)->SetObjectArrayElement(env, array, 0, value);
}

JNIEXPORT void Java_Stepping_holdWeakly(JNIEnv *env, jclass stepping, jobject object) {
    weak = (*env)->NewWeakGlobalRef(env, object);
}

JNIEXPORT jobject Java_Stepping_getWeak(JNIEnv *env, jclass stepping) { return (*env)->NewLocalRef(env, weak); }
