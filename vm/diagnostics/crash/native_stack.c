// The C frames at a crash. The unwinder is linked in: backtrace() would load it now, which needs malloc(), and that may
// be what has crashed.
#include "classloading/class.h"
#include "codecache/nmethod.h"
#include "vm/diagnostics/crash/report.h"

#include <dlfcn.h>
#include <unwind.h>

// The header lies in GCC's own folder, where other tools that read this file do not look.
#if RAPIDAN_HAS_LIBBACKTRACE && __has_include(<backtrace.h>)
#define HAS_SOURCE_LINES
#include <backtrace.h>
#endif

static void say_compiled(const uint8_t *pc) {
    const NMethod *nmethod = nmethod_at(pc);
    if (!nmethod) {
        crash_say("  %p, in a stub of the code cache", (void *)pc);
        return;
    }
    const NMethodDetails *details = nmethod->details;
    crash_say("  %s.%s (compilation %u, offset %#tx)", details->method->holder->name->text, details->method->name->text,
              details->compile_id, pc - details->code);
}

static void say_address(uintptr_t address) {
    Dl_info found;
    if (dladdr((void *)address, &found))
        crash_say("  %s %s+%#lx", found.dli_sname ? found.dli_sname : "?", found.dli_fname,
                  address - (uintptr_t)found.dli_fbase);
    else if (code_contains(address))
        say_compiled((const uint8_t *)address);
    else
        crash_say("  %#lx, in no library", address);
}

#ifdef HAS_SOURCE_LINES
static void ignore_error(void *context, const char *message, int number) {}

static int say_source_line(void *has_said, uintptr_t address, const char *file, int line, const char *function) {
    if (!function || !file) return 0;
    crash_say("  %s (%s:%d)", function, file, line);
    *(bool *)has_said = true;
    return 0;
}

static void say_native_frame(uintptr_t address) {
    static struct backtrace_state *debug_information;
    if (!debug_information) debug_information = backtrace_create_state(NULL, false, ignore_error, NULL);
    bool has_said = false;
    if (debug_information) backtrace_pcinfo(debug_information, address, say_source_line, ignore_error, &has_said);
    if (!has_said) say_address(address);
}
#else
static void say_native_frame(uintptr_t address) { say_address(address); }
#endif

typedef struct {
    uintptr_t faulting_pc;
    uintptr_t calls[MOST_REPORTED_FRAMES];
    size_t call_count;
    uintptr_t last_sp; // Zero until the handler's own frames are past.
} NativeStack;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *context) {
    NativeStack *stack = context;
    uintptr_t pc = _Unwind_GetIP(frame);
    // One byte before a return address lies in the call.
    if (stack->last_sp && pc && stack->call_count < MOST_REPORTED_FRAMES) stack->calls[stack->call_count++] = pc - 1;
    if (stack->last_sp || pc == stack->faulting_pc) stack->last_sp = _Unwind_GetCFA(frame);
    return _URC_NO_REASON;
}

// The unwinder reads the registers where the kernel saved them. After a call to where there is no code, it is shown the
// call itself.
static NativeStack unwind(const Crash *crash) {
    greg_t *registers = crash->saved_registers;
    NativeStack stack = {0};
    if (crash->signal->si_code > 0 && crash->signal->si_signo == SIGSEGV &&
        crash->signal->si_addr == (void *)crash->machine.gregs[REG_RIP]) {
        const greg_t *sp = (const greg_t *)crash->machine.gregs[REG_RSP];
        stack.calls[stack.call_count++] = (uintptr_t)(registers[REG_RIP] = *sp - 1);
        registers[REG_RSP] = (greg_t)(sp + 1);
    }
    stack.faulting_pc = (uintptr_t)registers[REG_RIP];
    _Unwind_Backtrace(note_frame, &stack);
    return stack;
}

uintptr_t crash_end_of_native_frames(const Crash *crash) {
    uintptr_t last_sp = unwind(crash).last_sp;
    return MAX(last_sp, (uintptr_t)crash->machine.gregs[REG_RSP]);
}

void crash_report_native_stack(const Crash *crash) {
    crash_say("\nNative stack:");
    say_native_frame((uintptr_t)crash->machine.gregs[REG_RIP]);
    NativeStack stack = unwind(crash);
    for (size_t i = 0; i < stack.call_count; i++) say_native_frame(stack.calls[i]);
}
