// Annotations and generic signatures, which the library parses for itself from the bytes of the class file.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/threads/thread.h"

// Each gives null if the attribute is absent. `attributes` are those of the class or of one of its parts.
Ref attribute_bytes(JavaThread *thread, const Class *class, Attributes attributes, const char *name);
Ref annotation_bytes(JavaThread *thread, const Class *class, Attributes attributes);
Ref type_annotation_bytes(JavaThread *thread, const Class *class, Attributes attributes);
Ref generic_signature(JavaThread *thread, const Class *class, Attributes attributes);
// The version whose attributes reflection shows. A new handle keeps it. Its annotations name the class's own constants.
Class *reflect_newest(JavaThread *thread, Class *class);
