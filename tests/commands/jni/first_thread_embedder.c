// Runs a main class on the process's first thread. Usage: PROGRAM LIBJVM OPTION CLASS ARGUMENT
#include <dlfcn.h>
#include <jni.h>
#include <stddef.h>

int main(int count, char **arguments) {
    jint (*create)(JavaVM **, void **, void *) =
        dlsym(dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL), "JNI_CreateJavaVM");
    JavaVMOption options[] = {{arguments[2], NULL}, {"-Xbatch", NULL}};
    JavaVM *vm = NULL;
    JNIEnv *env = NULL;
    if (create(&vm, (void **)&env, &(JavaVMInitArgs){JNI_VERSION_10, 2, options, JNI_FALSE})) return 2;
    jclass class = (*env)->FindClass(env, arguments[3]);
    jstring argument = (*env)->NewStringUTF(env, arguments[4]);
    jobjectArray array = (*env)->NewObjectArray(env, 1, (*env)->GetObjectClass(env, argument), argument);
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "main", "([Ljava/lang/String;)V"),
                                 array);
    return (*vm)->DestroyJavaVM(vm);
}
