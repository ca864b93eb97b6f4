#include "vm/compiler/runtime/unwinding.h"

#include "codecache/exception_cache.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/compiler/runtime/traps.h"
#include "vm/runtime/frames/exception.h"

// The compiler has left the handler out. The next compilation will know better.
static void leave_to_interpreter(uintptr_t *sp, NMethod *nmethod) {
    Site site = site_at(nmethod, frame_pc(sp));
    Trap trap = {.reason = TRAP_HANDLER};
    bool is_news = false;
    for (int bci = 0; site_next_call(site.details, &site.calls, &trap.method, &bci);) {
        trap.bci = (uint16_t)bci;
        is_news |= trap_record(trap);
    }
    trap_react(nmethod, trap, is_news);
    frame_patch(sp);
}

void unwind_compiled_frames(JavaThread *thread, uintptr_t *sp, Landing *landing) {
    const Class *thrown = object_class(pending_exception(thread));
    for (NMethod *nmethod; !frame_is_patched(sp) && (nmethod = frame_nmethod(sp)); sp = frame_caller(sp, nmethod)) {
        const uint8_t *pad = NULL;
        int32_t catch_index = exception_cache_find_catch(nmethod, frame_pc(sp), thrown, &pad);
        if (catch_index == NOT_CAUGHT) continue;
        if (catch_index == CAUGHT_BY_INTERPRETER) {
            leave_to_interpreter(sp, nmethod);
            break;
        }
        *landing = (Landing){sp, pad, root_of(take_exception(thread)), catch_index};
        return;
    }
    // Return as the callee would have: to deoptimization, or to the interpreter.
    *landing = (Landing){.sp = sp, .pc = (const uint8_t *)sp[-1]};
}
