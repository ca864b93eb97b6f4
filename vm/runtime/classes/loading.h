// Loading and defining classes: the steps of JVMS 5.3 that call Java. Every function here can reach a safepoint and
// throw. The caller keeps the loader alive, and so the class that it gets.
#pragma once

#include "classloading/cld.h"
#include "classloading/link/definition.h"
#include "classloading/parts/error.h"
#include "vm/runtime/objects/handle.h"

Cld *loader_cld(Ref loader); // Made on first use, with its ancestors'. Reaches no safepoint.
// The loader of one generated reflection accessor, which resolves its names in its parent.
bool is_reflection_loader(const Cld *cld);

// `name` has slashes, or is an array descriptor. `cld` may be a hidden class's.
// What the loader throws stays pending; a class that the boot loader lacks, or a null result, is NULL with none.
Class *load_class_or_null(JavaThread *thread, Cld *cld, Symbol *name);
// As resolution does: a missing class is NoClassDefFoundError.
Class *load_class(JavaThread *thread, Cld *cld, Symbol *name);
Class *load_boot_class(JavaThread *thread, const char *name);
// Of a type in a descriptor of `context`, primitives and void too. Checks no access.
Class *load_described_class(JavaThread *thread, Class *context, DescribedType type);

// At boot: loads Object and Class, and makes the primitive types and their arrays.
MUST_USE bool load_primordial_classes(JavaThread *thread);

// Asks the security manager, if there is one, whether the code of `from` may use a class that this loader gave it.
MUST_USE bool check_package_access(JavaThread *thread, const Class *from, const Cld *loader, const Class *class);

Class *array_class_of(JavaThread *thread, Class *component);
EXTERN Class *primitive_classes[TYPE_LIMIT], *primitive_array_classes[TYPE_LIMIT];

// A thread that loses the race for a class that the VM has read itself gets the winner's.
typedef enum {
    FROM_JAVA,
    FROM_BOOT_MODULE, // The bytes are permanent.
    FROM_BOOT_APPEND, // -Xbootclasspath/a is not the class library, and is checked as any other path.
} ClassOrigin;

typedef struct {
    Cld *loader;
    Bytes bytes;
    Bytes untransformed;      // If agents have changed `bytes`, and may want to begin again: see Versions.file.
    Symbol *name;             // Or NULL.
    const char *source;       // For the log; or NULL.
    Handle protection_domain; // Either handle may be left out.
    Handle class_data;
    Class *nest_host; // For a hidden nestmate.
    bool is_hidden, is_strong, is_privileged;
    bool is_from_jni;    // Its format is checked even in the boot loader.
    bool is_transformed; // The same; and the bytes are not permanent.
    ClassOrigin origin;
} ClassDefinition;

ClassSource class_source_of(const ClassDefinition *definition); // How it is parsed. Reaches no safepoint.
// Returns the mirror, which alone keeps a weak hidden class alive.
Ref define_class(JavaThread *thread, const ClassDefinition *definition);

// Runs the next collection that may end a shortage of metadata, and clears the error. False if none is left to try.
bool reclaim_metadata(LoadError *error, unsigned *attempts);
