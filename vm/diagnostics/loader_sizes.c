#include "vm/diagnostics/loader_sizes.h"

#include "classloading/cld_graph.h"

static void count_class(Class *class, void *size) {
    ((LoaderSize *)size)->class_count += class->kind == CLASS_INSTANCE;
}

static void add_cld(Cld *cld, void *sizes) {
    LoaderSize size = {cld->loader_cld, 0, cld->metadata.arena.reserved_bytes, cld->metadata.used_bytes};
    cld_each_class(cld, count_class, &size);
    VECTOR_PUSH((LoaderSizes *)sizes, size);
}

static int compare_loaders(const void *one, const void *other) {
    uint32_t a = ((const LoaderSize *)one)->cld->number, b = ((const LoaderSize *)other)->cld->number;
    return (a > b) - (a < b);
}

static int compare_sizes(const void *one, const void *other) {
    size_t a = ((const LoaderSize *)one)->reserved_bytes, b = ((const LoaderSize *)other)->reserved_bytes;
    return a == b ? compare_loaders(one, other) : (a < b) - (a > b);
}

LoaderSizes loader_sizes_take(void) {
    LoaderSizes sizes = {0};
    cld_graph_each(add_cld, &sizes);
    qsort(sizes.items, sizes.count, sizeof(LoaderSize), compare_loaders);
    LoaderSize *sum = sizes.items;
    for (const LoaderSize *each = sum + 1; each < sizes.items + sizes.count; each++) {
        if (each->cld != sum->cld) {
            *++sum = *each;
            continue;
        }
        sum->class_count += each->class_count;
        sum->reserved_bytes += each->reserved_bytes;
        sum->used_bytes += each->used_bytes;
    }
    sizes.count = (size_t)(sum + 1 - sizes.items);
    qsort(sizes.items, sizes.count, sizeof(LoaderSize), compare_sizes);
    return sizes;
}
