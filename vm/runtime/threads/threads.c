#include "vm/runtime/threads/threads.h"

#include "gc/handles.h"
#include "logging/log.h"
#include "logging/recorder.h"
#include "support/console.h"
#include "support/machine.h"
#include "support/unicode.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/library_host.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/threads/async_exception.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/parking.h"

#include <string.h>

enum { NORMAL_PRIORITY = 5, OS_NAME_BYTES = 16 };
#define MIN_STACK_BYTES (128 * KB)

static Lock threads_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition thread_ended;
static JavaThread *first_thread, *last_thread; // In the order they started.
static JavaThread *main_thread;                // Until it ends.
static Table threads_by_id;
static ThreadCounts counts;
static Slot *system_group, *main_group;

static AtomicPointer *eetop_of(Ref object) { return ref_data(object, known.Thread_eetop); }

// From here the thread is alive, to Java and to whoever waits for the last one.
static void enlist(JavaThread *thread, Ref object, bool is_daemon) {
    thread->is_daemon = is_daemon;
    thread->shared_object = strong_handle_new(object);
    thread->id = FIELD(int64_t, object, known.Thread_tid);
    pointer_store_release(eetop_of(object), thread);
    LOCKED_SCOPE(&threads_lock);
    thread->previous = last_thread;
    *(last_thread ? &last_thread->next : &first_thread) = thread;
    last_thread = thread;
    table_add(&threads_by_id, thread_id_hash(thread->id), thread);
    counts.started++;
    counts.live++;
    counts.daemons += is_daemon;
    counts.peak = MAX(counts.peak, counts.live);
}

static void delist(JavaThread *thread, ThreadStatus status) {
    Ref object = gc_load(thread->shared_object);
    LOCKED_SCOPE(&threads_lock);
    *(thread->previous ? &thread->previous->next : &first_thread) = thread->next;
    *(thread->next ? &thread->next->previous : &last_thread) = thread->previous;
    table_remove(&threads_by_id, thread_id_hash(thread->id), thread);
    if (thread == main_thread) main_thread = NULL;
    counts.live--;
    counts.daemons -= thread->is_daemon;
    strong_handle_release(thread->shared_object);
    thread->shared_object = NULL;
    async_exception_discard(thread);
    thread_object_set_status(object, status);
    pointer_store_release(eetop_of(object), NULL);
    condition_broadcast(&thread_ended);
}

typedef struct {
    JavaThread *thread;
    void (*body)(JavaThread *self);
} Launch;

static void name_os_thread(Ref object) {
    SCOPED_TEXT(name);
    string_print(&name, get_ref(object, known.Thread_name));
    LOG_INFO(TAGS_OS_THREAD, "Thread \"%s\" started (tid: %d).", text_chars(&name), current_thread()->os_id);
    recorder_name_thread(text_chars(&name), true);
    if (name.length >= OS_NAME_BYTES) name.chars[OS_NAME_BYTES - 1] = 0;
    pthread_setname_np(pthread_self(), text_chars(&name));
}

static void *thread_main(void *argument) {
    Launch launch = *(Launch *)argument;
    free(argument);
    machine_expect_threads(threads_counts().live);
    thread_attach(launch.thread);
    launch.thread->object = launch.thread->current = root_of(gc_load(launch.thread->shared_object));
    name_os_thread(thread_object(launch.thread));
    launch.body(launch.thread);
    thread_end(launch.thread);
    return NULL;
}

static bool create_os_thread(Launch launch, size_t stack_bytes) {
    Launch *argument = NEW(Launch);
    *argument = launch;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes + NATIVE_STACK_RESERVE_BYTES);
    pthread_t id;
    int error = pthread_create(&id, &attributes, thread_main, argument);
    pthread_attr_destroy(&attributes);
    if (!error) return true;
    LOG_WARNING(TAGS_OS_THREAD, "Failed to start a thread with a stack of %zuK: %s", stack_bytes / KB, strerror(error));
    free(argument);
    return false;
}

static bool try_launch(Ref object, void (*body)(JavaThread *self)) {
    int64_t asked_bytes = FIELD(int64_t, thread_fields(object), known.Thread_stackSize);
    size_t stack_bytes = asked_bytes > 0 ? MAX((size_t)asked_bytes, MIN_STACK_BYTES) : options.thread_stack_bytes;
    JavaThread *child = thread_new(MIN(stack_bytes, 64 * GB));
    if (!child) return false;
    thread_object_set_status(object, THREAD_RUNNABLE);
    enlist(child, object, FIELD(uint8_t, thread_fields(object), known.Thread_daemon));
    if (create_os_thread((Launch){child, body}, stack_bytes)) return true;
    delist(child, THREAD_NEW);
    thread_delete(child);
    return false;
}

static void launch(JavaThread *thread, Ref object, void (*body)(JavaThread *self)) {
    if (!try_launch(object, body))
        throw_new(thread, "OutOfMemoryError",
                  "unable to create native thread: possibly out of memory or process/resource limits reached");
}

