// The native half of Growth.java: a local, a global and a weak reference to each of many strings.
#include <jni.h>
#include <stdlib.h>

static struct { jobject local, global, weak; } * references;
static jint reference_count;

JNIEXPORT void Java_Growth_makeReferences(JNIEnv *env, jclass self, jint count) {
    references = calloc((size_t)count + 1, sizeof *references);
    if (!references || (*env)->EnsureLocalCapacity(env, count) != JNI_OK) abort();
    for (reference_count = 0; reference_count < count; reference_count++) {
        jobject string = references[reference_count].local = (*env)->NewStringUTF(env, "kept");
        references[reference_count].global = (*env)->NewGlobalRef(env, string);
        references[reference_count].weak = (*env)->NewWeakGlobalRef(env, string);
    }
    for (jint i = 0; i < count; i++) {
        (*env)->DeleteLocalRef(env, references[i].local);
        references[i].local = (*env)->NewLocalRef(env, self);
    }
}

JNIEXPORT void Java_Growth_deleteReferences(JNIEnv *env, jclass self) {
    for (jint i = 0; i < reference_count; i++) {
        (*env)->DeleteGlobalRef(env, references[i].global);
        (*env)->DeleteWeakGlobalRef(env, references[i].weak);
    }
    free(references);
}
