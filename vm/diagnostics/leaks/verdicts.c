#include "vm/diagnostics/leaks/verdicts.h"

#include "support/parse.h"
#include "support/table.h"
#include "support/unicode.h"
#include "vm/diagnostics/hprof/format.h"

#include <fnmatch.h>
#include <string.h>

enum { LONGEST_NAME = 2000 };

Loader *loader_at(const Loaders *loaders, Node node) {
    size_t low = 0;
    for (size_t high = loaders->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (loaders->items[middle].node == node) return &loaders->items[middle];
        if (loaders->items[middle].node < node)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

bool glob_names_loader(const char *glob, const char *class_name, const char *name) {
    SCOPED_TEXT(standard);
    text_append_readable(&standard, name);
    return glob &&
           (!fnmatch(glob, class_name, FNM_EXTMATCH) || (*name && !fnmatch(glob, standard.chars, FNM_EXTMATCH)));
}

static bool settle(Loader *loader, Verdict verdict, const char *because, const char *evidence) {
    loader->verdict = verdict;
    loader->because = because;
    loader->evidence = evidence;
    return true;
}

static bool is_named_by(const Loaders *loaders, const Loader *loader, const char *glob) {
    return glob_names_loader(glob, node_class(loaders->graph, loader->node)->name, loader->name);
}

// Of the loaders that the JDK has, these are the ones that it makes for programs.
bool loader_class_is_of_jdk(const char *name, bool is_boot_class) {
    if (words_have(" java.net.URLClassLoader java.net.FactoryURLClassLoader jdk.internal.loader.Loader "
                   "javax.management.loading.MLet javax.management.loading.PrivateMLet ",
                   name))
        return false;
    return name_is_of_jdk(name) &&
           (!after_prefix(name, "com.sun.") || is_boot_class || after_prefix(name, "com.sun.tools."));
}

static bool defines(const Loader *loader, const char *class_name) {
    for (size_t i = 0; i < loader->classes.count; i++)
        if (strcmp(loader->classes.items[i]->name, class_name) == 0) return true;
    return false;
}

static bool try_ask_container(const Graph *graph, Loader *loader) {
    static const char STOPPED[] = "stopped by its container";
    if (node_is_a(graph, loader->node, "org.apache.catalina.loader.WebappClassLoaderBase")) {
        SCOPED_TEXT(state);
        node_print_string(&state, graph, node_follow(graph, loader->node, "state.name"), LONGEST_NAME);
        return words_have(" STOPPED DESTROYING DESTROYED FAILED ", text_chars(&state))
                   ? settle(loader, RETIRED, STOPPED, "Tomcat has stopped its web application.")
                   : settle(loader, IN_USE, "running in its container", "Tomcat has not stopped its web application.");
    }
    Node wiring = node_follow(graph, loader->node, "m_wiring");
    if (node_is_a(graph, wiring, "org.apache.felix.framework.BundleWiringImpl"))
        return node_number(graph, wiring, "m_isDisposed")
                   ? settle(loader, RETIRED, STOPPED, "Felix has disposed of its bundle's wiring.")
                   : settle(loader, IN_USE, "running in its container", "Felix still has its bundle wired.");
    return (defines(loader, "org.apache.catalina.core.StandardServer") ||
            defines(loader, "org.apache.felix.framework.Felix")) &&
           settle(loader, IN_USE, "the container's own", "It defines the container.");
}

static bool try_judge_alone(Loaders *loaders, Loader *loader, const Question *question) {
    const Graph *graph = loaders->graph;
    const GraphClass *class = node_class(graph, loader->node);
    if (loader->is_permanent || loader_class_is_of_jdk(class->name, !class->loader))
        return settle(loader, OF_THE_JDK, "", "");
    bool is_expected = is_named_by(loaders, loader, question->expect_unloaded);
    loaders->has_match |= is_expected;
    Node class_path =
        node_is_a(graph, loader->node, "java.net.URLClassLoader") ? node_follow(graph, loader->node, "ucp") : 0;
    loader->closed_ns = node_number(graph, class_path, "<vm_closed_ns>");
    if (node_number(graph, class_path, "closed"))
        return settle(loader, RETIRED, "closed", "Its close() has been called.");
    if (is_expected) return settle(loader, RETIRED, "expected to unload", "-XX:ExpectUnloaded names it.");
    if (try_ask_container(graph, loader)) return true;
    return is_named_by(loaders, loader, question->expect_alive) &&
           settle(loader, IN_USE, "expected to live", "-XX:ExpectAlive names it.");
}

typedef struct {
    const GraphClass *class;
    Loader *loader;
} Definition;

typedef struct {
    const Graph *graph;
    Definition sought;
} Twin;

static bool is_twin(const void *entry, const void *key) {
    const Twin *twin = key;
    const Definition *a = entry, *b = &twin->sought;
    return !strcmp(a->class->name, b->class->name) && !strcmp(a->loader->identity, b->loader->identity) &&
           a->loader->class_path_hash == b->loader->class_path_hash &&
           !strcmp(node_class(twin->graph, a->loader->node)->name, node_class(twin->graph, b->loader->node)->name);
}

// Loaders of one kind, with the same places and a class of the same name, are deployments of one thing.
static void find_superseded(Loaders *loaders) {
    Table newest = {0};
    for (Loader *loader = loaders->items; loader < loaders->items + loaders->count; loader++) {
        if (loader->verdict == OF_THE_JDK || loader->verdict == RETIRED) continue; // It takes nothing's place.
        for (size_t i = 0; i < loader->classes.count; i++) {
            Twin twin = {loaders->graph, {loader->classes.items[i], loader}};
            const char *name = twin.sought.class->name;
            uint32_t hash = hash_bytes(name, strlen(name)) + hash_bytes(loader->identity, strlen(loader->identity)) +
                            loader->class_path_hash;
            Definition *other = table_find(&newest, hash, is_twin, &twin);
            if (!other) table_add(&newest, hash, arena_copy(&loaders->graph->arena, &twin.sought, sizeof(Definition)));
            if (!other || other->loader == loader) continue;
            bool is_newer = twin.sought.class->serial < other->class->serial;
            Loader *older = is_newer ? other->loader : loader;
            if (is_newer) *other = twin.sought;
            if (older->verdict == UNSETTLED)
                settle(older, RETIRED, "superseded",
                       "A newer loader of its kind defines the same classes from the same places.");
        }
    }
    table_free(&newest);
}

static Loader *parent_of(const Loaders *loaders, const Loader *loader) {
    return loader_at(loaders, node_follow(loaders->graph, loader->node, "parent"));
}

// A parent's being in use says nothing of its children, since a host is the parent of its plug-ins. But what Tomcat
// makes for a JSP lives as long as the application.
static void judge_by_parent(const Loaders *loaders, Loader *loader) {
    const Loader *parent = parent_of(loaders, loader);
    bool is_of_jsp = node_is_a(loaders->graph, loader->node, "org.apache.jasper.servlet.JasperLoader");
    if (loader->verdict != UNSETTLED || !parent) return;
    if (parent->verdict == RETIRED) settle(loader, RETIRED, "its parent is retired", "Its parent should be gone.");
    if (parent->verdict == IN_USE && is_of_jsp) settle(loader, IN_USE, parent->because, parent->evidence);
}

static void judge_by_family(Loaders *loaders) {
    bool *is_listed = NEW_ARRAY(bool, loaders->count + 1);
    VECTOR(Loader *) line = {0}; // Parents are judged before their children.
    for (size_t i = 0; i < loaders->count; i++) {
        for (Loader *loader = &loaders->items[i]; loader && !is_listed[loader - loaders->items];
             loader = parent_of(loaders, loader))
            is_listed[VECTOR_PUSH(&line, loader) - loaders->items] = true;
        while (line.count) judge_by_parent(loaders, VECTOR_POP(&line));
    }
    VECTOR_FREE(&line);
    free(is_listed);
    for (Loader *loader = loaders->items; loader < loaders->items + loaders->count; loader++)
        for (Loader *parent = loader->verdict == IN_USE ? parent_of(loaders, loader) : NULL;
             parent && parent->verdict == UNSETTLED; parent = parent_of(loaders, parent))
            settle(parent, IN_USE, "a parent", "It is the parent of a loader that is in use.");
}

static void find_permanent(Loaders *loaders) {
    const Graph *graph = loaders->graph;
    for (const GraphClass *class = graph->classes.items; class < graph->classes.items + graph->classes.count;
         class ++) {
        if (class->loader || strcmp(class->name, "java.lang.ClassLoader") != 0) continue;
        for (Loader *loader = loader_at(loaders, node_follow(graph, class->node, "scl"));
             loader && !loader->is_permanent; loader = parent_of(loaders, loader))
            loader->is_permanent = true;
    }
    // With -Xnoclassgc, the handles of every loader are roots.
    for (const GraphRoot *root = graph->roots.items;
         graph->is_from_rapidan && root < graph->roots.items + graph->roots.count; root++) {
        Edges handles = root->tag == HPROF_ROOT_OTHER ? node_edges(graph, root->node) : (Edges){0};
        for (uint32_t i = 0; i < handles.count; i++) {
            Loader *loader = loader_at(loaders, handles.targets[i]);
            if (loader && node_follow(graph, loader->node, HPROF_LOADER_DATA) == root->node)
                loader->is_permanent = true;
        }
    }
}

static Loader describe(Graph *graph, Node node) {
    SCOPED_TEXT(name);
    SCOPED_TEXT(identity);
    node_print_string(&name, graph, node_follow(graph, node, "name"), LONGEST_NAME);
    uint32_t class_path_hash = loader_print_identity(&identity, graph, node);
    return (Loader){node,
                    UNSETTLED,
                    "could unload",
                    "None either way. Name it in -XX:ExpectUnloaded or in -XX:ExpectAlive.",
                    arena_keep_text(&graph->arena, &name),
                    arena_keep_text(&graph->arena, &identity),
                    .class_path_hash = class_path_hash,
                    .made_ns = node_number(graph, node, "<vm_made_ns>")};
}

// A question about some loaders is all the evidence that they need, and the rest do not count.
static void narrow(Loaders *loaders, const Question *question) {
    Node only = graph_node_of(loaders->graph, question->only_id);
    for (Loader *loader = loaders->items; loader < loaders->items + loaders->count; loader++) {
        bool is_asked = question->only_id ? loader->node == only
                                          : loader->verdict >= UNSETTLED && loader->made_ns > question->made_since_ns;
        settle(loader, is_asked ? RETIRED : IN_USE, "asked about", "");
    }
}

Loaders loaders_judge(Graph *graph, const Question *question) {
    Loaders loaders = {graph, NEW_ARRAY(Loader, graph->loaders.count + 1), graph->loaders.count, false};
    for (size_t i = 0; i < loaders.count; i++) loaders.items[i] = describe(graph, graph->loaders.items[i]);
    for (const GraphClass *class = graph->classes.items; class < graph->classes.items + graph->classes.count;
         class ++) {
        Loader *loader = loader_at(&loaders, class->loader);
        if (loader && !class->is_hidden && !class->is_array) VECTOR_PUSH(&loader->classes, class);
    }
    find_permanent(&loaders);
    for (size_t i = 0; i < loaders.count; i++) try_judge_alone(&loaders, &loaders.items[i], question);
    find_superseded(&loaders);
    judge_by_family(&loaders);
    if (question->only_id || question->made_since_ns) narrow(&loaders, question);
    return loaders;
}

void loaders_free(Loaders *loaders) {
    for (size_t i = 0; i < loaders->count; i++) VECTOR_FREE(&loaders->items[i].classes);
    free(loaders->items);
}
