// The runtime as the host of the earlier folders.
#include "classloading/cld.h"
#include "classloading/host.h"
#include "codecache/code_cache.h"
#include "gc/host.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/threads/threads.h"

void gc_host_visit_thread(GcThread *thread, RootVisitor *visitor) { thread_visit_roots((JavaThread *)thread, visitor); }

void gc_host_pause(const char *name, void (*operation)(void *context), void *context) {
    safepoint_run(name, operation, context);
}

void gc_host_arm_code(CodeScope scope) { code_cache_arm(scope); }
void gc_host_heal_code(void) { code_cache_heal(); }
void gc_host_clean_weak_tables(void) { strings_drop_dead(); }

void gc_host_visit_young_code_slots(void (*visit)(Slot *slot, void *context), void *context) {
    code_cache_visit_young_oops(visit, context);
}

void gc_host_visit_code_slots(void (*visit)(Slot *slot, void *context), void *context) {
    code_cache_visit_oops(visit, context);
}

void gc_host_cycle_ended(int64_t soft_clock_ms) {
    Class *class = pointer_load_acquire((AtomicPointer *)&known.SoftReference);
    if (class) word_store(ref_data(class_mirror(class), known.SoftReference_clock), (uintptr_t)soft_clock_ms);
}

void gc_host_print_thread_name(Text *text, GcThread *thread) {
    Ref object = thread_object((JavaThread *)thread);
    if (!ref_is_null(object)) thread_print_name(text, object);
}

const char *gc_host_class_name(ClassId id) {
    return id < MAX_CLASS_IDS && classes_by_id[id] ? classes_by_id[id]->name->text : "(no such class)";
}

Ref classloading_host_parent_of(Ref loader) { return get_ref(loader, known.ClassLoader_parent); }

void classloading_host_class_added(Class *class) {
    if (class->cld == boot_cld && class->kind == CLASS_INSTANCE && !class->is_hidden) {
        known_note_class(class);
        intrinsics_mark(class);
    }
    compiler_host_class_added(class);
}
