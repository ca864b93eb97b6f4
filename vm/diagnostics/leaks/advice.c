// The well-known causes of loader leaks, told by a step of the path that leads into the loader's objects.
#include "vm/diagnostics/leaks/report.h"

#include <fnmatch.h>

typedef struct {
    const char *fields[4]; // Globs over "pkg.Class.field".
    Advice advice;
} Rule;

// The first match wins, so a cache of the JDK comes before the kind of map that it is built of.
static const Rule rules[] = {
    {{"java.lang.ApplicationShutdownHooks.hooks"},
     {"shutdown-hook", "A shutdown hook holds it. Call Runtime.removeShutdownHook() when the loader is retired."}},
    {{"java.sql.DriverManager.registeredDrivers"},
     {"jdbc-driver", "DriverManager holds a driver of it. Call DriverManager.deregisterDriver(), from the loader's "
                     "own code, when it is retired."}},
    {{"java.beans.*", "com.sun.beans.*"},
     {"bean-introspector", "The bean introspector has cached a class of it. Call Introspector.flushCaches() when the "
                           "loader is retired."}},
    {{"java.util.logging.*"},
     {"logger", "java.util.logging holds it. Remove its handlers, filters and levels from the shared loggers when the "
                "loader is retired."}},
    {{"java.lang.Class.classValueMap"},
     {"class-value", "A ClassValue keeps a value of it on a class that outlives it. Call ClassValue.remove() for that "
                     "class, or store only values of the JDK's types."}},
    {{"java.lang.ThreadLocal$ThreadLocalMap$Entry.value"},
     {"thread-local", "A ThreadLocal's value holds it for as long as the thread lives. Call ThreadLocal.remove() on "
                      "that thread, in a finally block."}},
    {{"java.lang.Thread.contextClassLoader"},
     {"context-class-loader", "It is a thread's context class loader. Restore the old one in a finally block; a new "
                              "thread inherits its creator's, so set it on pool threads too."}},
    {{"java.lang.Thread.inheritedAccessControlContext"},
     {"access-control-context", "A thread that its code created has inherited its protection domain. Create such "
                                "threads from the host's code, inside AccessController.doPrivileged()."}},
    {{"java.lang.VirtualThread.cont"},
     {"virtual-thread", "A virtual thread that has not ended holds it. Interrupt the thread, or close its executor, "
                        "when the loader is retired."}},
    {{"java.lang.Throwable.backtrace"},
     {"exception-backtrace", "A stored exception names its classes in its backtrace. Keep the text or the "
                             "StackTraceElements, or make the exception with writableStackTrace false."}},
    {{"java.util.WeakHashMap$Entry.value"},
     {"weak-hash-map", "A WeakHashMap holds its values strongly, and this value reaches its own key. Wrap the value in "
                       "a WeakReference, or remove the entry."}},
};

static const Advice running_thread = {
    "running-thread", "A thread is still running its code. Stop the thread, or shut down its executor or timer, and "
                      "join it when the loader is retired."};

static bool rule_matches(const Rule *rule, const Step *step) {
    if (step->kind != STEP_FIELD && step->kind != STEP_STATIC_FIELD) return false;
    for (size_t i = 0; i < COUNT_OF(rule->fields) && rule->fields[i]; i++)
        if (fnmatch(rule->fields[i], step->via, 0) == 0) return true;
    return false;
}

const Advice *advice_for(const Step *steps, size_t step_count) {
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        for (size_t i = 0; i < step_count; i++)
            if (rule_matches(rule, &steps[i])) return &rule->advice;
    static const Rule runnable = {.fields = {"java.lang.Thread.target", "java.lang.Thread.holder"}};
    bool is_own_thread = steps[0].kind == STEP_THREAD && (step_count == 1 || rule_matches(&runnable, &steps[1]));
    return is_own_thread || steps[0].kind == STEP_METHOD ? &running_thread : NULL;
}
