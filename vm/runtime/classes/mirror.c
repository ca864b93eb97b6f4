#include "vm/runtime/classes/mirror.h"

#include "classloading/cld_graph.h"
#include "classloading/link/definition.h"
#include "classloading/modules.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library_host.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/sabotage.h"

static Ref module_object_of(const Class *class) {
    Module *module = class_module(class);
    Ref loader = cld_loader(module->cld);
    if (ref_is_null(module_object(module)) && !ref_is_null(loader))
        module_set_object(module, get_ref(loader, known.ClassLoader_unnamedModule));
    return module_object(module);
}

static void set_if_given(Ref mirror, size_t offset, Handle value) {
    if (value.root) set_ref(mirror, offset, deref(value));
}

bool mirror_create(JavaThread *thread, Class *class, Handle protection_domain, Handle class_data) {
    if (is_sabotaged(thread)) return false;
    class_place_statics(class, known.Class->instance_bytes);
    Ref mirror = gc_allocate_mirror(&thread->gc, known.Class->id, class->mirror_bytes, class->static_ref_count,
                                    &class->cld->handles);
    if (ref_is_null(mirror)) {
        throw_out_of_memory(thread, OUT_OF_HEAP);
        return false;
    }
    FIELD(Class *, mirror, known.Class_vm_class) = class;
    set_ref(mirror, known.Class_classLoader, cld_loader(class->cld));
    set_ref(mirror, known.Class_module, module_object_of(class));
    if (class_is_array(class)) set_ref(mirror, known.Class_componentType, class_mirror(class->component));
    set_if_given(mirror, known.Class_vm_protection_domain, protection_domain);
    set_if_given(mirror, known.Class_classData, class_data);
    library_host_fill_mirror(mirror, class);
    class->mirror = cld_add_handle(class->cld, mirror);
    return true;
}

static void patch_module(Class *class, void *context) {
    set_ref(class_mirror(class), known.Class_module, module_object_of(class));
}

// No safepoint lies between making a mirror and publishing its class. So after a rendezvous, the walk finds every
// mirror that another thread made without the module.
void mirrors_patch_modules(void) {
    handshake_all(NULL, NULL);
    cld_graph_each_class(patch_module, NULL);
}
