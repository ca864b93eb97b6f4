// The natives of rapidan.LoaderView. They find dead CLDs too, and keep none alive.
#include "classloading/cld_graph.h"
#include "gc/observe/stepping.h"
#include "support/clock.h"
#include "support/parse.h"
#include "vm/jdk/api/answer.h"
#include "vm/jdk/builtins.h"
#include "vm/runtime/classes/slow_reader.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/objects/strings.h"

// A CLD's name is the loader's in quotes, then its hash unless it is one of the JDK's own loaders.
static bool is_called(const Cld *cld, const void *quoted) {
    const char *rest = after_prefix(cld->name->text, quoted);
    return cld->kind != CLD_WEAK_HIDDEN && rest && (!*rest || after_prefix(rest, " @"));
}

static Cld *cld_called(Ref name) {
    SCOPED_TEXT(quoted);
    text_printf(&quoted, "'");
    string_print(&quoted, name);
    text_printf(&quoted, "'");
    return cld_graph_find_dead_or_alive(is_called, quoted.chars);
}

// The CLD that a handle keeps alive, if its object is a loader or the mirror of a weak hidden class.
static const Cld *cld_held_by(Sighting object) {
    if (!object.address) return NULL;
    if (gc_shapes[object.class_id].kind == SHAPE_LOADER) return cld_of_loader(object.current);
    const Cld *cld = classes_by_id[object.class_id] == known.Class ? mirror_class(object.current)->cld : NULL;
    return cld && cld->kind == CLD_WEAK_HIDDEN ? cld : NULL;
}

typedef struct {
    Answer answer;
    const Cld *cld;
} LoaderAnswer;

static void add_handle(Slot *handle, void *context) {
    LoaderAnswer *loader = context;
    Sighting object = gc_inspect_slot(handle);
    const Cld *held = cld_held_by(object);
    bool is_dependency = held && held != loader->cld;
    answer_sighting(&loader->answer, object);
    answer_number(&loader->answer, is_dependency);
    if (is_dependency) answer_text(&loader->answer, held->name->text);
}

static Value describe(JavaThread *thread, Cld *cld) {
    if (!cld) return NO_VALUE;
    LoaderAnswer loader = {.cld = cld};
    answer_text(&loader.answer, cld->name->text);
    answer_number(&loader.answer, cld_is_dead(cld));
    handle_area_each(&cld->handles, add_handle, &loader);
    return answer_finish(thread, &loader.answer);
}

static Value look_at_loader(JavaThread *thread, Value *arguments) {
    return describe(thread, cld_of_loader(value_ref(arguments[0])));
}

static Value look_by_name(JavaThread *thread, Value *arguments) {
    return argument_is_present(thread, arguments[0]) ? describe(thread, cld_called(value_ref(arguments[0]))) : NO_VALUE;
}

static Value linger(JavaThread *thread, Value *arguments) {
    if (!argument_is_present(thread, arguments[0])) return NO_VALUE;
    if (gc_held_at() != HOLD_BEFORE_UNLOADING) {
        throw_new(thread, "IllegalStateException", "the collector must be held at BEFORE_UNLOADING");
        return NO_VALUE;
    }
    const Cld *cld = cld_called(value_ref(arguments[0]));
    if (!cld || !cld_is_dead(cld)) {
        throw_new(thread, "IllegalArgumentException", "no dead loader has that name");
        return NO_VALUE;
    }
    SCOPED_TEXT(name);
    slow_reader_linger(cld, arguments[1].as_int * NS_PER_MS, &name);
    return ref_value(string_from_text(thread, name.chars));
}

const BuiltinRow loader_api_builtins[] = {
    {"rapidan/LoaderView", "lookAtLoader", look_at_loader},
    {"rapidan/LoaderView", "lookByName", look_by_name},
    {"rapidan/LoaderView", "linger", linger},
    {0},
};
