// The well-known causes of loader leaks, told by a field on the way to a cut. Where the heap does not show that a piece
// of advice is true, there is none.
#include "support/parse.h"
#include "vm/diagnostics/hprof/format.h"
#include "vm/diagnostics/leaks/holders.h"

#include <fnmatch.h>
#include <string.h>

typedef enum {
    ANYWHERE,
    DIRECTLY,   // Only the JDK's objects stand between that field and the cut. Otherwise the program's own is at fault.
    OF_ITS_KEY, // The entry's key is the suspect's too.
} Condition;

typedef struct {
    const char *fields; // A glob over "pkg.Class.field".
    Condition condition;
    Advice advice;
} Rule;

#define RUNNING_THREAD "running-thread"
#define CONTEXT_LOADER "context-class-loader"
#define INHERITED_CONTEXT "access-control-context"

// The first match wins, so a registry comes before the kind of map that it is built of.
static const Rule rules[] = {
    {"java.lang.ApplicationShutdownHooks.hooks",
     DIRECTLY,
     {"shutdown-hook", "A shutdown hook holds it. Call Runtime.removeShutdownHook() when the loader is retired."}},
    {"java.sql.DriverManager.registeredDrivers",
     DIRECTLY,
     {"jdbc-driver", "DriverManager holds a driver of it. Call DriverManager.deregisterDriver(), from the loader's "
                     "own code, when it is retired."}},
    {"com.sun.jmx.mbeanserver.Repository.domainTb",
     DIRECTLY,
     {"mbean", "An MBean of it is registered. Call MBeanServer.unregisterMBean(), with the name on the path, when the "
               "loader is retired."}},
    {"sun.security.jca.Provider@(s|List|Config).*",
     DIRECTLY,
     {"security-provider",
      "A security provider of it is installed. Call Security.removeProvider() when the loader is retired."}},
    {"java.util.TaskQueue.queue",
     DIRECTLY,
     {RUNNING_THREAD,
      "A running java.util.Timer has a task of it. If the loader's code made the timer, call Timer.cancel(), "
      "which ends its thread. Otherwise cancel the task, and call Timer.purge()."}},
    {"java.util.concurrent.@(ThreadPoolExecutor.@(workQueue|threadFactory|handler)|ScheduledThreadPoolExecutor$"
     "DelayedWorkQueue.queue)",
     DIRECTLY,
     {RUNNING_THREAD, "A running executor has a task or a factory of it. If the loader's code made the executor, call "
                      "shutdownNow(), which ends its threads. Otherwise cancel the task, and call purge()."}},
    {"@(java.beans.@(Introspector|ThreadGroupContext)|com.sun.beans).*",
     DIRECTLY,
     {"bean-introspector", "The bean introspector has cached a class of it. Call Introspector.flushCaches() when the "
                           "loader is retired."}},
    {"java.util.logging.*",
     DIRECTLY,
     {"logger", "java.util.logging holds it. Remove its handlers, filters and levels from the shared loggers when the "
                "loader is retired."}},
    {"@(jdk.internal.ref.CleanerImpl$PhantomCleanableRef.action|@(jdk.internal.ref|sun.misc).Cleaner.thunk)",
     DIRECTLY,
     {"cleaner",
      "A Cleaner has an action of it, for an object that is still reachable. Call Cleanable.clean() when the "
      "loader is retired."}},
    {"*.<classValueMap>",
     ANYWHERE,
     {"class-value", "A ClassValue keeps a value of it on a class that outlives it. Call ClassValue.remove() for that "
                     "class, or store only values of the JDK's types."}},
    {"java.lang.invoke.MethodHandle.asTypeCache",
     DIRECTLY,
     {"as-type-cache",
      "A method handle has cached its last conversion, to a type of it. Call asType() on a handle of the "
      "loader's own, or call the shared one with invokeExact()."}},
    {"java.lang.ThreadLocal$ThreadLocalMap$Entry.value",
     ANYWHERE,
     {"thread-local", "A ThreadLocal's value holds it for as long as the thread lives. Call ThreadLocal.remove() on "
                      "that thread, in a finally block."}},
    {"java.lang.Thread.contextClassLoader",
     DIRECTLY,
     {CONTEXT_LOADER, "It is a thread's context class loader. Restore the old one in a finally block; a new "
                      "thread inherits its creator's, so set it on pool threads too."}},
    {"java.lang.Thread.inheritedAccessControlContext",
     DIRECTLY,
     {INHERITED_CONTEXT, "A thread that its code created has inherited its protection domain. Create such "
                         "threads from the host's code, inside AccessController.doPrivileged()."}},
    {"*.<vm_frames>",
     DIRECTLY,
     {"virtual-thread", "A virtual thread that has not ended holds it. Interrupt the thread, or close its executor, "
                        "when the loader is retired."}},
    {"java.lang.Throwable.backtrace",
     ANYWHERE,
     {"exception-backtrace", "A stored exception names its classes in its backtrace. Keep the text or the "
                             "StackTraceElements, or make the exception with writableStackTrace false."}},
    {"java.util.WeakHashMap$Entry.value",
     OF_ITS_KEY,
     {"weak-hash-map", "A WeakHashMap holds its values strongly, and this value reaches its own key. Wrap the value in "
                       "a WeakReference, or remove the entry."}},
};

