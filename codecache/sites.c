#include "codecache/sites.h"

static uint64_t read_number(const uint8_t **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80)) return number;
    }
}

static int64_t to_signed(uint64_t number) { return (int64_t)((number >> 1) ^ -(number & 1)); }

static void *read_metadata(const NMethodDetails *details, const uint8_t **at) {
    uint64_t number = read_number(at);
    return number ? details->metadata[number - 1] : NULL;
}

// The numbers of a list are stored plus one, so that none of their bytes is zero. Returns where the list starts.
static const uint8_t *skip_list(const uint8_t **at) {
    const uint8_t *list = *at;
    while (*(*at)++) {
    }
    return list;
}

static bool read_item(const uint8_t **at, uint64_t *item) {
    if (!**at) return false;
    *item = read_number(at) - 1;
    return true;
}

// NULL if there is none.
static const SiteEntry *find_entry(const NMethodDetails *details, const uint8_t *pc) {
    uint32_t offset = (uint32_t)(pc - details->code);
    const SiteEntry *entry = details->sites;
    for (size_t count = details->site_count; count > 1; count -= count / 2)
        if (entry[count / 2].return_offset <= offset) entry += count / 2;
    return details->site_count && entry->return_offset == offset ? entry : NULL;
}

bool site_exists(const NMethod *nmethod, const uint8_t *pc) { return find_entry(nmethod->details, pc); }

Site site_at(const NMethod *nmethod, const uint8_t *pc) {
    const NMethodDetails *details = nmethod->details;
    const SiteEntry *entry = find_entry(details, pc);
    CHECK(entry, "nmethod %u of %s has no site at offset %td", details->compile_id, details->method->name->text,
          pc - details->code);
    const uint8_t *at = details->stream + entry->start;
    Site site = {.details = details, .kind = *at++};
    site.references = skip_list(&at);
    site.calls = skip_list(&at);
    site.oops = skip_list(&at);
    site.classes = skip_list(&at);
    site.catches = skip_list(&at);
    if (site.kind == SITE_CALL) {
        site.result_type = *at++;
        site.landing_offset = (uint32_t)read_number(&at);
    } else if (site.kind == SITE_TRAP) {
        site.trap.reason = *at++;
        site.trap.method = read_metadata(site.details, &at);
        site.trap.bci = (uint16_t)read_number(&at);
    }
    site.state = at;
    return site;
}

bool site_next_reference(Site *site, int32_t *frame_word) {
    uint64_t item = 0;
    if (!read_item(&site->references, &item)) return false;
    *frame_word = (int32_t)to_signed(item);
    return true;
}

bool site_next_oop(Site *site, uint32_t *index) {
    uint64_t item = 0;
    if (!read_item(&site->oops, &item)) return false;
    *index = (uint32_t)item;
    return true;
}

bool site_next_class(Site *site, Class **class) {
    if (!*site->classes) return false;
    *class = read_metadata(site->details, &site->classes);
    return true;
}

bool site_next_catch(Site *site, Catch *catch) {
    uint64_t item = 0;
    if (!read_item(&site->catches, &item)) return false;
    *catch = (Catch){.class = item >> 1 ? site->details->metadata[(item >> 1) - 1] : NULL, .is_compiled = item & 1};
    return true;
}

bool site_next_call(const NMethodDetails *details, const uint8_t **calls, Method **method, int *bci) {
    if (!**calls) return false;
    *method = read_metadata(details, calls);
    *bci = (int)read_number(calls) - 1;
    return true;
}

static Location read_location(const uint8_t **at) {
    uint64_t number = read_number(at);
    LocationKind kind = number & ((1 << LOCATION_KIND_BITS) - 1);
    return (Location){kind, to_signed(kind == LOCATION_NUMBER ? read_number(at) : number >> LOCATION_KIND_BITS)};
}

static void read_scope(const uint8_t **at, Scope *scope, Arena *arena) {
    scope->stack_depth = (uint16_t)read_number(at);
    scope->lock = read_location(at);
    size_t count = (size_t)scope->method->max_locals + scope->stack_depth;
    Location *slots = ARENA_NEW_ARRAY(arena, Location, count);
    for (size_t i = 0; i < count; i++) slots[i] = read_location(at);
    scope->slots = slots;
}

static void read_object(const NMethodDetails *details, const uint8_t **at, VirtualObject *object, Arena *arena) {
    object->class = read_metadata(details, at);
    object->array_length = (int32_t)read_number(at);
    object->field_count = (uint32_t)read_number(at);
    VirtualField *fields = ARENA_NEW_ARRAY(arena, VirtualField, object->field_count);
    for (size_t i = 0; i < object->field_count; i++) {
        fields[i].offset = (uint32_t)read_number(at);
        fields[i].type = (uint8_t)read_number(at);
        fields[i].location = read_location(at);
    }
    object->fields = fields;
}

SiteState site_read_state(const Site *site, Arena *arena) {
    const uint8_t *at = site->state, *calls = site->calls;
    SiteState state = {.scope_count = (uint32_t)read_number(&at)};
    state.scopes = ARENA_NEW_ARRAY(arena, Scope, state.scope_count);
    for (size_t i = 0; i < state.scope_count; i++) {
        Scope *scope = &state.scopes[i];
        int bci = 0;
        CHECK(site_next_call(site->details, &calls, &scope->method, &bci), "scope %zu has no method", i);
        scope->bci = (uint16_t)bci;
        scope->caller = i + 1 < state.scope_count ? scope + 1 : NULL;
        read_scope(&at, scope, arena);
    }
    state.object_count = (uint32_t)read_number(&at);
    state.objects = ARENA_NEW_ARRAY(arena, VirtualObject, state.object_count);
    for (size_t i = 0; i < state.object_count; i++) read_object(site->details, &at, &state.objects[i], arena);
    return state;
}
