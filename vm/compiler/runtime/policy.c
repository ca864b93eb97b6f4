#include "vm/compiler/runtime/policy.h"

#include "classloading/cld_graph.h"
#include "classloading/unloading.h"
#include "codecache/code_cache.h"
#include "codecache/eviction.h"
#include "codecache/nmethod.h"
#include "gc/code_roots.h"
#include "gc/gc.h"
#include "logging/log.h"
#include "support/clock.h"
#include "support/work.h"
#include "vm/compiler/compiler.h"
#include "vm/compiler/runtime/parole.h"
#include "vm/runtime/compiler_host.h"
#include "vm/runtime/hot_code_host.h"
#include "vm/runtime/library/intrinsics.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/safepoint.h"

// Method.compile_state. An OSR request uses each flag shifted left by one; the upper half counts invalidations.
enum { STATE_QUEUED = 1, STATE_FAILED = 4, STATE_INVALIDATION = 16, MAX_SPECULATIVE_INVALIDATIONS = 12 };

enum {
    MAX_BOLD_INVALIDATIONS = 2,
    FORGIVEN_INVALIDATIONS = 3,
    PAID_AFTER_MS = 5, // And for each byte of code, about ten times what it takes to compile:
    PAID_AFTER_NS_PER_BYTE = 10000,
    REQUESTS_COMPARED = 128,
    REQUESTS_PER_SAFEPOINT = 32,
    COUNTERS_PER_SAFEPOINT = 64,
    STALE_AFTER_MS = 500,
    DECAY_INTERVAL_MS = 100,
    COLD_AFTER_MS = 500,
};

static Lock queue_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition work_arrived, request_finished;
static VECTOR(CompileRequest) queue;
static bool is_sweep_wanted;

static AtomicByte is_open, is_room_wanted, is_eviction_due;
static AtomicWord full_at_bytes; // Zero unless the cache is full.
static AtomicU32 refused_length; // If only its holes are too small, methods with less bytecode are still compiled.
static AtomicU32 highest_class_id;

static uint8_t state_flag(uint8_t flag, int osr_bci) { return osr_bci == NO_OSR_BCI ? flag : flag << 1; }

static void change_state(Method *method, uint8_t set, uint8_t clear) {
    uint8_t state = byte_load(&method->compile_state);
    while (!byte_try_cas_acq_rel(&method->compile_state, state, (state | set) & ~clear))
        state = byte_load(&method->compile_state);
}

bool policy_may_speculate(const Method *method) {
    return byte_load(&method->compile_state) / STATE_INVALIDATION < MAX_SPECULATIVE_INVALIDATIONS;
}

bool policy_should_be_cautious(const Method *method) {
    return byte_load(&method->compile_state) / STATE_INVALIDATION >= MAX_BOLD_INVALIDATIONS;
}

// Code that the program's own changes have ended, after it has paid for its compilation, was no mistake.
void policy_note_invalidation(const NMethodDetails *details) {
    Method *method = details->method;
    u32_store(&method->hotness, MIN(u32_load(&method->hotness), options.compile_threshold / 2));
    int64_t paid_ns =
        details->installed_ns + PAID_AFTER_MS * NS_PER_MS + (int64_t)details->code_bytes * PAID_AFTER_NS_PER_BYTE;
    bool has_paid = !u32_load(&details->trap_count) && clock_now_ns() > paid_ns;
    if (!has_paid && !byte_load(&details->is_idle) && policy_may_speculate(method))
        byte_add_acq_rel(&method->compile_state, STATE_INVALIDATION);
}

void policy_forgive_invalidations(Method *method) {
    if (!policy_may_speculate(method))
        byte_add_acq_rel(&method->compile_state, (uint8_t)(-FORGIVEN_INVALIDATIONS * STATE_INVALIDATION));
}

static bool is_wanted(const Method *method, int osr_bci) {
    if (byte_load_acquire(&method->compile_state) & state_flag(STATE_QUEUED | STATE_FAILED, osr_bci)) return false;
    if (osr_bci == NO_OSR_BCI ? pointer_load(&method->nmethod) : nmethod_find_osr(method, osr_bci)) return false;
    bool may_fit = !word_load(&full_at_bytes) || method->code_length < u32_load(&refused_length);
    return byte_load(&is_open) && may_fit && memory_has_room(0) && method->code && !method_stays_interpreted(method);
}

static bool try_enqueue(Method *method, int osr_bci) {
    LOCKED_SCOPE(&queue_lock);
    if (!is_wanted(method, osr_bci)) return false;
    change_state(method, state_flag(STATE_QUEUED, osr_bci), 0);
    cld_pin(method_source(method)->cld);
    VECTOR_PUSH(&queue, (CompileRequest){method, osr_bci, u32_load(&method->hotness), clock_now_ns()});
    condition_signal(&work_arrived);
    return true;
}

