// A JDK's lib/modules, the file that holds its classes, read through that JDK's own libjimage. The launcher links this
// too.
#pragma once

#include "support/text.h"

typedef struct {
    void *library, *file;
    int64_t (*find)(void *file, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*read)(void *file, int64_t location, void *buffer, int64_t size);
} JdkImage;

MUST_USE bool jdk_image_open(JdkImage *image, const char *home, Text *why_not);
void jdk_image_close(JdkImage *image);
// The bytes are the caller's to free. NULL if the module has no such file.
uint8_t *jdk_image_read(const JdkImage *image, const char *module, const char *file_name, size_t *size_bytes);
