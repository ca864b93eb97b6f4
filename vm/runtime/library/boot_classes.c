#include "vm/runtime/library/boot_classes.h"

#include "classloading/cld.h"
#include "classloading/modules.h"
#include "support/parse.h"
#include "vm/runtime/library/boot.h"
#include "vm/runtime/library/jdk_image.h"
#include "vm/runtime/options/options.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// A folder or a jar of --patch-module or -Xbootclasspath/a.
typedef struct {
    const char *module; // That it patches. Empty for -Xbootclasspath/a.
    const char *path;
    void *jar; // NULL for a folder.
    AtomicPointer next;
} Place;

// Each is opened once and stays, so a look-up takes no lock and uses nothing up.
static JdkImage image;
static AtomicPointer places;
static struct {
    void *(*open)(const char *path, char **message);
    void *(*find)(void *jar, const char *name, int32_t *size, int32_t *name_length);
    uint8_t (*read)(void *jar, void *entry, uint8_t *buffer, char *name);
} libzip;

static void open_libzip(void) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/lib/libzip.so", options.java_home);
    void *library = dlopen(path.chars, RTLD_LAZY);
    if (!library) vm_abandon_boot("Unable to load native library", dlerror());
    libzip.open = dlsym(library, "ZIP_Open");
    libzip.find = dlsym(library, "ZIP_FindEntry");
    libzip.read = dlsym(library, "ZIP_ReadEntry");
}

static void *try_open_jar(const char *jar) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_libzip);
    char *message = NULL;
    return libzip.open(jar, &message);
}

static bool try_add_place(const char *module, size_t module_length, const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return false;
    void *jar = S_ISREG(facts.st_mode) ? try_open_jar(path) : NULL;
    if (!jar && !S_ISDIR(facts.st_mode)) return false;
    Place *place = NEW(Place);
    *place =
        (Place){memcpy(memory_allocate(module_length + 1), module, module_length), memory_copy_string(path), jar, {0}};
    AtomicPointer *link = &places;
    for (Place *other; (other = pointer_cas_acq_rel(link, NULL, place));) link = &other->next;
    return true;
}

bool boot_classes_try_append(const char *path) { return try_add_place("", 0, path); }

// `paths` has colons between them. As on `java`, one that is neither a folder nor a jar is passed over.
static void add_places(const char *module, size_t module_length, const char *paths) {
    while (*paths) {
        SCOPED_TEXT(path);
        text_append(&path, paths, strcspn(paths, ":"));
        paths += path.length + (paths[path.length] == ':');
        try_add_place(module, module_length, text_chars(&path));
    }
}

bool boot_classes_open(Text *why_not) {
    // By the path that the library will ask for, so that it shares the mapping.
    if (!jdk_image_open(&image, options.own_home, why_not)) return false;
    // The options keep --patch-module as properties such as jdk.module.patch.0=java.base=PATHS.
    for (size_t i = 0; i < options.properties.count; i++) {
        const Property *property = &options.properties.items[i];
        const char *equals = after_prefix(property->key, "jdk.module.patch.") ? strchr(property->value, '=') : NULL;
        if (equals && equals > property->value)
            add_places(property->value, (size_t)(equals - property->value), equals + 1);
    }
    for (size_t i = 0; i < options.boot_class_path.count; i++) add_places("", 0, options.boot_class_path.items[i]);
    return true;
}

static Bytes read_from_folder(const char *folder, const char *file_name) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/%s", folder, file_name);
    FILE *file = fopen(path.chars, "rbe");
    if (!file) return (Bytes){0};
    struct stat facts;
    size_t size = fstat(fileno(file), &facts) == 0 ? MIN((size_t)facts.st_size, INT32_MAX) : 0;
    uint8_t *bytes = memory_allocate(size + 1);
    size = fread(bytes, 1, size, file);
    fclose(file);
    return (Bytes){bytes, (uint32_t)size};
}

static Bytes read_from_jar(void *jar, const char *file_name) {
    int32_t size = 0, name_length = 0;
    void *entry = libzip.find(jar, file_name, &size, &name_length);
    if (!entry) return (Bytes){0};
    uint8_t *bytes = memory_allocate((size_t)size + (size_t)name_length + 1);
    return (Bytes){bytes, libzip.read(jar, entry, bytes, (char *)bytes + size) ? (uint32_t)size : 0};
}

static Bytes read_from_places(const char *module, const char *file_name, Text *source) {
    for (const Place *place = pointer_load_acquire(&places); place; place = pointer_load_acquire(&place->next)) {
        if (strcmp(place->module, module) != 0) continue;
        Bytes bytes = place->jar ? read_from_jar(place->jar, file_name) : read_from_folder(place->path, file_name);
        if (!bytes.start) continue;
        text_printf(source, "%s", place->path);
        return bytes;
    }
    return (Bytes){0};
}

static Bytes read_from_module(const char *module, const char *file_name, Text *source) {
    Bytes patched = read_from_places(module, file_name, source);
    if (patched.start) return patched;
    text_printf(source, "jrt:/%s", module);
    size_t size_bytes = 0;
    const uint8_t *bytes = jdk_image_read(&image, module, file_name, &size_bytes);
    return (Bytes){bytes, (uint32_t)size_bytes};
}

Bytes boot_classes_find(JavaThread *thread, const Symbol *name, Text *source, bool *is_in_module) {
    Package *package = package_find_of_class(boot_cld, name);
    const Module *module = package ? package->module : java_base_is_defined() ? NULL : java_base_module;
    SCOPED_TEXT(file_name);
    text_append(&file_name, name->text, name->length);
    text_append(&file_name, ".class", strlen(".class"));

    BLOCKED_SCOPE(thread_mutator(thread));
    *is_in_module = module && module->name;
    return *is_in_module ? read_from_module(module->name->text, file_name.chars, source)
                         : read_from_places("", file_name.chars, source);
}
