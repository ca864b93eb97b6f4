#include "vm/compiler/runtime/report.h"

#include "codecache/table.h"
#include "logging/events.h"
#include "logging/log.h"
#include "logging/recorder.h"
#include "support/clock.h"
#include "support/unicode.h"
#include "vm/compiler/compiler.h"
#include "vm/compiler/runtime/traps.h"
#include "vm/runtime/options/options.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_name(Text *text, const Method *method, int bci) {
    SCOPED_TEXT(name);
    class_print_name(&name, method->holder);
    text_printf(&name, "::%s", method->name->text);
    text_append_one_line(text, text_chars(&name));
    if (bci != NO_OSR_BCI) text_printf(text, " @ %d", bci);
}

bool method_matches(const Method *method, const char *pattern) {
    SCOPED_TEXT(name);
    print_name(&name, method, NO_OSR_BCI);
    return fnmatch(pattern, text_chars(&name), FNM_NOESCAPE) == 0;
}

static void print_compilation(uint32_t id, const Method *method, int osr_bci, const char *event, const char *reason) {
    if (!options.print_compilation && !log_is_enabled(LEVEL_DEBUG, TAGS_JIT_COMPILATION)) return;
    SCOPED_TEXT(line);
    text_printf(&line, "%4u %c%c%c%c       ", id, osr_bci != NO_OSR_BCI ? '%' : ' ',
                method->access & ACC_SYNCHRONIZED ? 's' : ' ', method->handler_count ? '!' : ' ',
                options.background_compilation ? ' ' : 'b');
    print_name(&line, method, osr_bci);
    text_printf(&line, " (%u bytes)%s%s", method->code_length, event, reason);
    if (options.print_compilation) log_print_plain("%7ld %s", clock_uptime_ns() / NS_PER_MS, text_chars(&line));
    LOG_DEBUG(TAGS_JIT_COMPILATION, "%s", text_chars(&line));
}

void report_started(const Draft *draft) { print_compilation(draft->compile_id, draft->method, draft->osr_bci, "", ""); }

void report_skipped(const Draft *draft, const char *reason) {
    print_compilation(draft->compile_id, draft->method, draft->osr_bci, "   COMPILE SKIPPED: ", reason);
}

static void log_nmethod(const NMethod *nmethod, const char *event, const char *detail) {
    if (!log_is_enabled(LEVEL_DEBUG, TAGS_NMETHOD)) return;
    const NMethodDetails *details = nmethod->details;
    SCOPED_TEXT(name);
    print_name(&name, details->method, details->osr_bci);
    LOG_DEBUG(TAGS_NMETHOD, "%s %u %s (%u bytes at %p, %u oops, %u inline caches)%s%s", event, details->compile_id,
              text_chars(&name), details->code_bytes, (const void *)details->code, nmethod->oop_count,
              details->inline_cache_count, *detail ? ": " : "", detail);
}

static void record_compiled(NMethod *nmethod) {
    SCOPED_TEXT(name);
    print_name(&name, nmethod->details->method, nmethod->details->osr_bci);
    RECORD(RECORD_NMETHOD_COMPILED, .texts = {text_chars(&name)},
           .values = {nmethod->details->compile_id, nmethod->details->code_bytes, nmethod->oop_count});
}

void compiler_record_existing_code(void) {
    LOCKED_SCOPE(&code_cache_lock);
    code_cache_each_locked(record_compiled);
}

void report_installed(const NMethod *nmethod) {
    log_nmethod(nmethod, "installed", "");
    SCOPED_TEXT(name);
    print_name(&name, nmethod->details->method, nmethod->details->osr_bci);
    event_note(EVENT_OF_COMPILER, "compiled", text_chars(&name));
    if (recorder_is_on()) record_compiled((NMethod *)nmethod);
    if (options.write_perf_map) report_code(nmethod->details->code, nmethod->details->code_bytes, text_chars(&name));
}

void report_invalidated(const NMethod *nmethod, const char *reason) {
    const NMethodDetails *details = nmethod->details;
    print_compilation(details->compile_id, details->method, details->osr_bci, "   made not entrant", "");
    log_nmethod(nmethod, "invalidated", reason);
    RECORD(RECORD_NMETHOD_INVALIDATED, .texts = {reason}, .values = {details->compile_id});
}

void report_freed(const NMethod *nmethod) {
    log_nmethod(nmethod, "freed", "");
    RECORD(RECORD_NMETHOD_FREED, .values = {nmethod->details->compile_id});
}

void report_deoptimization(const NMethod *nmethod, const Site *site) {
    event_note(EVENT_OF_COMPILER, "deoptimized", nmethod->details->method->name->text);
    if (!log_is_enabled(LEVEL_DEBUG, TAGS_DEOPTIMIZATION)) return;
    SCOPED_TEXT(line);
    print_name(&line, nmethod->details->method, nmethod->details->osr_bci);
    if (site->kind == SITE_TRAP) {
        text_printf(&line, ": %s in ", trap_reason_name(site->trap.reason));
        print_name(&line, site->trap.method, site->trap.bci);
    } else {
        const uint8_t *calls = site->calls;
        Method *method = NULL;
        int bci = 0;
        text_printf(&line, ": after a %s in ", site->kind == SITE_CALL ? "call" : "poll");
        if (site_next_call(site->details, &calls, &method, &bci)) print_name(&line, method, bci);
    }
    LOG_DEBUG(TAGS_DEOPTIMIZATION, "%u %s", nmethod->details->compile_id, text_chars(&line));
}

static int open_perf_map(void) {
    char path[32];
    (void)snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0644);
    if (file < 0) LOG_WARNING(TAGS_CODECACHE, "Cannot write %s: %s", path, strerror(errno));
    return file;
}

// By the booting thread, and then by the compiler's alone.
void report_code(const uint8_t *code, size_t size_bytes, const char *name) {
    static bool is_opened;
    static int file;
    if (!options.write_perf_map) return;
    if (!is_opened) file = open_perf_map();
    is_opened = true;
    if (file >= 0) dprintf(file, "%lx %zx %s\n", (uintptr_t)code, size_bytes, name);
}