static const Advice running_thread = {
    RUNNING_THREAD, "A thread is still running its code. Stop the thread, or shut down its executor or timer, and "
                    "join it when the loader is retired."};

static bool has_field(const Graph *graph, Hop hop, const char *glob) {
    const GraphField *field = edge_field(graph, hop.holder, hop.edge);
    SCOPED_TEXT(name);
    if (field) text_printf(&name, "%s.%s", field->declarer->name, field->name);
    return field && fnmatch(glob, name.chars, FNM_EXTMATCH) == 0;
}

// What only the suspect reaches was scanned after its first own object, so its line of parents leads into the suspect.
static bool lies_in(Search *search, Node node, const Suspect *suspect) {
    while (node && search_owner_of(search, node) != suspect)
        node = (search->states[node] & (NODE_VISITED | NODE_ROOTED)) == NODE_VISITED ? search->parents[node] : 0;
    return node;
}

// A ThreadPoolExecutor runs while this word is negative.
static bool is_executor_that_was_shut_down(const Graph *graph, Node node) {
    Node state = node_follow(graph, node, "ctl");
    return state && (int32_t)node_number(graph, state, "value") >= 0;
}

static bool rule_holds(Search *search, const Suspect *suspect, const Trail *trail, const Rule *rule) {
    enum { STEPS_EXAMINED = 100 };
    const Graph *graph = search->graph;
    for (size_t i = trail->count; i-- > trail->count - MIN(trail->count, STEPS_EXAMINED);) {
        Hop hop = trail->items[i];
        if (has_field(graph, hop, rule->fields) && !is_executor_that_was_shut_down(graph, hop.holder))
            return rule->condition != OF_ITS_KEY ||
                   lies_in(search, node_follow(graph, hop.holder, "referent"), suspect);
        bool is_of_jdk = search_traits(search, node_class(graph, hop.holder)) & CLASS_IS_OF_JDK;
        if (rule->condition == DIRECTLY && !is_of_jdk) return false;
    }
    return false;
}

static bool runs_its_code(Search *search, const Suspect *suspect, const Trail *trail) {
    if (!trail_thread(search, trail)) return false;
    const GraphRoot *root = &search->roots.items[trail->items[0].edge];
    if (root->frame) return root->frame->class && root->frame->class->loader == suspect->loader->node;
    for (size_t i = 1; i < trail->count; i++)
        if (!has_field(search->graph, trail->items[i], "java.lang.Thread@(.target|.holder|$FieldHolder.task)"))
            return false;
    return root->tag == HPROF_ROOT_THREAD;
}

const Advice *advice_for(Search *search, const Suspect *suspect, const Trail *trail) {
    if (runs_its_code(search, suspect, trail)) return &running_thread;
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        if (rule_holds(search, suspect, trail, rule)) return &rule->advice;
    return NULL;
}

static bool ends_with_thread(const Path *path) {
    if (!path->advice) return path->steps[0].kind != STEP_THREAD; // A frame.
    return words_have(" " CONTEXT_LOADER " " INHERITED_CONTEXT " ", path->advice->cause);
}

void advice_join_threads(Path *paths, size_t count) {
    for (const Path *running = paths; running < paths + count; running++) {
        if (!running->thread || !running->advice || strcmp(running->advice->cause, RUNNING_THREAD) != 0) continue;
        for (Path *path = paths; path < paths + count; path++)
            if (path->thread == running->thread && ends_with_thread(path)) path->advice = running->advice;
    }
}
