// A native agent, and the function of a native method that an agent renames.
#include <jvmti.h>
#include <stdio.h>

JNIEXPORT jint Java_Redefining_00024Wrapped_answer(JNIEnv *env, jclass class) { return 42; }

static void on_start(jvmtiEnv *jvmti, JNIEnv *env, jthread thread) {
    jint count = 0;
    jthread *threads = NULL;
    printf("GetAllThreads: %d\n", (*jvmti)->GetAllThreads(jvmti, &count, &threads));
    (void)fflush(stdout);
}

static void on_death(jvmtiEnv *jvmti, JNIEnv *env) { printf("death\n"); }

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    jvmtiEnv *jvmti = NULL;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK || !options) return JNI_ERR;
    printf("%s: %d\n", options, (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_suspend = 1}));
    jvmtiEventCallbacks callbacks = {.VMInit = on_start, .VMDeath = on_death};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
    return JNI_OK;
}
