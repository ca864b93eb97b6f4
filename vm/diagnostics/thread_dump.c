// The lines keep to HotSpot's form, which dump analyzers read. Objects move here, so the number that stands for a lock
// is its identity hash.
#include "vm/diagnostics/thread_dump.h"

#include "classloading/modules.h"
#include "logging/log.h"
#include "vm/diagnostics/lock_owners.h"
#include "vm/diagnostics/thread_snapshot.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/threads/threads.h"

#include <string.h>
#include <time.h>

typedef struct {
    ThreadStatus status;
    const char *activity, *state, *awaiting;
} StatusWords;

static const StatusWords *words_for(ThreadStatus status) {
    static const StatusWords words[] = {
        {THREAD_RUNNABLE, "runnable", "RUNNABLE", "waiting to lock"},
        {THREAD_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)", "waiting on"},
        {THREAD_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
        {THREAD_TIMED_WAITING, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"},
        {THREAD_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for "},
        {THREAD_TIMED_PARKED, "waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "},
        {THREAD_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i].status == status) return &words[i];
    return &words[0];
}

static void print_name(Text *text, const ThreadSnapshot *snapshot) {
    text_printf(text, "\"");
    thread_print_name(text, gc_load(snapshot->object));
    text_printf(text, "\"");
}

static void print_lock(JavaThread *thread, Text *text, Slot *lock) {
    uint32_t hash = (uint32_t)object_identity_hash(thread, gc_load(lock));
    const Class *class = object_class(gc_load(lock));
    text_printf(text, "<0x%016x> (a %s", hash, class_java_name(class));
    if (class == known.Class) text_printf(text, " for %s", class_java_name(mirror_class(gc_load(lock))));
    text_printf(text, ")");
}

static void print_lock_line(JavaThread *thread, Text *text, const char *relation, Slot *lock) {
    text_printf(text, "\t- %s ", relation);
    print_lock(thread, text, lock);
    text_printf(text, "\n");
}

static void print_frame(Text *text, JavaFrame frame) {
    text_printf(text, "\tat ");
    java_frame_print(text, frame);
    text_printf(text, "\n");
}

static void print_monitors_at(JavaThread *thread, Text *text, const ThreadSnapshot *snapshot, int32_t depth) {
    for (size_t i = 0; i < snapshot->monitors.count; i++)
        if (snapshot->monitors.items[i].depth == depth)
            print_lock_line(thread, text, "locked", snapshot->monitors.items[i].object);
}

static void print_stack(JavaThread *thread, Text *text, const ThreadSnapshot *snapshot) {
    for (size_t depth = 0; depth < snapshot->frames.count; depth++) {
        print_frame(text, snapshot->frames.items[depth]);
        if (depth == 0 && snapshot->awaited)
            print_lock_line(thread, text, words_for(snapshot->status)->awaiting, snapshot->awaited);
        print_monitors_at(thread, text, snapshot, (int32_t)depth);
    }
    print_monitors_at(thread, text, snapshot, UNKNOWN_DEPTH);
}

static void print_thread(JavaThread *thread, Text *text, const ThreadSnapshot *snapshot) {
    const StatusWords *words = words_for(snapshot->status);
    Ref object = gc_load(snapshot->object);
    print_name(text, snapshot);
    text_printf(text, " #%ld%s prio=%d tid=0x%016lx nid=%#x %s\n   java.lang.Thread.State: %s\n", snapshot->id,
                FIELD(bool, thread_fields(object), known.Thread_daemon) ? " daemon" : "",
                FIELD(int32_t, thread_fields(object), known.Thread_priority), snapshot->id, snapshot->os_id,
                words->activity, words->state);
    print_stack(thread, text, snapshot);
    if (snapshot->carried) {
        text_printf(text, "   Mounted virtual thread #%ld\n", snapshot->carried->id);
        print_stack(thread, text, snapshot->carried);
    }
    text_printf(text, "\n");
}

// Takes the marks off the circle's threads, so that it is printed once.
static void print_deadlock(JavaThread *thread, Text *text, ThreadSnapshot *waiter) {
    text_printf(text, "Found one Java-level deadlock:\n=============================\n");
    for (; waiter->is_deadlocked; waiter = waiter->owner) {
        waiter->is_deadlocked = false;
        print_name(text, waiter);
        text_printf(text, ":\n  waiting %s ",
                    snapshot_is_parked(waiter) ? "for ownable synchronizer" : "to lock monitor");
        print_lock(thread, text, waiter->awaited);
        text_printf(text, ",\n  which is held by ");
        print_name(text, waiter->owner);
        text_printf(text, "\n\n");
    }
}

static void print_deadlocks(JavaThread *thread, Text *text, Snapshots *all) {
    size_t count = 0;
    snapshots_find_deadlocks(all, true);
    for (size_t i = 0; i < all->count; i++) {
        if (!all->items[i].is_deadlocked) continue;
        print_deadlock(thread, text, &all->items[i]);
        count++;
    }
    if (count) text_printf(text, "Found %zu deadlock%s.\n", count, count > 1 ? "s" : "");
}

static void print_heading(Text *text) {
    char date[32];
    struct tm local;
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){time(NULL)}, &local));
    text_printf(text, "%s\nFull thread dump %s (%s %s):\n\n", date, options_property("java.vm.name"),
                options_property("java.vm.version"), options_property("java.vm.info"));
}

static void print_synchronizers(JavaThread *thread, Text *text, const ThreadSnapshot *snapshot) {
    text_printf(text, "   Locked ownable synchronizers:\n%s", snapshot->synchronizers.count ? "" : "\t- None\n");
    for (size_t i = 0; i < snapshot->synchronizers.count; i++) {
        text_printf(text, "\t- ");
        print_lock(thread, text, snapshot->synchronizers.items[i]);
        text_printf(text, "\n");
    }
    text_printf(text, "\n");
}

void thread_dump_append(JavaThread *thread, bool with_synchronizers, Text *text) {
    Synchronizers owned = with_synchronizers ? synchronizers_find_owned() : (Synchronizers){0};
    SCOPED_SNAPSHOTS all = snapshots_take(thread, options.max_trace_depth ? options.max_trace_depth : SIZE_MAX);
    snapshots_adopt_synchronizers(thread, &all, &owned);
    print_heading(text);
    for (size_t i = 0; i < all.count; i++) {
        print_thread(thread, text, &all.items[i]);
        if (with_synchronizers) print_synchronizers(thread, text, &all.items[i]);
    }
    print_deadlocks(thread, text, &all);
}

void thread_dump_print(JavaThread *thread) {
    SCOPED_TEXT(text);
    thread_dump_append(thread, false, &text);
    // Standard output may be a full pipe.
    BLOCKED_SCOPE(thread_mutator(thread));
    for (char *rest = text.chars; *rest;) log_print_plain("%s", strsep(&rest, "\n"));
}
