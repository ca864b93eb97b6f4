// Where each loader was created. It is kept as text, since a backtrace would keep alive the loaders that it names.
#include "vm/diagnostics/leaks/leaks.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"

// Every loader gets the one frame, for the Java API. More cost more, so they wait until a report is asked for.
enum { FRAMES_FOR_REPORTS = 12 };

void diagnostics_host_loader_made(JavaThread *thread, Handle loader) {
    unsigned frames_left = options.leak_report || options.fail_on_loader_leak ? FRAMES_FOR_REPORTS : 1;
    SCOPED_TEXT(trace);
    StackWalk walk = stack_walk_start(thread);
    for (JavaFrame frame; frames_left > 0 && stack_walk_next(&walk, &frame);) {
        if (frame.method->traits & TRAIT_HIDDEN) continue;
        java_frame_print(&trace, frame);
        text_append(&trace, "\n", 1);
        frames_left--;
    }
    Ref origin = string_from_utf8(thread, text_chars(&trace), trace.length);
    if (ref_is_null(origin)) return;
    origin = string_intern(thread, origin);
    set_ref(deref(loader), known.ClassLoader_vm_origin, origin);
}
