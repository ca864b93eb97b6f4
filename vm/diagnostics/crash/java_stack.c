// The Java stack at a crash. A run of compiled frames notes where it ends only when it calls into the VM, so the newest
// one has to be found from the registers.
#include "classloading/class.h"
#include "codecache/sites.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/diagnostics/crash/report.h"
#include "vm/runtime/frames/stack_walk.h"

#include <stdio.h>

// Whether frames lead from `sp`, site by site, to the stub that entered the run. A word that an earlier call has left
// behind seldom does.
static bool leads_to_entry(const JavaThread *thread, uintptr_t *sp) {
    while ((uintptr_t)sp < thread->native_stack_top && code_contains((uintptr_t)frame_pc(sp))) {
        const NMethod *nmethod = frame_nmethod(sp);
        if (!nmethod) return frame_pc(sp) > stub_addresses[STUB_FROM_INTERPRETER];
        if (!nmethod->details || !site_exists(nmethod, frame_pc(sp))) return false;
        sp = frame_caller(sp, nmethod);
    }
    return false;
}

static void say_frame(const Method *method, const char *place) {
    crash_say("  %s.%s%s (%s)", method->holder->name->text, method->name->text, method->descriptor->text, place);
}

// Between sites nothing says which bytecode the frame is at. Returns its caller, or NULL if it is no frame after all.
static uintptr_t *say_between_sites(const JavaThread *thread, uintptr_t *sp, const NMethod *nmethod) {
    uintptr_t *caller = frame_caller(sp, nmethod);
    if (!leads_to_entry(thread, caller)) return NULL;
    say_frame(nmethod->details->method, "compiled; perhaps in a method that it has inlined");
    return caller;
}

// Returns the newest frame that is at a site, having said any that is newer.
static uintptr_t *find_anchor(const JavaThread *thread, const Crash *crash) {
    uintptr_t pc = (uintptr_t)crash->machine.gregs[REG_RIP];
    uintptr_t *sp = (uintptr_t *)crash->machine.gregs[REG_RSP], *caller = NULL;
    const NMethod *nmethod = code_contains(pc) ? nmethod_at((const uint8_t *)pc) : NULL;
    if (nmethod && (caller = say_between_sites(thread, sp, nmethod))) return caller;

    sp = (uintptr_t *)MAX(crash_end_of_native_frames(crash), thread->native_stack_bottom + sizeof *sp);
    for (; (uintptr_t)sp < thread->native_stack_top; sp++) {
        if (!code_contains((uintptr_t)frame_pc(sp)) || !(nmethod = frame_nmethod(sp)) || !nmethod->details) continue;
        if (leads_to_entry(thread, sp)) return sp;
        if ((caller = say_between_sites(thread, sp, nmethod))) return caller;
    }
    return NULL;
}

void crash_report_java_stack(const Crash *crash) {
    JavaThread *thread = current_thread();
    crash_say("\nJava stack:%s", thread && thread->top_frame ? "" : " none, for this thread runs no Java");
    if (!thread || !thread->top_frame) return;
    Frame top = *thread->top_frame;
    if (!top.method) top.anchor = find_anchor(thread, crash);
    StackWalk walk = {.next = &top};
    JavaFrame frame;
    for (int depth = 0; depth < MOST_REPORTED_FRAMES && stack_walk_next(&walk, &frame); depth++) {
        char place[48] = "native";
        if (!method_is_native(frame.method))
            (void)snprintf(place, sizeof place, "bci %d, line %d", frame.bci,
                           method_line_number(frame.method, frame.bci));
        say_frame(frame.method, place);
    }
}
