#include "vm/jdk/libraries.h"

#include "vm/jdk/jni_table.h"
#include "vm/runtime/boot.h"
#include "vm/runtime/host.h"
#include "vm/runtime/options.h"

#include <dlfcn.h>
#include <fenv.h>

static void *libjava;

static void *open_jdk_library(JavaThread *thread, const char *library) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/lib/lib%s.so", options.java_home, library);
    BLOCKED_SCOPE(thread_mutator(thread));
    return dlopen(path.chars, RTLD_LAZY);
}

static void *find_symbol(JavaThread *thread, void *library, const char *name) {
    BLOCKED_SCOPE(thread_mutator(thread));
    return dlsym(library, name);
}

void host_open_class_library(JavaThread *thread) {
    libjava = open_jdk_library(thread, "java");
    if (!libjava) vm_abandon_boot("Unable to load native library", dlerror());
}

void *libjava_find(JavaThread *thread, const char *function) { return find_symbol(thread, libjava, function); }

void *jdk_library_find(JavaThread *thread, const char *library, const char *function) {
    void *handle = open_jdk_library(thread, library);
    void *address = handle ? find_symbol(thread, handle, function) : NULL;
    if (!address) throw_new(thread, "UnsatisfiedLinkError", "%s", dlerror());
    return address;
}

// A library built with -ffast-math turns subnormal numbers off as it loads, for this thread and those that it starts.
static void *open_keeping_arithmetic(const char *path) {
    fenv_t arithmetic;
    fegetenv(&arithmetic);
    void *library = dlopen(path, RTLD_LAZY);
    fesetenv(&arithmetic);
    return library;
}

EXPORT void *JVM_LoadLibrary(const char *path, jboolean throws) {
    void *library = open_keeping_arithmetic(path);
    if (library || !throws) return library;
    SCOPED_TEXT(message);
    text_printf(&message, "%s: %s", path, dlerror());
    VM_ENTRY(thread_env(current_thread()));
    throw_new(thread, "UnsatisfiedLinkError", "%s", message.chars);
    return NULL;
}

EXPORT void JVM_UnloadLibrary(void *library) { dlclose(library); }
EXPORT void *JVM_FindLibraryEntry(void *library, const char *name) { return dlsym(library, name); }
EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return jni_version_is_supported(version); }
