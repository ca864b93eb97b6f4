// The native half of Unloading.java.
#include <jni.h>

static int call_count;

static jint collect_and_count(JNIEnv *env, jclass plugin) {
    jclass system = (*env)->FindClass(env, "java/lang/System");
    (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "gc", "()V"));
    return ++call_count;
}

// FindClass must ask the loader that is loading the library: the system loader has a class of this name too.
JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env = NULL;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JNINativeMethod method = {"collectAndCount", "()I", (void *)collect_and_count};
    (*env)->RegisterNatives(env, (*env)->FindClass(env, "Unloading$Plugin"), &method, 1);
    return JNI_VERSION_1_8;
}

// Here that loader is gone, and FindClass must ask the system loader.
JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env = NULL;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    if (!(*env)->FindClass(env, "Unloading")) return;
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID set = (*env)->GetStaticMethodID(env, system, "setProperty",
                                              "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
    jstring key = (*env)->NewStringUTF(env, "unloaded");
    (*env)->CallStaticObjectMethod(env, system, set, key, key);
}
