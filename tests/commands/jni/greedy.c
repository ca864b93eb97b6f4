// The native half of fixtures/Greedy.java.
#include <jni.h>

JNIEXPORT void Java_Greedy_copy(JNIEnv *env, jclass self, jobject large, jint way) {
    const jchar *chars = way == 0 ? (*env)->GetStringChars(env, large, NULL) : NULL;
    if (chars) (*env)->ReleaseStringChars(env, large, chars);
    const char *bytes = way == 1 ? (*env)->GetStringUTFChars(env, large, NULL) : NULL;
    if (bytes) (*env)->ReleaseStringUTFChars(env, large, bytes);
    if (way == 2) (*env)->GetStringUTFLength(env, large);
    jbyte *elements = way == 3 ? (*env)->GetByteArrayElements(env, large, NULL) : NULL;
    if (elements) (*env)->ReleaseByteArrayElements(env, large, elements, JNI_ABORT);
}
