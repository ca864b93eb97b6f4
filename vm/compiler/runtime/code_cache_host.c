// Makes the code cache, and answers what it asks of the VM.
#include "codecache/code_cache.h"
#include "codecache/host.h"
#include "vm/compiler/runtime/assumptions.h"
#include "vm/compiler/runtime/parole.h"
#include "vm/compiler/runtime/policy.h"
#include "vm/compiler/runtime/report.h"
#include "vm/compiler/x86_64/convention.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/resolution/resolution.h"
#include "vm/runtime/safepoint.h"

const char *compiler_host_initialize(void) {
    const char *failure = code_cache_initialize(options.code_cache_bytes, options.direct_code_root_closure);
    if (!failure) stubs_generate();
    return failure;
}

static void give_entry(Method *method) {
    bool is_plain_native = (method->access & (ACC_NATIVE | ACC_SYNCHRONIZED)) == ACC_NATIVE;
    Stub entry = method_is_stand_in(method) ? STUB_METHOD_HANDLE
                 : is_plain_native          ? STUB_TO_NATIVE
                                            : STUB_TO_INTERPRETER;
    pointer_store(&method->entry, (void *)stub_addresses[entry]);
}

void compiler_host_stand_in_added(Method *stand_in) { give_entry(stand_in); }

void compiler_host_class_added(Class *class) {
    for (size_t i = 0; i < class->method_count; i++) give_entry(&class->methods[i]);
    policy_note_class(class);
    assumptions_check_new_class(class);
}

const void *codecache_host_interpreter_entry(void) { return stub_addresses[STUB_TO_INTERPRETER]; }
const void *codecache_host_idle_entry(void) { return stub_addresses[STUB_IDLE_CODE]; }

void codecache_host_invalidated(NMethod *nmethod, const char *reason) {
    policy_note_invalidation(nmethod->details);
    report_invalidated(nmethod, reason);
}

void codecache_host_freeing(NMethod *nmethod) {
    assumptions_forget(nmethod);
    parole_forget(nmethod);
    report_freed(nmethod);
}

void codecache_host_freed(void) { policy_note_freed_code(); }
void codecache_host_cleanup_wanted(void) { safepoint_cleanup_wanted(); }
void codecache_host_sweep_wanted(void) { policy_want_sweep(); }
