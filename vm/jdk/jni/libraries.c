#include "vm/jdk/jni/libraries.h"

#include "vm/jdk/jni/table.h"
#include "vm/runtime/host.h"
#include "vm/runtime/library/boot.h"
#include "vm/runtime/options/options.h"

#include <dlfcn.h>
#include <string.h>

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

EXPORT void *JVM_LoadLibrary(const char *path, jboolean throws) {
    void *library = dlopen(path, RTLD_LAZY);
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

// For libjimage.so, when a class library is compressed. It may ask before there is a VM, so its own place decides.
EXPORT void *JVM_LoadZipLibrary(void) {
    Dl_info asker;
    if (!dladdr(__builtin_return_address(0), &asker)) return NULL;
    SCOPED_TEXT(path);
    text_printf(&path, "%.*s/libzip.so", (int)(strrchr(asker.dli_fname, '/') - asker.dli_fname), asker.dli_fname);
    return dlopen(path.chars, RTLD_LAZY);
}
