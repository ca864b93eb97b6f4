// The native half of Tenants.java.
#include <atomic_ops.h>
#include <dlfcn.h>
#include <jni.h>
#include <stdlib.h>

static jdouble add(JNIEnv *env, jclass self, jint one, jdouble other) { return one + other; }

JNIEXPORT jint Java_Tenants_useThroughJni(JNIEnv *env, jclass self, jobject tenant) {
    jclass class = (*env)->GetObjectClass(env, tenant);
    (*env)->RegisterNatives(env, class, &(JNINativeMethod){"add", "(ID)D", (void *)add}, 1);
    jobject global = (*env)->NewGlobalRef(env, class), weak = (*env)->NewWeakGlobalRef(env, tenant);
    jmethodID step = (*env)->GetMethodID(env, global, "step", "(I)I");
    jint value = (*env)->GetIntField(env, weak, (*env)->GetFieldID(env, global, "value", "I"));
    value += (*env)->GetStaticIntField(env, global, (*env)->GetStaticFieldID(env, global, "count", "I"));
    value = (*env)->CallIntMethod(env, tenant, step, value);
    (*env)->FromReflectedMethod(env, (*env)->ToReflectedMethod(env, class, step, JNI_FALSE));
    (*env)->DeleteGlobalRef(env, global);
    (*env)->DeleteWeakGlobalRef(env, weak);
    return value;
}

// Zero unless counting.c is preloaded.
JNIEXPORT jlong Java_Tenants_mallocCount(JNIEnv *env, jclass self, jint which) {
    static const AO_t *counts;
    if (!counts) counts = dlsym(RTLD_DEFAULT, "live_counts");
    return counts ? (jlong)AO_load(&counts[which]) : 0;
}

JNIEXPORT void Java_Tenants_leak(JNIEnv *env, jclass self) {
    static void *volatile last;
    for (int i = 0; i < 100; i++) last = malloc(24);
    free(last);
}