static void call_run(JavaThread *self) {
    if (known.Thread_stillborn && byte_load_acquire(ref_data(thread_object(self), known.Thread_stillborn))) return;
    CALL_VIRTUAL(self, known.Thread_run, ref_value(thread_object(self)));
}

void thread_start(JavaThread *thread, Handle object) { launch(thread, deref(object), call_run); }

static void construct(JavaThread *thread, Handle object, Handle group, const char *name) {
    Ref string = string_from_text(thread, name);
    if (has_exception(thread)) return;
    Method *constructor = name ? known.Thread_new_named : known.Thread_new_unnamed;
    CALL(thread, constructor, handle_value(object), handle_value(group), ref_value(string));
}

static void add_to_group(JavaThread *thread, Handle group, Ref object) {
    if (known.ThreadGroup_add) CALL(thread, known.ThreadGroup_add, handle_value(group), ref_value(object));
}

// A service lasts for ever, so what it inherited from whoever first needed it would keep that one's loader alive.
static void disinherit(Ref object) {
    set_ref(object, known.Thread_contextClassLoader, NULL_REF);
    if (known.Thread_inheritedAccessControlContext)
        set_ref(object, known.Thread_inheritedAccessControlContext, NULL_REF);
    set_ref(object, known.Thread_inheritableThreadLocals, NULL_REF);
}

void thread_start_service(JavaThread *thread, const char *name, void (*body)(JavaThread *self)) {
    HANDLE_SCOPE(thread);
    Handle group = handle_new(thread, gc_load(system_group));
    Handle object = handle_new(thread, object_new(thread, known.Thread));
    if (!has_exception(thread)) construct(thread, object, group, name);
    if (has_exception(thread)) return;
    FIELD(uint8_t, thread_fields(deref(object)), known.Thread_daemon) = true;
    disinherit(deref(object));
    add_to_group(thread, group, deref(object));
    if (!has_exception(thread)) launch(thread, deref(object), body);
}

// The constructor takes the current thread as the parent, so the object is made current before it is constructed.
static void become(JavaThread *thread, const char *name, Handle group, bool is_daemon) {
    Handle object = handle_new(thread, object_new(thread, known.Thread));
    if (has_exception(thread)) return;
    Ref fields = thread_fields(deref(object));
    if (!ref_is_null(fields)) FIELD(int32_t, fields, known.Thread_priority) = NORMAL_PRIORITY;
    pointer_store(eetop_of(deref(object)), thread);
    thread->object = thread->current = *object.root;
    construct(thread, object, group, name);
    if (has_exception(thread)) {
        thread->object = thread->current = root_of(NULL_REF);
        return;
    }
    FIELD(uint8_t, thread_fields(deref(object)), known.Thread_daemon) = is_daemon;
    recorder_name_thread(name ? name : "attached thread", true);
    thread_set_status(thread, THREAD_RUNNABLE);
    enlist(thread, deref(object), is_daemon);
}

void thread_adopt(JavaThread *thread, const char *name, Handle group, bool is_daemon) {
    HANDLE_SCOPE(thread);
    if (!group.root || handle_is_null(group)) group = handle_new(thread, gc_load(main_group));
    become(thread, name, group, is_daemon);
    if (!has_exception(thread)) add_to_group(thread, group, thread_object(thread));
}

void threads_create_main(JavaThread *thread) {
    HANDLE_SCOPE(thread);
    main_thread = thread;
    if (!KNOWN(thread, ThreadGroup)) return;
    Handle system = handle_new(thread, object_new(thread, known.ThreadGroup));
    Handle group = handle_new(thread, object_new(thread, known.ThreadGroup));
    Handle name = handle_new(thread, string_from_text(thread, "main"));
    if (has_exception(thread)) return;
    system_group = strong_handle_new(deref(system));
    main_group = strong_handle_new(deref(group));
    CALL(thread, known.ThreadGroup_new_system, handle_value(system));
    if (has_exception(thread)) return;
    library_host_construct_main_group(thread, group, system, name);
    // System.initPhase1() adds the thread to its group.
    if (!has_exception(thread) && KNOWN(thread, Thread)) become(thread, "main", group, false);
}

void thread_print_name(Text *text, Ref object) {
    SCOPED_TEXT(name);
    string_print(&name, get_ref(object, known.Thread_name));
    text_append_one_line(text, text_chars(&name));
}

static void report_uncaught(JavaThread *thread) {
    Ref exception = take_exception(thread);
    if (ref_is_null(exception)) return;
    CALL(thread, known.Thread_dispatchUncaughtException, ref_value(thread_object(thread)), ref_value(exception));
    if (!has_exception(thread)) return;
    SCOPED_TEXT(name);
    thread_print_name(&name, thread_object(thread));
    console_error("\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
                  class_java_name(object_class(take_exception(thread))), text_chars(&name));
}

