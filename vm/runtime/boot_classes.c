#include "vm/runtime/boot_classes.h"

#include "classloading/cld.h"
#include "classloading/modules.h"
#include "vm/runtime/options.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static struct {
    void *file;
    int64_t (*find)(void *file, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*read)(void *file, int64_t location, void *buffer, int64_t size);
} image;

static void *open_library(const char *name) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/lib/%s", options.java_home, name);
    return dlopen(path.chars, RTLD_LAZY);
}

bool boot_classes_open(Text *why_not) {
    void *library = open_library("libjimage.so");
    if (!library) {
        text_printf(why_not, "%s", dlerror());
        return false;
    }
    void *(*open_image)(const char *path, int32_t *error) = dlsym(library, "JIMAGE_Open");
    image.find = dlsym(library, "JIMAGE_FindResource");
    image.read = dlsym(library, "JIMAGE_GetResource");
    SCOPED_TEXT(path);
    text_printf(&path, "%s/lib/modules", options.java_home);
    int32_t error = 0;
    image.file = open_image && image.find && image.read ? open_image(path.chars, &error) : NULL;
    if (!image.file) text_printf(why_not, "Cannot open the class library %s", path.chars);
    return image.file;
}

static Bytes read_from_image(const char *module, const char *file_name) {
    int64_t size = 0, location = image.find(image.file, module, "17", file_name, &size);
    if (!location) return (Bytes){0};
    uint8_t *bytes = memory_resize(NULL, (size_t)size);
    image.read(image.file, location, bytes, size);
    return (Bytes){bytes, (uint32_t)size};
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

// libzip keeps each jar that it has opened, so opening one again is a look-up.
static Bytes read_from_jar(const char *jar, const char *file_name) {
    void *library = open_library("libzip.so");
    if (!library) return (Bytes){0};
    void *(*open_zip)(const char *path, char **message) = dlsym(library, "ZIP_Open");
    void *(*find)(void *zip, const char *name, int32_t *size, int32_t *name_length) = dlsym(library, "ZIP_FindEntry");
    uint8_t (*read)(void *zip, void *entry, uint8_t *buffer, char *name) = dlsym(library, "ZIP_ReadEntry");
    char *message = NULL;
    int32_t size = 0, name_length = 0;
    void *zip = open_zip(jar, &message);
    void *entry = zip ? find(zip, file_name, &size, &name_length) : NULL;
    if (!entry) return (Bytes){0};
    uint8_t *bytes = memory_allocate((size_t)size + (size_t)name_length + 1);
    return (Bytes){bytes, read(zip, entry, bytes, (char *)bytes + size) ? (uint32_t)size : 0};
}

// `paths` are folders and jars, with colons between.
static Bytes read_from_paths(const char *paths, const char *file_name, Text *source) {
    while (*paths) {
        SCOPED_TEXT(path);
        text_append(&path, paths, strcspn(paths, ":"));
        paths += path.length + (paths[path.length] == ':');
        struct stat facts;
        if (stat(text_chars(&path), &facts) != 0) continue;
        Bytes bytes = (S_ISDIR(facts.st_mode) ? read_from_folder : read_from_jar)(path.chars, file_name);
        if (!bytes.start) continue;
        text_append(source, path.chars, path.length);
        return bytes;
    }
    return (Bytes){0};
}

// The paths of --patch-module, which the options keep as properties such as jdk.module.patch.0=java.base=PATHS.
static const char *patch_paths(const char *module) {
    static const char prefix[] = "jdk.module.patch.";
    size_t length = strlen(module);
    for (size_t i = 0; i < options.properties.count; i++) {
        const Property *property = &options.properties.items[i];
        if (strncmp(property->key, prefix, strlen(prefix)) == 0 && strncmp(property->value, module, length) == 0 &&
            property->value[length] == '=')
            return property->value + length + 1;
    }
    return "";
}

static Bytes read_from_module(const char *module, const char *file_name, Text *source) {
    Bytes bytes = read_from_paths(patch_paths(module), file_name, source);
    if (bytes.start) return bytes;
    text_printf(source, "jrt:/%s", module);
    return read_from_image(module, file_name);
}

Bytes boot_classes_find(JavaThread *thread, const Symbol *name, Text *source, bool *is_in_module) {
    Package *package = package_find_of_class(boot_cld, name);
    const Module *module = package ? package->module : java_base_is_defined() ? NULL : java_base_module;
    SCOPED_TEXT(file_name);
    text_append(&file_name, name->text, name->length);
    text_append(&file_name, ".class", strlen(".class"));

    BLOCKED_SCOPE(thread_mutator(thread));
    *is_in_module = module && module->name;
    if (*is_in_module) return read_from_module(module->name->text, file_name.chars, source);
    Bytes bytes = {0};
    for (size_t i = 0; i < options.boot_class_path.count && !bytes.start; i++)
        bytes = read_from_paths(options.boot_class_path.items[i], file_name.chars, source);
    return bytes;
}
