#include "classloading/cld.h"

#include "classloading/cld_graph.h"
#include "classloading/host.h"
#include "classloading/link/definition.h"
#include "classloading/modules.h"
#include "classloading/probes.h"
#include "gc/handles.h"
#include "logging/log.h"
#include "support/memory.h"
#include "support/probe.h"

#include <inttypes.h>
#include <stdlib.h>

Cld *boot_cld;
static bool unloads_classes;

void cld_print(Text *text, const Cld *cld) {
    text_printf(text, "loader data: 0x%016" PRIxPTR, (uintptr_t)cld);
    if (!cld->loader || cld_is_dead(cld)) {
        text_printf(text, " of %s", cld->name->text);
    } else {
        Ref loader = cld_loader(cld);
        text_printf(text, " for instance a '%s'{0x%016" PRIxPTR "}", object_class(loader)->name->text,
                    ref_address(loader));
    }
    if (cld->kind == CLD_WEAK_HIDDEN) text_printf(text, " has a class holder");
}

// The new CLD is a root, and is not yet in the graph. It counts as metadata itself, so that those in which every
// definition fails bring on a cycle too.
static Cld *cld_new(CldKind kind, Symbol *name, Ref loader) {
    Metadata metadata = {0};
    Cld *cld = metadata_allocate(&metadata, sizeof(Cld));
    cld->metadata = metadata;
    metadata_request_cycle_if_due();
    cld->kind = kind;
    cld->name = name;
    cld->loader_cld = cld;
    cld->is_permanent = !unloads_classes;
    lock_init(&cld->lock, RANK_CLD);
    handle_area_open(&cld->handles);
    if (!ref_is_null(loader)) cld->loader = handle_area_add(&cld->handles, loader);
    if (kind != CLD_WEAK_HIDDEN) modules_add_loader(cld);
    return cld;
}

bool classloading_initialize(size_t max_metadata_bytes, bool unloads) {
    classes_by_id = memory_try_reserve_low(MAX_CLASS_IDS * sizeof(Class *));
    if (!classes_by_id) return false;
    unloads_classes = unloads;
    metadata_set_limit(max_metadata_bytes);
    boot_cld = cld_new(CLD_BOOT, symbol_of("'bootstrap'"), NULL_REF);
    boot_cld->is_permanent = true;
    LOCKED_SCOPE(&cld_graph_lock);
    cld_graph_add_locked(boot_cld);
    return true;
}

static AtomicPointer *area_field(Ref loader) { return ref_data(loader, AREA_OFFSET); }

Cld *cld_of_loader(Ref loader) {
    if (ref_is_null(loader)) return boot_cld;
    HandleArea *area = pointer_load_acquire(area_field(loader)); // Pairs with the release below.
    return area ? CONTAINER_OF(area, Cld, handles) : NULL;
}

Cld *cld_parent(const Cld *cld) {
    if (!cld->loader || cld_is_dead(cld)) return NULL;
    if (byte_load(&cld->loader_cld->keeps_parent)) return cld->parent;
    return cld_of_loader(classloading_host_parent_of(cld_loader(cld))) == cld->parent ? cld->parent : NULL;
}

void cld_keep_parent(Cld *cld) {
    cld = cld->loader_cld;
    if (byte_load(&cld->keeps_parent)) return;
    Ref parent = cld_loader(cld->parent);
    LOCKED_SCOPE(&cld->lock);
    if (!byte_load(&cld->keeps_parent) && !cld->parent->is_permanent) handle_area_add(&cld->handles, parent);
    byte_store(&cld->keeps_parent, true);
}

Cld *cld_create_for_loader(const LoaderFacts *facts) {
    LOCKED_SCOPE(&cld_graph_lock);
    Cld *cld = cld_of_loader(facts->loader);
    if (cld) return cld;
    cld = cld_new(CLD_LOADER, symbol_of(facts->name), facts->loader);
    cld->parent = facts->parent;
    cld->is_permanent |= facts->is_permanent;
    cld_graph_add_locked(cld);
    pointer_store_release(area_field(facts->loader), &cld->handles);
    if (!cld->is_permanent) handle_area_unroot(&cld->handles);
    return cld;
}

