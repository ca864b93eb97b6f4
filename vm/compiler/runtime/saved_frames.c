// Compiled frames of continuations. A frame holds no address of the stack or of the thread, so its words can be copied
// off one stack and on to another.
#include "classloading/cld.h"
#include "codecache/code_cache.h"
#include "codecache/entry_barrier.h"
#include "codecache/sites.h"
#include "codecache/sweeper.h"
#include "gc/allocation.h"
#include "gc/handles.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/continuations/saved_stack.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/options/options.h"

#include <string.h>

static Lock keepers_lock = LOCK_INITIALIZER(RANK_RUNTIME);

static Ref living_keeper(const NMethod *nmethod) {
    Slot *handle = pointer_load_acquire(&nmethod->details->keeper);
    return handle ? gc_load_weak(handle, WEAK_PHANTOM_KEEP_ALIVE) : NULL_REF;
}

// The one object that all saved frames of an nmethod share. It holds the class, which the nmethod must not outlive.
static Ref try_get_keeper(JavaThread *thread, const NMethod *nmethod) {
    Ref keeper = living_keeper(nmethod);
    if (LIKELY(!ref_is_null(keeper))) return keeper;
    const Class *object_array = pointer_load_acquire(&known.Object->array_class);
    keeper = gc_allocate_array(&thread->gc, object_array->id, 1);
    if (ref_is_null(keeper)) return keeper;
    array_set(keeper, 0, class_mirror(method_source(nmethod->details->method)));
    LOCKED_SCOPE(&keepers_lock);
    Ref earlier = living_keeper(nmethod);
    if (!ref_is_null(earlier)) return earlier;
    Slot *handle = pointer_load(&nmethod->details->keeper);
    if (handle)
        weak_handle_refill(handle, keeper);
    else
        pointer_store_release(&nmethod->details->keeper, weak_handle_new(keeper));
    return keeper;
}

static void keep_class(JavaThread *thread, const Class *class, const Cld **last_kept) {
    if (class->cld->is_permanent || class->cld == *last_kept) return;
    *last_kept = class->cld;
    handle_new(thread, class_mirror(class));
}

// What frames.c visits for a frame on a stack.
static void keep_classes_and_constants(JavaThread *thread, NMethod *nmethod, Site *site) {
    const Cld *last_kept = method_source(nmethod->details->method)->cld;
    Method *method = NULL;
    for (int bci = 0; site_next_call(site->details, &site->calls, &method, &bci);)
        keep_class(thread, method_source(method), &last_kept);
    for (Class *class = NULL; site_next_class(site, &class);) keep_class(thread, class, &last_kept);
    for (uint32_t index = 0; site_next_oop(site, &index);) handle_new(thread, gc_load(nmethod_oop(nmethod, index)));
}

// Its words run from the return address of its call, or from the registers below that, to its last stack argument.
static bool try_save(JavaThread *thread, const uintptr_t *sp, NMethod *nmethod) {
    const Root *first_kept = thread->handles_top;
    if (handle_is_null(handle_new(thread, try_get_keeper(thread, nmethod)))) return false;
    Site site = site_at(nmethod, frame_pc(sp));
    keep_classes_and_constants(thread, nmethod, &site);

    const NMethodDetails *details = nmethod->details;
    unsigned slot_count = details->osr_bci == NO_OSR_BCI ? details->method->argument_slots : 0;
    unsigned below = site.kind == SITE_CALL ? 1 : SAVE_AREA_WORDS + 1;
    unsigned count = below + details->frame_words;
    if (slot_count > REGISTER_ARGUMENT_COUNT) count += outgoing_argument_word(slot_count);
    OpenRecord record = record_open(thread, (SavedFrame){frame_pc(sp), count, SAVED_COMPILED, (uint16_t)below,
                                                         (uint16_t)(thread->handles_top - first_kept)});
    memcpy(record.words, sp - below, count * sizeof(Value));
    for (int32_t word = 0; site_next_reference(&site, &word);)
        record.references[(word + below) / 64] |= (uint64_t)1 << (word + below) % 64;
    record_close(thread, record);
    return true;
}

bool compiler_host_try_save_run(JavaThread *thread, const Frame *run) {
    NMethod *nmethod = NULL;
    for (uintptr_t *sp = run->anchor; (nmethod = frame_nmethod(sp)); sp = frame_caller(sp, nmethod))
        if (spare_handle_count(thread) < MAX_LOCAL_HANDLES / 8 || !try_save(thread, sp, nmethod)) return false;
    return true;
}

bool compiler_host_next_call_at(const void *pc, const void **scope, Method **method, int *bci) {
    const NMethod *nmethod = nmethod_at(pc);
    if (!*scope) *scope = site_at(nmethod, pc).calls;
    return site_next_call(nmethod->details, (const uint8_t **)scope, method, bci);
}

void compiler_host_note_restored(const void *pc) { sweeper_note_frame(nmethod_at(pc)); }

typedef Value ResumeFunction(JavaThread *thread, uintptr_t *words, size_t word_count, size_t words_below_return,
                             uint64_t result, const void *next_stub);

// The frame has missed every visit of the stacks since it was saved, so this is its entry barrier.
Value compiler_host_resume(JavaThread *thread, uintptr_t *words, size_t word_count, size_t words_below_sp,
                           Value result) {
    uintptr_t *sp = words + words_below_sp;
    NMethod *nmethod = frame_nmethod(sp);
    if (!nmethod_heal_early(nmethod, "stack") || options.stress_deoptimization) frame_patch(sp);
    frame_push_run(thread, stack_top(thread));
    note_safepoint_chance();
    result = ((ResumeFunction *)stub_addresses[STUB_RESUME])(
        thread, words, word_count, words_below_sp + nmethod->details->frame_words - 1, result.bits,
        stub_addresses[words_below_sp > 1 ? STUB_RESUME_AT_POLL : STUB_RESUME_AT_CALL]);
    frame_pop(thread);
    return result;
}
