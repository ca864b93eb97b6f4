// A program that handles faults of its own, and goes on doing so once it has created the VM in the named library.
#include <dlfcn.h>
#include <jni.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

static sigjmp_buf recovery;
static int *volatile nowhere;

static void recover(int number) { siglongjmp(recovery, 1); }

int main(int count, char **arguments) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL);
    jint (*create)(JavaVM **, void **, void *) = dlsym(dlopen(arguments[1], RTLD_NOW), "JNI_CreateJavaVM");
    JavaVM *vm = NULL;
    void *env = NULL;
    if (create(&vm, &env, &(JavaVMInitArgs){.version = JNI_VERSION_10}) != JNI_OK) return 1;
    if (!sigsetjmp(recovery, 1)) *nowhere = 1;
    puts("recovered");
    return (*vm)->DestroyJavaVM(vm);
}
