// A small host for classloading/, on that of the collector: a few boot classes, loaders that delegate to their parents,
// and the unloading steps in their order. No JDK.
#pragma once

#include "classloading/dictionary.h"
#include "classloading/link/definition.h"
#include "classloading/link/lookup.h"
#include "classloading/unloading.h"
#include "support/memory.h"
#include "tests/classloading/class_file.h"
#include "tests/gc/host.h"

#include <stdlib.h>

extern Class *object_type;
extern __thread LoadError last_error; // Of the latest definition.
extern void (*class_added_hook)(Class *class);

void start_with(size_t max_metadata_bytes, GcConfig config);
void start(void);

// The loader is left in this root.
Cld *new_loader(int root_index, Cld *parent);
Class *find_class(Cld *loader, const char *name);
// NULL if it fails. The supertypes must be found by find_class().
Class *define_bytes(Cld *cld, Bytes bytes, bool is_hidden);
Class *define(Cld *loader, ClassFile *file);
Class *define_plain(Cld *loader, const char *name, const char *super);
Class *define_weak_hidden(int root_index, Cld *loader, ClassFile *file); // The mirror is left in this root.
Class *array_of(Class *component);
Method *method_of(const Class *class, const char *name); // Declared ones, here and below.
Field *field_of(const Class *class, const char *name);

// Parses, derives, verifies and analyzes any bytes as far as they allow, in a CLD that is then dropped.
LoadStatus try_any_bytes(Bytes bytes);
