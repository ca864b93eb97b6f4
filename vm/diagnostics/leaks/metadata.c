// What takes the room when metadata has run out: which loaders, and which families of classes.
#include "classloading/cld_graph.h"
#include "support/parse.h"
#include "vm/diagnostics/leaks/live.h"
#include "vm/diagnostics/loader_sizes.h"

enum { TALLIES_LISTED = 8 };

typedef struct {
    Table by_name;
    Arena arena;
} Families;

static bool has_name(const void *family, const void *name) { return strcmp(((const Tally *)family)->name, name) == 0; }

// Generated classes differ in a number or an address.
static void add_to_family(Class *class, void *context) {
    Families *families = context;
    if (class->kind != CLASS_INSTANCE) return;
    SCOPED_TEXT(name);
    for (const char *at = class_java_name(class); *at;) {
        size_t digits = after_prefix(at, "0x") ? 2 + strspn(at + 2, "0123456789abcdef") : strspn(at, "0123456789");
        text_append(&name, digits ? "#" : at, 1);
        at += digits ?: 1;
    }
    uint32_t hash = hash_bytes(name.chars, name.length);
    Tally *family = table_find(&families->by_name, hash, has_name, name.chars);
    if (!family) {
        family =
            arena_copy(&families->arena, &(Tally){.name = arena_keep_text(&families->arena, &name)}, sizeof(Tally));
        table_add(&families->by_name, hash, family);
    }
    family->count++;
}

static Tally *largest_of(const Table *families) {
    Tally *largest = NULL;
    for (size_t i = 0; i < families->capacity; i++) {
        Tally *family = families->entries[i];
        if (family && family->count > (largest ? largest->count : 1)) largest = family;
    }
    return largest;
}

static void list(Report *report, Tallies *tallies, Tally tally) {
    tally.name = arena_copy(&report->arena, tally.name, strlen(tally.name) + 1);
    VECTOR_PUSH(tallies, tally);
}

void report_metadata(Report *report) {
    LoaderSizes sizes = loader_sizes_take();
    for (const LoaderSize *size = sizes.items; size < sizes.items + MIN(sizes.count, TALLIES_LISTED); size++)
        list(report, &report->largest_loaders, (Tally){size->cld->name->text, size->class_count, size->reserved_bytes});
    VECTOR_FREE(&sizes);
    Families families = {0};
    cld_graph_each_class(add_to_family, &families);
    for (Tally *family; report->largest_families.count < TALLIES_LISTED && (family = largest_of(&families.by_name));
         family->count = 0)
        list(report, &report->largest_families, *family);
    table_free(&families.by_name);
    arena_free(&families.arena);
}
