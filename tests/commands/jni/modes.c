// The native half of Modes.java. Its thread-local data takes nearly all that glibc keeps for libraries loaded late.
#include <jni.h>
#include <pthread.h>
#include <xmmintrin.h>

enum { CHOP_AND_FLUSH = 0xe040 };

__attribute__((tls_model("initial-exec"))) __thread char ballast[1550];

static JavaVM *vm;
static jobject shared_callback;

static void run(JNIEnv *env, jobject runnable) {
    (*env)->CallVoidMethod(env, runnable,
                           (*env)->GetMethodID(env, (*env)->GetObjectClass(env, runnable), "run", "()V"));
}

// Returns whether the mode was still set afterwards.
static void *call_in_own_mode(void *env_or_null) {
    unsigned before = _mm_getcsr();
    _mm_setcsr(before | CHOP_AND_FLUSH);
    JNIEnv *env = env_or_null;
    if (!env) (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    run(env, shared_callback);
    if (!env_or_null) (*vm)->DetachCurrentThread(vm);
    void *is_kept = (_mm_getcsr() & CHOP_AND_FLUSH) == CHOP_AND_FLUSH ? ballast : NULL;
    _mm_setcsr(before);
    return is_kept;
}

JNIEXPORT jboolean Java_Modes_callChopping(JNIEnv *env, jclass self, jobject callback, jboolean on_another_thread) {
    (*env)->GetJavaVM(env, &vm);
    shared_callback = (*env)->NewGlobalRef(env, callback);
    if (!on_another_thread) return call_in_own_mode(env) != NULL;
    pthread_t thread;
    void *is_kept = NULL;
    pthread_create(&thread, NULL, call_in_own_mode, NULL);
    pthread_join(thread, &is_kept);
    return is_kept != NULL;
}

JNIEXPORT void Java_Modes_returnChopping(JNIEnv *env, jclass self) { _mm_setcsr(_mm_getcsr() | CHOP_AND_FLUSH); }

JNIEXPORT jboolean Java_Modes_diesOnceDeleted(JNIEnv *env, jclass self, jobject argument, jobject collect) {
    jweak weak = (*env)->NewWeakGlobalRef(env, argument);
    (*env)->DeleteLocalRef(env, argument);
    run(env, collect);
    return (*env)->IsSameObject(env, weak, NULL);
}
