// The native half of fixtures/Recorded.java.
#include <jni.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

JNIEXPORT void Java_Recorded_exit(JNIEnv *env, jclass self, jboolean in_child) {
    if (!in_child || fork() == 0) exit(5);
    wait(NULL);
}
