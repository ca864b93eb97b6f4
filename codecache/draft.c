// Writes the records that sites.h describes.
#include "codecache/draft.h"

#include "codecache/sites.h"

// Seven bits to a byte, lowest first.
static void write_number(Draft *draft, uint64_t number) {
    for (; number >= 0x80; number >>= 7) VECTOR_PUSH(&draft->stream, (uint8_t)(number | 0x80));
    VECTOR_PUSH(&draft->stream, (uint8_t)number);
}

// The sign goes to the lowest bit, so that small negative numbers are short too.
static uint64_t to_unsigned(int64_t number) { return (uint64_t)number << 1 ^ (uint64_t)(number >> 63); }

static void write_item(Draft *draft, uint64_t item) { write_number(draft, item + 1); }
static void end_list(Draft *draft) { write_number(draft, 0); }

// Its index plus one; 0 for NULL.
static uint64_t metadata_number(Draft *draft, void *metadata) {
    if (!metadata) return 0;
    for (size_t i = 0; i < draft->metadata.count; i++)
        if (draft->metadata.items[i] == metadata) return i + 1;
    VECTOR_PUSH(&draft->metadata, metadata);
    return draft->metadata.count;
}

static size_t slot_count(const Scope *scope) { return (size_t)scope->method->max_locals + scope->stack_depth; }

static void list_if_oop(Draft *draft, Location location) {
    if (location.kind == LOCATION_OOP) write_item(draft, (uint64_t)location.value);
}

static void write_oops(Draft *draft, const SiteDraft *site) {
    for (const Scope *scope = site->scope; scope; scope = scope->caller) {
        list_if_oop(draft, scope->lock);
        for (size_t i = 0; i < slot_count(scope); i++) list_if_oop(draft, scope->slots[i]);
    }
    for (const VirtualObject *object = site->objects; object != site->objects + site->object_count; object++)
        for (size_t i = 0; i < object->field_count; i++) list_if_oop(draft, object->fields[i].location);
    end_list(draft);
}

static void write_location(Draft *draft, Location location) {
    bool is_apart = location.kind == LOCATION_NUMBER; // It may need all 64 bits.
    write_number(draft, (is_apart ? 0 : to_unsigned(location.value) << LOCATION_KIND_BITS) | location.kind);
    if (is_apart) write_number(draft, to_unsigned(location.value));
}

static void write_object(Draft *draft, const VirtualObject *object) {
    write_number(draft, metadata_number(draft, object->class));
    write_number(draft, (uint32_t)object->array_length);
    write_number(draft, object->field_count);
    for (size_t i = 0; i < object->field_count; i++) {
        write_number(draft, object->fields[i].offset);
        write_number(draft, object->fields[i].type);
        write_location(draft, object->fields[i].location);
    }
}

static void write_state(Draft *draft, const SiteDraft *site) {
    size_t scope_count = 0;
    for (const Scope *scope = site->scope; scope; scope = scope->caller) scope_count++;
    write_number(draft, scope_count);
    for (const Scope *scope = site->scope; scope; scope = scope->caller) {
        write_number(draft, scope->stack_depth);
        write_location(draft, scope->lock);
        for (size_t i = 0; i < slot_count(scope); i++) write_location(draft, scope->slots[i]);
    }
    write_number(draft, site->object_count);
    for (size_t i = 0; i < site->object_count; i++) write_object(draft, &site->objects[i]);
}

static void write_lists(Draft *draft, const SiteDraft *site) {
    for (size_t i = 0; i < site->reference_count; i++) write_item(draft, to_unsigned(site->references[i]));
    end_list(draft);
    for (const Scope *scope = site->scope; scope; scope = scope->caller) {
        write_number(draft, metadata_number(draft, scope->method));
        write_item(draft, scope->bci);
    }
    end_list(draft);
    write_oops(draft, site);
    for (size_t i = 0; i < site->object_count; i++) write_number(draft, metadata_number(draft, site->objects[i].class));
    end_list(draft);
    for (size_t i = 0; i < site->catch_count; i++)
        write_item(draft, metadata_number(draft, site->catches[i].class) << 1 | site->catches[i].is_compiled);
    end_list(draft);
}

void draft_add_site(Draft *draft, const SiteDraft *site) {
    ASSERT(site->scope, "the site at %u has no scope", site->return_offset);
    VECTOR_PUSH(&draft->sites, (SiteEntry){site->return_offset, (uint32_t)draft->stream.count});
    if (site->twin_offset) VECTOR_PUSH(&draft->sites, (SiteEntry){site->twin_offset, (uint32_t)draft->stream.count});
    write_number(draft, site->kind);
    write_lists(draft, site);
    if (site->kind == SITE_CALL) {
        write_number(draft, site->result_type);
        write_number(draft, site->landing_offset);
    } else if (site->kind == SITE_TRAP) {
        write_number(draft, site->trap.reason);
        write_number(draft, metadata_number(draft, site->trap.method));
        write_number(draft, site->trap.bci);
    }
    write_state(draft, site);
}

uint32_t draft_add_inline_cache(Draft *draft, CallTarget target) {
    VECTOR_PUSH(&draft->inline_caches, target);
    return (uint32_t)draft->inline_caches.count - 1;
}

void draft_free(Draft *draft) {
    VECTOR_FREE(&draft->sites);
    VECTOR_FREE(&draft->stream);
    VECTOR_FREE(&draft->metadata);
    VECTOR_FREE(&draft->inline_caches);
}
