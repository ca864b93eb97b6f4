// Mirrors: the java.lang.Class object of each class, which also carries its statics.
#pragma once

#include "classloading/class.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/handle.h"

static inline Class *mirror_class(Ref mirror) { return *(Class **)ref_data(mirror, known.Class_vm_class); }

// Makes the mirror and puts it in the CLD's handles. Either handle may be of null. False with an exception pending.
MUST_USE bool mirror_create(JavaThread *thread, Class *class, Handle protection_domain, Handle class_data);
// The java.lang.Module of java.base, or the boot loader's unnamed one, now exists: tell the mirrors made before it.
// Reaches a safepoint.
void mirrors_patch_modules(void);
