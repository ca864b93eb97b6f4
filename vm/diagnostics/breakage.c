#include "vm/diagnostics/breakage.h"

#include "classloading/cld.h"
#include "classloading/modules.h"
#include "logging/config.h"
#include "logging/recorder.h"
#include "support/console.h"
#include "vm/diagnostics/heap_fault.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/library/boot.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/tools_host.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name, *lesson, *why;
} Purpose;

static const Purpose PURPOSES[SAFEGUARD_COUNT] = {
    [SAFEGUARD_MARKING_BARRIER] =
        {"marking-barrier", "2-marking.md",
         "The marking barrier is off. Marking visits each slot once, and the program has meanwhile put a\n"
         "reference where marking will not look again: from a slot that it then overwrote, or from a weak one.\n"
         "The barrier would have logged the object. Unmarked, it would be freed while it is still in use.\n"},
    [SAFEGUARD_LOAD_BARRIER] =
        {"load-barrier", "3-evacuation.md",
         "The load barrier is off. A load has handed the program the old copy of an object that was being\n"
         "moved. The barrier would have handed it the new copy, and healed the slot. What is written to the old\n"
         "copy is lost, and its region is about to be freed.\n"},
    [SAFEGUARD_ENTRY_BARRIER] =
        {"entry-barrier", "7-code-roots.md",
         "The entry barrier is off. Final Mark armed the compiled code, but a thread was let in and the code\n"
         "disarmed without being healed. The barrier would have updated its embedded oops first. What the code\n"
         "writes to an old copy is lost, and that region is about to be freed.\n"},
    [SAFEGUARD_DEPENDENCIES] =
        {"dependencies", "6-dependencies.md",
         "Dependencies are off. One loader has linked to a class of another by a plain pointer, which marking\n"
         "does not follow. A dependency, a handle to that other loader, would have kept it alive. Without one\n"
         "the class would be freed while code that names it can still run.\n"},
    [SAFEGUARD_REMEMBERED_SET] =
        {"remembered-set", "9-generations.md",
         "The remembered set is off. The program has stored a young object in an old one, and a young cycle does\n"
         "not trace old objects. The store barrier would have remembered the slot, as one of that cycle's roots.\n"
         "Unmarked, the young object would be freed while the old one still refers to it.\n"},
    [SAFEGUARD_RENDEZVOUS] =
        {"rendezvous", "8-unloading.md",
         "The rendezvous is off. Unlinking stops new readers from finding what is dead, but not a thread that\n"
         "had found it already. The rendezvous would have waited for every thread to reach a poll, where none\n"
         "holds such a pointer. Without it Purge would free the memory under the reader.\n"},
};

static bool is_exposed(ClassId id) {
    const Class *class = id < MAX_CLASS_IDS ? classes_by_id[id] : NULL;
    return class && class->cld->loader_cld != boot_cld && !symbol_is(class->package->name, "rapidan");
}

static void explain_heap_fault(const HeapFault *fault) {
    SCOPED_TEXT(findings);
    heap_fault_print(&findings, fault);
    verification_failed(fault->when, fault->invariant, findings.chars);
}

bool diagnostics_host_break_safeguard(Text *why_not) {
    if (!options.broken_safeguard) return true;
    for (Safeguard safeguard = SAFEGUARD_NONE + 1; safeguard < SAFEGUARD_COUNT; safeguard++) {
        if (strcmp(PURPOSES[safeguard].name, options.broken_safeguard) != 0) continue;
        gc_breakage = (Breakage){safeguard, is_exposed, explain_heap_fault};
        return true;
    }
    text_printf(why_not, "-XX:Break knows no safeguard called '%s'. Choose one of:", options.broken_safeguard);
    for (Safeguard safeguard = SAFEGUARD_NONE + 1; safeguard < SAFEGUARD_COUNT; safeguard++)
        text_printf(why_not, " %s", PURPOSES[safeguard].name);
    return false;
}

void verification_failed(const char *when, const char *invariant, const char *findings) {
    CHECK(gc_breakage.switched_off, "verification failed %s: %s\n%s", when, invariant, findings);
    const Purpose *purpose = &PURPOSES[gc_breakage.switched_off];
    world_stop();
    log_flush();
    console_error("\nThe verifier stops this run of -XX:Break=%s %s:\n%s.\n\n%s\n%sSee docs/lessons/%s.\n",
                  purpose->name, when, invariant, findings, purpose->why, purpose->lesson);
    recorder_finish("verifier");
    vm_exit(BREAKAGE_EXIT_CODE);
}

// The verifier runs between phases, and a program that was not written for a lesson may trip sooner.
void breakage_explain_crash(void) {
    if (!gc_breakage.switched_off) return;
    const Purpose *purpose = &PURPOSES[gc_breakage.switched_off];
    dprintf(STDERR_FILENO,
            "\nThis run of -XX:Break=%s has tripped before the verifier could look. The likely cause:\n\n"
            "%sSee docs/lessons/%s.\n",
            purpose->name, purpose->why, purpose->lesson);
    tools_host_remove_files();
    _exit(BREAKAGE_EXIT_CODE);
}
