#include "vm/runtime/library/jdk_image.h"

#include "support/memory.h"

#include <dlfcn.h>

bool jdk_image_open(JdkImage *image, const char *home, Text *why_not) {
    SCOPED_TEXT(library_path);
    text_printf(&library_path, "%s/lib/libjimage.so", home);
    image->library = dlopen(library_path.chars, RTLD_LAZY);
    if (!image->library) {
        text_printf(why_not, "%s", dlerror());
        return false;
    }
    void *(*open_file)(const char *path, int32_t *error) = dlsym(image->library, "JIMAGE_Open");
    image->find = dlsym(image->library, "JIMAGE_FindResource");
    image->read = dlsym(image->library, "JIMAGE_GetResource");
    SCOPED_TEXT(path);
    text_printf(&path, "%s/lib/modules", home);
    int32_t error = 0;
    image->file = open_file && image->find && image->read ? open_file(path.chars, &error) : NULL;
    if (image->file) return true;
    text_printf(why_not, "Cannot open the class library %s", path.chars);
    dlclose(image->library);
    return false;
}

void jdk_image_close(JdkImage *image) {
    void (*close_file)(void *file) = dlsym(image->library, "JIMAGE_Close");
    close_file(image->file);
    dlclose(image->library);
}

uint8_t *jdk_image_read(const JdkImage *image, const char *module, const char *file_name, size_t *size_bytes) {
    int64_t size = 0, location = image->find(image->file, module, "17", file_name, &size);
    if (!location) return NULL;
    uint8_t *bytes = memory_resize(NULL, (size_t)size);
    image->read(image->file, location, bytes, size);
    *size_bytes = (size_t)size;
    return bytes;
}