static bool is_last_user_thread_locked(const JavaThread *thread) {
    return counts.live - counts.daemons == (thread && thread->shared_object && !thread->is_daemon);
}

static bool ends_the_program(const JavaThread *thread) {
    LOCKED_SCOPE(&threads_lock);
    return thread == main_thread && is_last_user_thread_locked(thread);
}

void thread_end(JavaThread *thread) {
    if (thread->shared_object) {
        report_uncaught(thread);
        if (ends_the_program(thread)) diagnostics_host_program_ends();
        CALL(thread, known.Thread_exit, ref_value(thread_object(thread)));
        take_exception(thread);
        monitor_enter(thread, thread_object(thread));
        delist(thread, THREAD_TERMINATED);
        monitor_notify(thread, (Handle){&thread->object}, true);
        LOG_INFO(TAGS_OS_THREAD, "Thread finished (tid: %d).", thread->os_id);
    }
    recorder_end_thread();
    monitors_exit_all(thread);
    thread_detach_bare(thread);
}

void threads_wait_until_last(const JavaThread *thread) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&threads_lock);
    while (!is_last_user_thread_locked(thread)) condition_wait(&thread_ended, &threads_lock);
}

typedef struct {
    int64_t thread_id;
    void (*action)(JavaThread *target, void *context);
    void *context;
    bool was_run;
} Inspection;

// The record may have passed to another thread since it was read from the Thread object.
static void inspect_if_same(Mutator *mutator, void *context) {
    Inspection *inspection = context;
    JavaThread *target = (JavaThread *)mutator;
    gc_thread_process_roots(&target->gc);
    Ref object = thread_object(target);
    if (ref_is_null(object) || FIELD(int64_t, object, known.Thread_tid) != inspection->thread_id) return;
    inspection->action(target, inspection->context);
    inspection->was_run = true;
}

bool thread_inspect(JavaThread *thread, Handle object, void (*action)(JavaThread *target, void *context),
                    void *context) {
    JavaThread *target = pointer_load_acquire(eetop_of(deref(object)));
    Inspection inspection = {FIELD(int64_t, deref(object), known.Thread_tid), action, context, false};
    if (target == thread)
        inspect_if_same(thread_mutator(thread), &inspection);
    else if (target)
        handshake_one(thread_mutator(target), inspect_if_same, &inspection);
    return inspection.was_run;
}

static bool has_id(const void *thread, const void *id) {
    return ((const JavaThread *)thread)->id == *(const int64_t *)id;
}

bool thread_glance_at(int64_t id, void (*action)(JavaThread *target, void *context), void *context) {
    LOCKED_SCOPE(&threads_lock);
    JavaThread *target = table_find(&threads_by_id, thread_id_hash(id), has_id, &id);
    if (target) action(target, context);
    return target;
}

static void read_object(JavaThread *target, void *object) { *(Ref *)object = gc_load(target->shared_object); }

Ref thread_with_id(int64_t id) {
    Ref object = NULL_REF;
    thread_glance_at(id, read_object, &object);
    return object;
}

bool thread_is_alive(Ref object) { return pointer_load_acquire(eetop_of(object)); }

void threads_push_handles(JavaThread *thread) {
    LOCKED_SCOPE(&threads_lock);
    for (JavaThread *each = first_thread; each; each = each->next) handle_new(thread, gc_load(each->shared_object));
}

Ref threads_all(JavaThread *thread) {
    HANDLE_SCOPE(thread);
    Root *objects = thread->handles_top;
    threads_push_handles(thread);
    int32_t count = (int32_t)(thread->handles_top - objects);
    Ref array = array_new_of(thread, known.Thread, count);
    for (int32_t i = 0; i < count && !ref_is_null(array); i++) array_set(array, i, root_get(objects[i]));
    return array;
}

void thread_interrupt(Ref object) {
    JavaThread *target = pointer_load_acquire(eetop_of(object));
    if (target) thread_wake(target, WAKE_INTERRUPT);
}

// The lock keeps the target from ending. As on `java`, it is also interrupted, so that it leaves any wait.
void thread_stop(JavaThread *thread, Ref object, Ref exception) {
    LOCKED_SCOPE(&threads_lock);
    JavaThread *target = pointer_load_acquire(eetop_of(object));
    if (!target) { // It has ended, or it must end as soon as it is started.
        byte_store_release(ref_data(object, known.Thread_stillborn), true);
        return;
    }
    async_exception_post(target, exception);
    if (target == thread) return;
    byte_store_release(ref_data(object, known.Thread_interrupted), true);
    thread_wake(target, WAKE_INTERRUPT);
}

void thread_unpark(Ref object) {
    JavaThread *target = pointer_load_acquire(eetop_of(object));
    if (target) thread_wake(target, WAKE_PERMIT);
}

ThreadCounts threads_counts(void) {
    LOCKED_SCOPE(&threads_lock);
    return counts;
}

void threads_reset_peak(void) {
    LOCKED_SCOPE(&threads_lock);
    counts.peak = counts.live;
}
