// The native half of Crashing.java.
#include <jni.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int *volatile nowhere;
static void (*volatile no_function)(void);

JNIEXPORT void Java_Crashing_writeThroughNull(JNIEnv *env, jclass self) { nowhere[4] = 1; }

JNIEXPORT void Java_Crashing_callNull(JNIEnv *env, jclass self) { no_function(); }

// The VM's frames lie deeper than this one, so they reach the end of the stack first.
JNIEXPORT jint Java_Crashing_overflowStack(JNIEnv *env, jclass self, jint depth, jboolean calls_the_vm) {
    volatile jint kept = depth;
    if (calls_the_vm) (*env)->DeleteLocalRef(env, (*env)->NewIntArray(env, 1));
    return depth < 0 ? 0 : Java_Crashing_overflowStack(env, self, depth + 1, calls_the_vm) + kept;
}

static void overflow_own_stack(int number) { Java_Crashing_overflowStack(NULL, NULL, 0, JNI_FALSE); }

// The collector's threads block every signal but those of faults.
JNIEXPORT void Java_Crashing_overflowStackOf(JNIEnv *env, jclass self, jint thread_id) {
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = overflow_own_stack}, NULL);
    tgkill(getpid(), thread_id, SIGTRAP);
    for (;;) pause();
}

JNIEXPORT void Java_Crashing_giveUp(JNIEnv *env, jclass self) { (*env)->FatalError(env, "no way on"); }

JNIEXPORT void Java_Crashing_exhaustLocalReferences(JNIEnv *env, jclass self) {
    for (;;) (*env)->NewLocalRef(env, self);
}

// A method's id is the address of the VM's record of it.
JNIEXPORT void Java_Crashing_spoilMain(JNIEnv *env, jclass self) {
    memset((*env)->GetStaticMethodID(env, self, "main", "([Ljava/lang/String;)V"), 0x11, 112);
}

// glibc finds the broken size of the free block, and aborts with its lock taken.
JNIEXPORT void Java_Crashing_spoilMalloc(JNIEnv *env, jclass self) {
    static size_t *volatile blocks[3];
    for (int i = 0; i < 3; i++) blocks[i] = malloc(30000);
    size_t *volatile size = blocks[1] - 1;
    free(blocks[1]);
    *size = 1;
    blocks[1] = malloc(60000);
}

JNIEXPORT void Java_Crashing_protect(JNIEnv *env, jclass self, jlong address) {
    mprotect((void *)(uintptr_t)(address & -4096), 4096, PROT_NONE);
}
