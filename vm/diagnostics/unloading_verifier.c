// The checks of -XX:+VerifyGC that are about classes, not objects.
#include "classloading/cld_graph.h"
#include "classloading/dictionary.h"
#include "vm/diagnostics/breakage.h"
#include "vm/runtime/classes/slow_reader.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/options/options.h"

static void describe_dead_entries(Cld *cld, void *findings) {
    LOCKED_SCOPE(&dictionary_lock);
    for (size_t i = 0; i < cld->dictionary.capacity; i++) {
        const Class *class = cld->dictionary.entries[i];
        if (class && cld_is_dead(class->cld))
            text_printf(findings,
                        "  class:    %s, of the dead loader %s\n"
                        "  found in: the dictionary of the live loader %s\n",
                        class_java_name(class), class->cld->name->text, cld->name->text);
    }
}

void diagnostics_host_before_unlinking(void) {
    if (!options.verify_gc) return;
    SCOPED_TEXT(findings);
    cld_graph_each(describe_dead_entries, &findings);
    if (findings.length)
        verification_failed("before unlinking", "a class that a live loader has linked to must be alive",
                            findings.chars);
}

void diagnostics_host_before_purging(void) {
    const Cld *cld = options.verify_gc ? slow_reader_place() : NULL;
    if (!cld) return;
    SCOPED_TEXT(findings);
    text_printf(&findings,
                "  data:     the CLD of the dead loader %s, which is unlinked\n"
                "  found in: a thread that is walking the CLD graph, and has not polled since\n",
                cld->name->text);
    slow_reader_hurry();
    verification_failed("before purging", "no thread may still be reading what is about to be freed", findings.chars);
}