// The method at which a program wants the compiler held, and whether it is. Under the queue's lock.
static const Method *method_to_hold;
static bool is_held;

// False if the compiler is held instead: whoever holds it may be the one that waits.
static bool await_request(JavaThread *thread, const Method *method, int osr_bci) {
    BLOCKED_SCOPE(thread_mutator(thread));
    LOCKED_SCOPE(&queue_lock);
    while (!is_held && byte_load(&method->compile_state) & state_flag(STATE_QUEUED, osr_bci))
        condition_wait(&request_finished, &queue_lock);
    return !is_held;
}

void policy_want_room(void) {
    if (!options.use_code_cache_flushing || byte_load(&is_room_wanted)) return;
    byte_store(&is_room_wanted, true);
    safepoint_cleanup_wanted();
}

void policy_evict_if_due(uint64_t sweep) {
    if (!byte_exchange_acq_rel(&is_eviction_due, false)) return;
    bool is_fragmented = word_load(&full_at_bytes) && !code_cache_is_short();
    code_cache_evict_idle(sweep, is_fragmented);
    if (is_fragmented) word_store(&full_at_bytes, 0);
}

void hot_code_host_request(JavaThread *thread, Method *method, int osr_bci) {
    if (UNLIKELY(word_load(&full_at_bytes))) policy_want_room();
    if (is_wanted(method, osr_bci) && try_enqueue(method, osr_bci) && !options.background_compilation)
        await_request(thread, method, osr_bci);
}

// A request may be dropped as stale, or meet an assumption that has ended.
bool compiler_compile_now(JavaThread *thread, Method *method) {
    while (try_enqueue(method, NO_OSR_BCI) || byte_load(&method->compile_state) & STATE_QUEUED)
        if (!await_request(thread, method, NO_OSR_BCI)) break;
    return pointer_load(&method->nmethod);
}

static bool try_ask_for_hold(const Method *method) {
    LOCKED_SCOPE(&queue_lock);
    if (method_to_hold) return false;
    method_to_hold = method;
    return true;
}

bool compiler_try_hold(JavaThread *thread, Method *method) {
    if (!try_ask_for_hold(method)) return false;
    compiler_compile_now(thread, method);
    LOCKED_SCOPE(&queue_lock);
    if (!is_held) method_to_hold = NULL;
    return is_held;
}

void compiler_release(void) {
    LOCKED_SCOPE(&queue_lock);
    method_to_hold = NULL;
    is_held = false;
    condition_broadcast(&request_finished);
}

void policy_pass_hold(JavaThread *thread, CompileRequest request) {
    BLOCKED_SCOPE(thread_mutator(thread));
    LOCKED_SCOPE(&queue_lock);
    if (request.method != method_to_hold || request.osr_bci != NO_OSR_BCI) return;
    is_held = true;
    condition_broadcast(&request_finished);
    while (is_held) condition_wait(&request_finished, &queue_lock);
}

static CompileRequest take_locked(size_t index) {
    CompileRequest request = queue.items[index];
    queue.items[index] = VECTOR_POP(&queue);
    return request;
}

// A loop goes first: until it is compiled, its thread stays in the interpreter, whereas a method is soon left.
static uint32_t urgency(const CompileRequest *request) {
    return request->osr_bci == NO_OSR_BCI ? u32_load(&request->method->hotness) : UINT32_MAX;
}

// Of a long queue it sees only the newest requests and the next few of the others, so that a choice costs a constant.
static size_t hottest_index_locked(void) {
    static size_t cursor;
    size_t hottest = queue.count - 1;
    for (size_t age = 0; age < MIN(queue.count, REQUESTS_COMPARED); age++) {
        size_t newer = queue.count - 1 - age, other = cursor++ % queue.count;
        if (urgency(&queue.items[newer]) >= urgency(&queue.items[hottest])) hottest = newer;
        if (urgency(&queue.items[other]) > urgency(&queue.items[hottest])) hottest = other;
    }
    return hottest;
}

bool policy_await_work(JavaThread *thread, CompileRequest *request) {
    BLOCKED_SCOPE(thread_mutator(thread));
    LOCKED_SCOPE(&queue_lock);
    while (!queue.count && !is_sweep_wanted)
        if (!condition_wait_until(&work_arrived, &queue_lock, parole_deadline_ns())) return false;
    if (is_sweep_wanted) return is_sweep_wanted = false;
    *request = take_locked(hottest_index_locked());
    return true;
}

static void finish_locked(CompileRequest request, CompileOutcome outcome) {
    change_state(request.method, outcome == COMPILE_NEVER ? state_flag(STATE_FAILED, request.osr_bci) : 0,
                 state_flag(STATE_QUEUED, request.osr_bci));
    cld_unpin(method_source(request.method)->cld);
    condition_broadcast(&request_finished);
}

