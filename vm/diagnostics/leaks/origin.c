// Where and when each loader was made, and when it was closed. The place is kept as text, since a backtrace would keep
// alive the loaders that it names.
#include "classloading/cld.h"
#include "gc/handles.h"
#include "support/clock.h"
#include "support/parse.h"
#include "vm/diagnostics/leaks/leaks.h"
#include "vm/diagnostics/leaks/live.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/object.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/options/options.h"

// Every loader gets the one frame, for the Java API. More cost more, so they wait until a report is asked for.
enum { FRAMES_FOR_REPORTS = 12 };

static AtomicByte has_expected_loader;
static AtomicWord last_ns, newest_ns;

bool origins_have_expected_loader(void) { return byte_load(&has_expected_loader); }
int64_t origins_newest_ns(void) { return (int64_t)word_load(&newest_ns); }

void diagnostics_host_loader_seen(Ref loader) {
    if (!options.expect_unloaded || origins_have_expected_loader()) return;
    if (loader_class_is_of_jdk(class_java_name(object_class(loader)), object_class(loader)->cld == boot_cld)) return;
    SCOPED_TEXT(name);
    if (!ref_is_null(get_ref(loader, known.ClassLoader_name)))
        string_print(&name, get_ref(loader, known.ClassLoader_name));
    if (glob_names_loader(options.expect_unloaded, class_java_name(object_class(loader)), text_chars(&name)))
        byte_store(&has_expected_loader, true);
}

void diagnostics_host_class_path_closes(Ref class_path) {
    int64_t *closed_ns = &FIELD(int64_t, class_path, known.URLClassPath_vm_closed_ns);
    if (!*closed_ns) *closed_ns = clock_uptime_ns();
}

// No two loaders get the same, so that reports can tell them apart by it.
static int64_t raise_past(AtomicWord *time_ns, uintptr_t at_least_ns) {
    for (uintptr_t seen = word_load(time_ns);; seen = word_load(time_ns))
        if (word_try_cas_acq_rel(time_ns, seen, MAX(at_least_ns, seen + 1))) return (int64_t)MAX(at_least_ns, seen + 1);
}

void diagnostics_host_loader_made(JavaThread *thread, Handle loader) {
    int64_t made_ns = FIELD(int64_t, deref(loader), known.ClassLoader_vm_made_ns) =
        raise_past(&last_ns, clock_uptime_ns());
    if (object_class(deref(loader)) != known.DelegatingClassLoader) raise_past(&newest_ns, made_ns);
    diagnostics_host_loader_seen(deref(loader));
    bool will_report = options.leak_report || options.fail_on_loader_leak;
    // A program that is run from source would be garbage once main() has returned, with all that it has leaked.
    if (will_report && after_prefix(object_class(deref(loader))->name->text, "com/sun/tools/javac/launcher/"))
        strong_handle_new(deref(loader));
    unsigned frames_left = will_report ? FRAMES_FOR_REPORTS : 1;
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
