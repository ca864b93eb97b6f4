// A program that embeds the VM whose libjvm.so is its first argument. With a second, Java ends the process.
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>

static void on_exit_from_java(jint status) { printf("exit hook: %d\n", status); }

static int count_missing_functions(JNIEnv *env) {
    int count = 0;
    void *const *last = (void *const *)&(*env)->GetModule;
    for (void *const *slot = (void *const *)&(*env)->GetVersion; slot <= last; slot++) count += !*slot;
    return count;
}

int main(int count, char **arguments) {
    void *library = dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL);
    if (!library) return puts(dlerror());
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    __typeof__(JNI_GetCreatedJavaVMs) *list = dlsym(library, "JNI_GetCreatedJavaVMs");

    JavaVMOption options[] = {{"-Dgreeting=hello", NULL}, {"-Xunheard-of", NULL}, {"exit", (void *)on_exit_from_java}};
    JavaVMInitArgs settings = {JNI_VERSION_10, 3, options, JNI_TRUE};
    JavaVM *vm = NULL;
    JavaVM *found = NULL;
    JNIEnv *env = NULL;
    void *other_env = NULL;
    jsize vm_count = -1;
    printf("created: %d\n", create(&vm, (void **)&env, &settings));
    list(&found, 1, &vm_count);
    printf("listed: %d %d\n", vm_count, found == vm);
    printf("missing functions: %d\n", count_missing_functions(env));
    printf("a version to come: %d\n", (*vm)->GetEnv(vm, &other_env, 0x00630000));

    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring value = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, "greeting"));
    const char *text = (*env)->GetStringUTFChars(env, value, NULL);
    puts(text);
    (*env)->ReleaseStringUTFChars(env, value, text);
    printf("a second VM: %d\n", create(&found, &other_env, &settings));
    if (count > 2) (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "exit", "(I)V"), 7);
    printf("destroyed: %d\n", (*vm)->DestroyJavaVM(vm));
    list(&found, 1, &vm_count);
    printf("listed: %d\n", vm_count);
    return 0;
}
