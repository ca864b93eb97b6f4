// The native half of Crashing.java.
#include <jni.h>

static int *volatile nowhere;

JNIEXPORT void Java_Crashing_writeThroughNull(JNIEnv *env, jclass self) { nowhere[4] = 1; }

JNIEXPORT jint Java_Crashing_overflowStack(JNIEnv *env, jclass self, jint depth) {
    volatile jint kept = depth;
    return depth < 0 ? 0 : Java_Crashing_overflowStack(env, self, depth + 1) + kept;
}

JNIEXPORT void Java_Crashing_giveUp(JNIEnv *env, jclass self) { (*env)->FatalError(env, "no way on"); }
