// The compiler's thread: it takes the hottest request, compiles it and installs the code; and it sweeps.
#include "classloading/link/hierarchy.h"
#include "codecache/code_cache.h"
#include "codecache/eviction.h"
#include "codecache/sweeper.h"
#include "gc/code_roots.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/probe.h"
#include "support/service_thread.h"
#include "vm/compiler/compiler.h"
#include "vm/compiler/runtime/assumptions.h"
#include "vm/compiler/runtime/frames.h"
#include "vm/compiler/runtime/parole.h"
#include "vm/compiler/runtime/policy.h"
#include "vm/compiler/runtime/report.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/options/options.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_FRAME_BYTES = 16 << 10, // The stack check leaves a frame to the reserve below the limit.
    COMPILER_STACK_BYTES = 16 << 20,
};

static AtomicWord total_time_ns;

static void fill(NMethod *nmethod, const CompileTask *task) {
    const uintptr_t areas[AREA_COUNT] = {
        [AREA_NMETHOD] = (uintptr_t)nmethod,
        [AREA_OOPS] = (uintptr_t)nmethod_oop(nmethod, 0),
        [AREA_INLINE_CACHES] = (uintptr_t)nmethod_cache_words(nmethod),
    };
    const uint8_t *code = nmethod->details->code;
    asm_place(&task->code, code_writable(code), (uintptr_t)code, areas);
    for (size_t i = 0; i < task->oops.count; i++) code_root_store(nmethod_oop(nmethod, i), deref(task->oops.items[i]));
}

// No safepoint comes between reading the oops and publishing them (hazard 36). Returns NULL, or why not now.
static const char *install(CompileTask *task) {
    PROBE(race);
    LOCKED_SCOPE(&hierarchy_lock);
    if (!assumptions_hold_locked(task)) return "an assumption ended meanwhile";
    NMethod *nmethod = nmethod_try_create(&task->draft, task->code.size, task->oops.count);
    if (!nmethod) {
        policy_note_full_cache(task->method);
        return "the code cache is full";
    }
    fill(nmethod, task);
    nmethod->details->installed_ns = clock_now_ns();
    if (!task->may_speculate) parole_add_locked(nmethod);
    assumptions_record_locked(task, nmethod);
    report_installed(nmethod);
    nmethod_publish(nmethod);
    if (code_cache_is_short()) policy_want_room();
    return NULL;
}

static const char *compile(CompileTask *task) {
    const char *failure = compile_method(task);
    if (failure) return failure;
    if (task->draft.frame_bytes > MAX_FRAME_BYTES) return "its frame is too large";
    return task->oops.count > MAX_EMBEDDED_OOPS ? "it has too many constants" : NULL;
}

static void task_free(CompileTask *task) {
    asm_free(&task->code);
    draft_free(&task->draft);
    VECTOR_FREE(&task->oops);
    VECTOR_FREE(&task->kept_clds);
    VECTOR_FREE(&task->assumptions);
}

static CompileOutcome serve(JavaThread *thread, CompileRequest request) {
    static uint32_t compile_count;
    HANDLE_SCOPE(thread);
    __attribute__((cleanup(task_free))) CompileTask task = {
        .thread = thread,
        .method = request.method,
        .osr_bci = request.osr_bci,
        .may_speculate = policy_may_speculate(request.method),
        .redefinition_count = assumptions_redefinition_count(),
    };
    if (!task_keep_class(&task, method_source(request.method))) return COMPILE_TRY_LATER;
    if (request.method->access & ACC_REPLACED && request.osr_bci == NO_OSR_BCI) return COMPILE_NEVER;
    task_assume_same_code(&task, request.method->holder);
    if (options.compile_only && !method_matches(request.method, options.compile_only)) return COMPILE_NEVER;

    task.draft = (Draft){.method = request.method, .osr_bci = request.osr_bci, .compile_id = ++compile_count};
    report_started(&task.draft);
    const char *failure = compile(&task);
    if (!failure) policy_pass_hold(thread, request);
    const char *obstacle = failure ? NULL : install(&task);
    if (failure || obstacle) report_skipped(&task.draft, failure ? failure : obstacle);
    return failure ? COMPILE_NEVER : obstacle ? COMPILE_TRY_LATER : COMPILE_DONE;
}

static void sweep(void) {
    uint64_t sweep = sweeper_begin();
    frames_patch_invalid();
    sweeper_finish(sweep);
    policy_evict_if_due(sweep);
}

// Only once code has been freed: a program that ends sooner would have to wait for this at its exit.
static void prepare_for_reuse(JavaThread *thread) {
    static bool is_prepared;
    if (is_prepared || !code_cache_usage().nmethods_freed) return;
    BLOCKED_SCOPE(thread_mutator(thread));
    code_prepare_for_reuse();
    is_prepared = true;
}

static void *run_compiler(void *record) {
    JavaThread *thread = record;
    thread_attach(thread);
    for (;;) {
        CompileRequest request;
        if (!policy_await_work(thread, &request)) {
            if (parole_deadline_ns() <= clock_now_ns()) parole_grant();
            sweep();
            continue;
        }
        prepare_for_reuse(thread);
        int64_t start_ns = clock_now_ns();
        policy_finish(request, serve(thread, request));
        word_add_acq_rel(&total_time_ns, clock_now_ns() - start_ns);
    }
    return NULL;
}

void compiler_host_start(void) {
    if (!options.use_compiler) return;
    if (!code_memory.is_executable) {
        LOG_WARNING(TAGS_CODECACHE, "Nothing will be compiled: the system refuses executable memory.");
        return;
    }
    JavaThread *thread = thread_new(options.thread_stack_bytes);
    int error = thread ? service_thread_start("Compiler", COMPILER_STACK_BYTES, run_compiler, thread) : ENOMEM;
    if (!error) {
        policy_open();
        return;
    }
    LOG_WARNING(TAGS_OS_THREAD, "Nothing will be compiled: the compiler's thread cannot start (%s).", strerror(error));
    if (thread) thread_delete(thread);
}

int64_t compiler_total_time_ns(void) { return (int64_t)word_load(&total_time_ns); }