Cld *cld_begin_hidden_definition(Cld *loader_cld) {
    loader_cld = loader_cld->loader_cld;
    Cld *cld = cld_new(CLD_WEAK_HIDDEN, symbol_retain(loader_cld->name), cld_loader(loader_cld));
    cld->loader_cld = loader_cld;
    cld->parent = loader_cld->parent;
    LOCKED_SCOPE(&cld_graph_lock);
    cld_graph_add_locked(cld);
    return cld;
}

void cld_end_hidden_definition(Cld *cld) {
    if (!cld->is_permanent) handle_area_unroot(&cld->handles);
}

void cld_make_permanent(Cld *cld) {
    if (cld->is_permanent) return;
    strong_handle_new(cld_loader(cld));
    cld->is_permanent = true;
}

void *cld_allocate(Cld *cld, size_t size_bytes) {
    LOCKED_SCOPE(&cld->lock);
    return metadata_allocate(&cld->metadata, size_bytes);
}

Slot *cld_add_handle(Cld *cld, Ref object) {
    LOCKED_SCOPE(&cld->lock);
    return handle_area_add(&cld->handles, object);
}

typedef struct AdoptedSymbol {
    Symbol *symbol;
    struct AdoptedSymbol *next;
} AdoptedSymbol;

void cld_adopt_symbol(Cld *cld, Symbol *symbol) {
    if (cld->is_permanent) return;
    AdoptedSymbol *adopted = CLD_NEW(cld, AdoptedSymbol);
    LOCKED_SCOPE(&cld->lock);
    *adopted = (AdoptedSymbol){symbol, cld->adopted_symbols};
    cld->adopted_symbols = adopted;
}

void cld_add_class(Cld *cld, Class *class) {
    if (log_is_enabled(LEVEL_TRACE, TAGS_CLASS_LOADER_DATA)) {
        SCOPED_TEXT(text);
        cld_print(&text, cld);
        LOG_TRACE(TAGS_CLASS_LOADER_DATA, "Adding k: 0x%016" PRIxPTR " %s to %s", (uintptr_t) class,
                  class_java_name(class), text.chars);
    }
    LOCKED_SCOPE(&cld->lock);
    metadata_merge(&cld->metadata, &class->unpublished);
    class->next_in_cld = pointer_load(&cld->classes);
    pointer_store_release(&cld->classes, class); // Pairs with the acquire in cld_each_class().
}

static void verify_class(Class *class, void *cld) {
    CHECK(class->cld == cld && !class->unpublished.arena.chunks, "%s is not wholly in its CLD", class->name->text);
    CHECK(class->id == NO_CLASS_ID || classes_by_id[class->id] == class, "%s has lost its id", class->name->text);
    CHECK(class->id == NO_CLASS_ID || class->cld->is_permanent || gc_shapes[class->id].area == &class->cld->handles,
          "an instance of %s would not keep its CLD alive", class->name->text);
}

void cld_verify(Cld *cld) {
    handle_area_verify(&cld->handles);
    CHECK((cld->loader_cld == cld) == (cld->kind != CLD_WEAK_HIDDEN), "CLD %u uses the wrong dictionary", cld->number);
    CHECK(cld->kind != CLD_LOADER || cld->loader, "CLD %u does not keep its loader", cld->number);
    CHECK(!table_has_pointer(&cld->dependencies, cld), "CLD %u depends on itself", cld->number);
    cld_each_class(cld, verify_class, cld);
}

void cld_free(Cld *cld) {
    ASSERT(cld_is_dead(cld) && !u32_load(&cld->pins), "CLD %u is freed while it is in use", cld->number);
    if (RAPIDAN_CHECKED) cld_verify(cld);
    PROBE(cld_freed, cld);
    for (Class *class = pointer_load(&cld->classes); class; class = class->next_in_cld) class_release(class);
    for (AdoptedSymbol *adopted = cld->adopted_symbols; adopted; adopted = adopted->next)
        symbol_release(adopted->symbol);
    symbol_release(cld->name);
    modules_free(cld);
    table_free(&cld->dictionary);
    table_free(&cld->dependencies);
    handle_area_close(&cld->handles);
    metadata_unload(&cld->metadata);
    word_add_acq_rel(&class_counters.clds_freed, 1);
}