void policy_finish(CompileRequest request, CompileOutcome outcome) {
    LOCKED_SCOPE(&queue_lock);
    finish_locked(request, outcome);
}

void policy_open(void) { byte_store(&is_open, true); }

void policy_want_sweep(void) {
    LOCKED_SCOPE(&queue_lock);
    is_sweep_wanted = true;
    condition_signal(&work_arrived);
}

void policy_note_full_cache(const Method *method) {
    u32_store(&refused_length, code_cache_is_short() ? 0 : method->code_length);
    if (word_exchange_acq_rel(&full_at_bytes, code_cache_usage().used_bytes)) return;
    static bool has_warned;
    LOG(has_warned ? LEVEL_DEBUG : LEVEL_WARNING, TAGS_CODECACHE, "CodeCache is full. Compiler has been disabled.");
    has_warned = true;
    gc_request(GC_CAUSE_CODE_CACHE);
}

void policy_note_freed_code(void) {
    size_t full_bytes = word_load(&full_at_bytes);
    if (!full_bytes || code_cache_usage().used_bytes > full_bytes - full_bytes / 8) return;
    word_store(&full_at_bytes, 0);
    LOG_DEBUG(TAGS_CODECACHE, "CodeCache has room again. Compiler has been enabled.");
}

// A request is stale if its method has not run for a while, and is made again if it does; or if its class has died,
// whose metadata it pins until then.
static size_t drop_stale_requests(int64_t now_ns) {
    static size_t cursor;
    LOCKED_SCOPE(&queue_lock);
    work_count(MIN(queue.count, REQUESTS_PER_SAFEPOINT));
    size_t dropped_count = 0;
    for (size_t budget = MIN(queue.count, REQUESTS_PER_SAFEPOINT); budget > 0; budget--) {
        cursor = (cursor + 1) % queue.count;
        CompileRequest *request = &queue.items[cursor];
        uint32_t hotness = u32_load(&request->method->hotness);
        if (hotness > request->seen_hotness) request->seen_ns = now_ns;
        request->seen_hotness = hotness;
        bool is_idle = now_ns - request->seen_ns >= STALE_AFTER_MS * NS_PER_MS;
        if (!is_idle && !cld_is_dead(method_source(request->method)->cld)) continue;
        finish_locked(take_locked(cursor), COMPILE_TRY_LATER);
        dropped_count++;
    }
    return dropped_count;
}

void policy_note_class(const Class *class) {
    uint32_t highest = u32_load(&highest_class_id);
    while (highest < class->id) highest = u32_cas_acq_rel(&highest_class_id, highest, class->id);
}

// Halves the counters of the next few methods, so that what is called rarely for a long time never becomes hot.
static size_t decay_counters(int64_t now_ns) {
    static ClassId id;
    static unsigned method_index;
    static int64_t next_decay_ns;
    if (now_ns < next_decay_ns || !unloading_try_suspend_freeing()) return 0;
    next_decay_ns = now_ns + DECAY_INTERVAL_MS * NS_PER_MS;

    size_t decayed_count = 0;
    for (int budget = COUNTERS_PER_SAFEPOINT; budget > 0; budget--) {
        Class *class = classes_by_id[id];
        if (!class || method_index >= class->method_count) {
            id = id < u32_load(&highest_class_id) ? id + 1 : 1;
            method_index = 0;
            continue;
        }
        AtomicU32 *hotness = &class->methods[method_index++].hotness;
        decayed_count += u32_load(hotness) != 0;
        u32_store(hotness, u32_load(hotness) / 2);
    }
    unloading_resume_freeing();
    return decayed_count;
}

// Passes keep some way apart, since code is cold if it was not called between two.
static void plan_eviction(int64_t now_ns) {
    static int64_t next_pass_ns;
    if (!byte_load(&is_room_wanted)) return;
    if (now_ns < next_pass_ns) return safepoint_cleanup_wanted();
    next_pass_ns = now_ns + COLD_AFTER_MS * NS_PER_MS;
    byte_store(&is_room_wanted, false);
    byte_store(&is_eviction_due, true);
    policy_want_sweep();
}

void compiler_host_drop_stale_requests(void) {
    lock_acquire(&queue_lock);
    size_t slice_count = options.background_compilation ? queue.count / REQUESTS_PER_SAFEPOINT : 0;
    lock_release(&queue_lock);
    while (slice_count--) drop_stale_requests(clock_now_ns());
}

void compiler_host_at_safepoint(void) {
    int64_t now_ns = clock_now_ns();
    size_t decayed_count = decay_counters(now_ns);
    plan_eviction(now_ns);
    size_t dropped_count = options.background_compilation ? drop_stale_requests(now_ns) : 0;
    LOG_DEBUG(TAGS_SAFEPOINTCLEANUP, "compilation policy: %zu counters decayed, %zu stale requests dropped",
              decayed_count, dropped_count);
}
