// Which objects stand for a suspect: its own, and the wrappers around them.
#include "support/parse.h"
#include "vm/diagnostics/leaks/search.h"

#include <fnmatch.h>
#include <string.h>

enum { HANDLE_REFERENCES = 4 };

static bool matches(const char *pattern, const char *name) { return fnmatch(pattern, name, FNM_EXTMATCH) == 0; }

static bool is_immutable(const GraphClass *class) {
    static const char WRAPPERS[] =
        " java.lang.Class java.lang.Class[] java.lang.Module java.lang.Package java.lang.reflect.Method "
        "java.lang.reflect.Field"
        " java.lang.reflect.Constructor java.lang.reflect.Method[] java.lang.invoke.MethodType "
        "java.lang.invoke.MemberName"
        " java.lang.invoke.ResolvedMethodName java.security.ProtectionDomain java.security.ProtectionDomain[]"
        " java.security.AccessControlContext java.sql.DriverInfo com.sun.jmx.mbeanserver.NamedObject"
        " com.sun.jmx.mbeanserver.StandardMBeanSupport com.sun.jmx.mbeanserver.MXBeanSupport ";
    bool is_record = class->super && strcmp(class->super->name, "java.lang.Record") == 0;
    return is_record || (class->is_hidden && strstr(class->name, "$$Lambda")) || words_have(WRAPPERS, class->name);
}

uint8_t traits_of_class(const GraphClass *class) {
    uint8_t traits = is_immutable(class) ? CLASS_WRAPS : 0;
    if (class->is_array) traits |= CLASS_IS_COLLECTION;
    if (!name_is_of_jdk(class->name))
        return traits | (!class->is_array && class->edge_count <= HANDLE_REFERENCES ? CLASS_MAY_BE_HANDLE : 0);
    const char *in_util = after_prefix(class->name, "java.util.concurrent.") ?: after_prefix(class->name, "java.util.");
    if ((in_util && !strchr(in_util, '.') && !strstr(in_util, "TaskQueue") && !strstr(in_util, "WorkQueue") &&
         matches("*@(Map|List|Set|Queue|Deque|Vector|Hashtable|Properties|Collections)*", in_util)) ||
        after_prefix(class->name, "java.lang.ThreadLocal$ThreadLocalMap"))
        traits |= CLASS_IS_COLLECTION;
    if (matches("@(com.sun.jmx|java.beans|com.sun.beans|sun.security.jca).*", class->name))
        traits |= CLASS_IS_MACHINERY;
    return traits | CLASS_IS_OF_JDK;
}

static uint32_t own_suspect_number(const Search *search, Node node) {
    const GraphClass *class = node_class(search->graph, node);
    if (!class) return 0;
    const Loader *itself = class->is_loader ? loader_at(search->loaders, node) : NULL;
    return itself && itself->suspect_number ? itself->suspect_number
                                            : search->class_suspects[class - search->graph->classes.items];
}

static bool may_wrap(const Search *search, Node node) {
    uint8_t traits = search_traits(search, node_class(search->graph, node));
    bool is_shared_handle = traits & CLASS_MAY_BE_HANDLE && search->graph->holder_counts[node] > 1;
    return (traits & CLASS_WRAPS || is_shared_handle) && node_kind(search->graph, node) != NODE_CLASS &&
           !(search->states[node] & (NODE_EXAMINED | NODE_IGNORED));
}

// Depth first, and without recursion: records make long lists. An object in a circle may be passed over, and then the
// cut just lies further in.
static void examine(Search *search, Node first) {
    typedef struct {
        Node node;
        uint32_t next_edge;
    } Visit;
    VECTOR(Visit) outer = {0};
    search->states[first] |= NODE_EXAMINED;
    for (Visit visit = {first, 0};;) {
        Edges edges = node_edges(search->graph, visit.node);
        if (visit.next_edge == edges.count || search->wrapper_suspects[visit.node]) {
            if (!outer.count) break;
            visit = VECTOR_POP(&outer);
            continue;
        }
        Node target = edges.targets[visit.next_edge];
        uint32_t number = own_suspect_number(search, target);
        if (!(search_traits(search, node_class(search->graph, visit.node)) & CLASS_WRAPS)) {
            if (number && search->suspects.items[number - 1].loader->node != target) number = 0;
        } else if (!number && target && may_wrap(search, target)) {
            VECTOR_PUSH(&outer, visit); // It comes back to this same edge.
            search->states[target] |= NODE_EXAMINED;
            visit = (Visit){target, 0};
            continue;
        } else if (!number) {
            number = search->wrapper_suspects[target];
        }
        if (number) search->wrapper_suspects[visit.node] = number, search->wrapped[visit.node] = target;
        visit.next_edge++;
    }
    VECTOR_FREE(&outer);
}

Suspect *search_owner_of(Search *search, Node node) {
    uint32_t number = own_suspect_number(search, node);
    if (!number && may_wrap(search, node)) examine(search, node);
    if (!number && search->states[node] & NODE_EXAMINED) number = search->wrapper_suspects[node];
    return number ? &search->suspects.items[number - 1] : NULL;
}
