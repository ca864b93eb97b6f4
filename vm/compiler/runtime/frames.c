#include "vm/compiler/runtime/frames.h"

#include "classloading/cld.h"
#include "codecache/entry_barrier.h"
#include "codecache/sweeper.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/options/options.h"

void frame_patch(uintptr_t *sp) {
    // A handshake and a worker may both be here, and then write the same. Release pairs with the other's frame_pc().
    AtomicWord *return_address = (AtomicWord *)&sp[-1];
    uintptr_t pc = word_load_acquire(return_address), stub = (uintptr_t)stub_addresses[STUB_DEOPTIMIZE];
    if (pc == stub) return;
    word_store((AtomicWord *)&sp[0], pc);
    word_store_release(return_address, stub);
}

void frame_stress_caller(JavaThread *thread) {
    // Not every time, or no site after a method's first would ever be reached in compiled code.
    static __thread uint32_t random;
    if (LIKELY(!options.stress_deoptimization)) return;
    random = random * 1664525 + 1013904223;
    if (random >> 30 == 0 && frame_nmethod(calling_frame(thread))) frame_patch(calling_frame(thread));
}

static CompiledWalk walk_at(uintptr_t *sp) {
    NMethod *nmethod = sp ? frame_nmethod(sp) : NULL;
    return nmethod ? (CompiledWalk){sp, site_at(nmethod, frame_pc(sp)).calls} : (CompiledWalk){0};
}

CompiledWalk compiler_host_walk_start(const Frame *run) { return walk_at(run->anchor); }

bool compiler_host_walk_next(CompiledWalk *walk, Method **method, int *bci) {
    while (walk->sp) {
        NMethod *nmethod = frame_nmethod(walk->sp);
        if (site_next_call(nmethod->details, (const uint8_t **)&walk->scope, method, bci)) return true;
        *walk = walk_at(frame_caller(walk->sp, nmethod));
    }
    return false;
}

// What deoptimization would put into interpreter frames stays alive, as it would have there.
static void visit_frame(JavaThread *thread, uintptr_t *sp, NMethod *nmethod, RootVisitor *visitor) {
    Site site = site_at(nmethod, frame_pc(sp));
    for (int32_t word = 0; site_next_reference(&site, &word);) visitor->visit_root(visitor, (Root *)&sp[word]);

    Method *method = NULL;
    for (int bci = 0; site_next_call(site.details, &site.calls, &method, &bci);)
        visitor->visit_area(visitor, &method_source(method)->cld->handles);
    // No instance keeps the class of an object that has not been made (hazard 27).
    for (Class *class = NULL; site_next_class(&site, &class);) visitor->visit_area(visitor, &class->cld->handles);
    if (!(thread->gc.barriers & BARRIER_MARKING)) return; // Constants are updated with their nmethod.
    for (uint32_t index = 0; site_next_oop(&site, &index);) {
        Root constant = root_of(gc_load(nmethod_oop(nmethod, index)));
        visitor->visit_root(visitor, &constant);
    }
}

void compiler_host_visit_roots(JavaThread *thread, Frame *run, RootVisitor *visitor) {
    NMethod *nmethod = NULL;
    for (uintptr_t *sp = run->anchor; sp && (nmethod = frame_nmethod(sp)); sp = frame_caller(sp, nmethod)) {
        sweeper_note_frame(nmethod);
        if (!nmethod_heal_early(nmethod, "stack") || options.stress_deoptimization) frame_patch(sp);
        visit_frame(thread, sp, nmethod, visitor);
    }
}

static void patch_invalid_frames_of(Mutator *mutator, void *context) {
    for (Frame *run = ((JavaThread *)mutator)->top_frame; run; run = run->caller) {
        if (run->method) continue;
        NMethod *nmethod = NULL;
        for (uintptr_t *sp = run->anchor; sp && (nmethod = frame_nmethod(sp)); sp = frame_caller(sp, nmethod)) {
            sweeper_note_frame(nmethod);
            if (nmethod_is_invalid(nmethod)) frame_patch(sp);
        }
    }
}

void frames_patch_invalid(void) { handshake_all(patch_invalid_frames_of, NULL); }

void compiler_host_deoptimize_at_poll(JavaThread *thread) {
    const Frame *top = thread->top_frame;
    NMethod *nmethod = top && !top->method && top->anchor ? frame_nmethod(top->anchor) : NULL;
    if (nmethod && site_at(nmethod, frame_pc(top->anchor)).kind == SITE_POLL) frame_patch(top->anchor);
}
