// Creates the VM whose libjvm.so is its first argument, with its second as an option, and prints what the hooks get.
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <string.h>

static jint on_message(FILE *stream, const char *format, va_list arguments) {
    printf("hook: ");
    return vprintf(format, arguments);
}

static void on_abort(void) {
    puts("aborted");
    (void)fflush(stdout);
}

int main(int count, char **arguments) {
    __typeof__(JNI_CreateJavaVM) *create = dlsym(dlopen(arguments[1], RTLD_NOW), "JNI_CreateJavaVM");
    JavaVMOption options[] = {{arguments[2], NULL}, {"vfprintf", (void *)on_message}, {"abort", (void *)on_abort}};
    JavaVM *vm = NULL;
    JNIEnv *env = NULL;
    printf("created: %d\n", create(&vm, (void **)&env, &(JavaVMInitArgs){JNI_VERSION_10, 3, options, JNI_FALSE}));
    if (strcmp(arguments[2], "-Dcrash") == 0) (*env)->FatalError(env, "no way on");
    return 0;
}
