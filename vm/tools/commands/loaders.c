// The commands about class loaders. A weak hidden class counts for its loader.
#include "classloading/cld_graph.h"
#include "support/unicode.h"
#include "vm/diagnostics/loader_sizes.h"
#include "vm/runtime/safepoint.h"
#include "vm/tools/commands/commands.h"

static const char *type_of(const Cld *cld) {
    return cld->loader ? class_java_name(object_class(cld_loader(cld))) : "<boot class loader>";
}

static void print_statistics(void *answer) {
    LoaderSizes sizes = loader_sizes_take();
    LoaderSize total = {0};
    text_printf(answer,
                "ClassLoader         Parent              CLD*               Classes   ChunkSz   BlockSz  Type\n");
    for (const LoaderSize *each = sizes.items; each < sizes.items + sizes.count; each++) {
        const Cld *parent = cld_parent(each->cld);
        text_printf(answer, "0x%016lx  0x%016lx  0x%016lx  %6zu  %8zu  %8zu  ", ref_address(cld_loader(each->cld)),
                    parent ? ref_address(cld_loader(parent)) : 0, (uintptr_t)each->cld, each->class_count,
                    each->reserved_bytes, each->used_bytes);
        text_append_one_line(answer, type_of(each->cld));
        text_printf(answer, "\n");
        total.class_count += each->class_count;
        total.reserved_bytes += each->reserved_bytes;
        total.used_bytes += each->used_bytes;
    }
    text_printf(answer, "Total = %-6zu %44s %6zu  %8zu  %8zu\n", sizes.count, "", total.class_count,
                total.reserved_bytes, total.used_bytes);
    text_printf(answer, "ChunkSz: the bytes of its arenas\nBlockSz: those in use\n");
    VECTOR_FREE(&sizes);
}

bool run_loader_statistics(JavaThread *thread, const char *const *values, Text *answer) {
    safepoint_run("ClassLoaderStats", print_statistics, answer);
    return true;
}

bool run_metaspace(JavaThread *thread, const char *const *values, Text *answer) {
    ClassStatistics now = class_statistics();
    text_printf(answer, "Total Usage - %lu loaders, %lu classes:\n", now.loaders_created - now.loaders_unloaded,
                now.classes_loaded - now.classes_unloaded);
    text_printf(answer, "  %zu KB committed, %zu KB used; at the peak %zu KB committed; %lu KB freed so far\n",
                now.metadata_reserved_bytes / KB, now.metadata_used_bytes / KB, now.metadata_peak_bytes / KB,
                now.metadata_freed_bytes / KB);
    if (now.metadata_max_bytes == SIZE_MAX)
        text_printf(answer, "MaxMetaspaceSize: unlimited\n");
    else
        text_printf(answer, "MaxMetaspaceSize: %zu KB\n", now.metadata_max_bytes / KB);
    return !values[1] || run_loader_statistics(thread, values, answer);
}

typedef struct {
    Text *answer;
    bool shows_classes;
    int indent;
} Tree;

static void print_class(Class *class, void *context) {
    Tree *tree = context;
    if (class->kind != CLASS_INSTANCE) return;
    text_printf(tree->answer, "%*s    ", tree->indent, "");
    text_append_one_line(tree->answer, class_java_name(class));
    text_printf(tree->answer, "\n");
}

static uint32_t parent_number(const LoaderSize *loader) {
    const Cld *parent = cld_parent(loader->cld);
    return loader->cld == boot_cld ? 0 : (parent ?: boot_cld)->number;
}

static int compare_parents(const void *one, const void *other) {
    const LoaderSize *a = one, *b = other;
    int64_t difference = (int64_t)parent_number(a) - parent_number(b) ?: (int64_t)b->cld->number - a->cld->number;
    return difference < 0 ? -1 : difference > 0;
}

static size_t first_child(const LoaderSizes *sorted, uint32_t number) {
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = (low + high) / 2;
        parent_number(&sorted->items[middle]) < number ? low = middle + 1 : (high = middle);
    }
    return low;
}

static void print_tree(void *context) {
    enum { INDENT = 6, MAX_INDENT = 20 * INDENT };
    Tree *tree = context;
    LoaderSizes loaders = loader_sizes_take();
    qsort(loaders.items, loaders.count, sizeof(LoaderSize), compare_parents);
    typedef struct {
        Cld *cld;
        int indent;
    } Branch;
    VECTOR(Branch) unprinted = {0};
    VECTOR_PUSH(&unprinted, (Branch){boot_cld, 0});
    while (unprinted.count) {
        Branch branch = VECTOR_POP(&unprinted);
        SCOPED_TEXT(line);
        text_printf(&line, "%*s+-- %s, %s", tree->indent = branch.indent, "", branch.cld->name->text,
                    type_of(branch.cld));
        text_append_one_line(tree->answer, line.chars);
        text_printf(tree->answer, "\n");
        if (tree->shows_classes) cld_each_class(branch.cld, print_class, tree);
        for (size_t i = first_child(&loaders, branch.cld->number);
             i < loaders.count && parent_number(&loaders.items[i]) == branch.cld->number; i++)
            VECTOR_PUSH(&unprinted, (Branch){loaders.items[i].cld, MIN(branch.indent + INDENT, MAX_INDENT)});
    }
    VECTOR_FREE(&unprinted);
    VECTOR_FREE(&loaders);
}

bool run_class_loaders(JavaThread *thread, const char *const *values, Text *answer) {
    safepoint_run("ClassLoaderHierarchy", print_tree, &(Tree){.answer = answer, .shows_classes = values[0]});
    return true;
}
