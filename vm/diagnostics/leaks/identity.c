#include "support/parse.h"
#include "support/table.h"
#include "vm/diagnostics/leaks/verdicts.h"

#include <string.h>

enum { LONGEST_NAME = 300, PLACES_NAMED = 2 };

bool name_is_of_jdk(const char *class_name) {
    static const char *const PREFIXES[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (after_prefix(class_name, PREFIXES[i])) return true;
    return false;
}

static bool try_print(Text *text, const Graph *graph, const char *label, Node string) {
    SCOPED_TEXT(value);
    if (!node_print_string(&value, graph, string, LONGEST_NAME)) return false;
    text_printf(text, "%s%s%s", text->length ? ", " : "", label, text_chars(&value));
    return true;
}

// Of a URL only the path, as the rest may have a password. That of a jar: URL is a whole URL in turn.
static void print_place(Text *text, const Graph *graph, Node url) {
    SCOPED_TEXT(path);
    if (!node_print_string(&path, graph, node_follow(graph, url, "path"), LONGEST_NAME)) return;
    const char *inner = strstr(text_chars(&path), "://");
    text_printf(text, "%s%s", text->length ? ", " : "",
                inner ? strchrnul(inner + strlen("://"), '/') : text_chars(&path));
}

// Returns a hash of them all.
static uint32_t print_places(Text *text, const Graph *graph, Node list) {
    Edges urls = node_edges(graph, node_follow(graph, list, "elementData"));
    SCOPED_TEXT(all);
    for (uint32_t i = 0; i < urls.count; i++) {
        print_place(&all, graph, urls.targets[i]);
        if (i < PLACES_NAMED) print_place(text, graph, urls.targets[i]);
    }
    if (urls.count > PLACES_NAMED) text_printf(text, " and %u more", urls.count - PLACES_NAMED);
    return hash_bytes(text_chars(&all), all.length);
}

static void print_modules(Text *text, const Graph *graph, Node loader) {
    Edges buckets = node_edges(graph, node_follow(graph, loader, "nameToModule.table"));
    for (uint32_t i = 0; i < MIN(buckets.count, PLACES_NAMED); i++)
        try_print(text, graph, "module ", node_follow(graph, buckets.targets[i], "key"));
}

uint32_t loader_print_identity(Text *text, const Graph *graph, Node loader) {
    try_print(text, graph, "context ", node_follow(graph, loader, "resources.context.name"));
    if (try_print(text, graph, "bundle ", node_follow(graph, loader, "m_wiring.m_revision.m_symbolicName")))
        try_print(text, graph, "revision ", node_follow(graph, loader, "m_wiring.m_revision.m_id"));
    print_modules(text, graph, loader);
    print_places(text, graph,
                 node_follow(graph, loader, "localRepositories")); // All that a stopped Tomcat loader keeps.
    return print_places(text, graph, node_follow(graph, loader, "ucp.path"));
}
