#include "tests/codecache/host.h"

#include "codecache/sites.h"

#include <criterion/criterion.h>

enum { SITE_COUNT = CODE_BYTES, METHOD_COUNT = 150, MAX_SLOTS = 6, MAX_DEPTH = 4 };

static unsigned seed = 42;
static Arena arena;
static Method *methods[METHOD_COUNT];

static unsigned below(unsigned limit) { return (unsigned)rand_r(&seed) % limit; }

static Location random_location(void) {
    static const int64_t numbers[] = {0, 1, -1, 63, 64, 127, 128, INT32_MIN, INT64_MAX, INT64_MIN};
    LocationKind kind = below(LOCATION_VIRTUAL + 1);
    if (kind == LOCATION_NUMBER) return (Location){kind, numbers[below(COUNT_OF(numbers))]};
    return (Location){kind, kind == LOCATION_FRAME  ? (int)below(400) - 40
                            : kind == LOCATION_NONE ? 0
                                                    : (int)below(300)};
}

static Scope *random_scope(unsigned depth) {
    Scope *scope = ARENA_NEW(&arena, Scope);
    Location *slots = ARENA_NEW_ARRAY(&arena, Location, 2 * MAX_SLOTS);
    for (int i = 0; i < 2 * MAX_SLOTS; i++) slots[i] = random_location();
    scope->caller = depth > 1 ? random_scope(depth - 1) : NULL;
    scope->method = methods[below(METHOD_COUNT)];
    scope->bci = below(2) ? below(3) : below(65535);
    scope->stack_depth = below(MAX_SLOTS);
    scope->slots = slots;
    scope->lock = random_location();
    return scope;
}

static SiteDraft random_site(uint32_t offset) {
    int32_t *references = ARENA_NEW_ARRAY(&arena, int32_t, MAX_SLOTS);
    for (int i = 0; i < MAX_SLOTS; i++) references[i] = (int32_t)below(200) - 33;
    VirtualField *field = ARENA_NEW(&arena, VirtualField);
    *field = (VirtualField){below(500), TYPE_LONG, random_location()};
    VirtualObject *object = ARENA_NEW(&arena, VirtualObject);
    *object = (VirtualObject){methods[0]->holder, (int32_t)below(300), 1, field};
    SiteDraft site = {below(SITE_TRAP + 1), offset, references, .objects = object, .result_type = TYPE_DOUBLE};
    site.reference_count = below(MAX_SLOTS);
    site.scope = random_scope(1 + below(MAX_DEPTH));
    site.object_count = below(2);
    site.trap = (Trap){site.scope->method, site.scope->bci, 3};
    return site;
}

// An oop must also come next in the site's list of them.
static void check_location(Site *site, Location read, Location written) {
    cr_assert(read.kind == written.kind && read.value == written.value);
    uint32_t index = 0;
    if (written.kind == LOCATION_OOP) cr_assert(site_next_oop(site, &index) && index == written.value);
}

static void check_state(Site *site, const SiteDraft *written) {
    SiteState state = site_read_state(site, &arena);
    const Scope *read = state.scopes;
    for (const Scope *scope = written->scope; scope; scope = scope->caller, read = read->caller) {
        cr_assert(read->method == scope->method && read->bci == scope->bci && read->stack_depth == scope->stack_depth);
        check_location(site, read->lock, scope->lock);
        for (int i = 0; i < scope->method->max_locals + scope->stack_depth; i++)
            check_location(site, read->slots[i], scope->slots[i]);
    }
    cr_assert_null(read);
    cr_assert_eq(state.object_count, written->object_count);
    Class *listed = NULL;
    cr_assert_eq(site_next_class(site, &listed), state.object_count == 1);
    if (!state.object_count) return;
    cr_assert(listed == written->objects->class && !site_next_class(site, &listed));
    cr_assert_eq(state.objects->class, written->objects->class);
    cr_assert_eq(state.objects->array_length, written->objects->array_length);
    cr_assert_eq(state.objects->fields->offset, written->objects->fields->offset);
    check_location(site, state.objects->fields->location, written->objects->fields->location);
}

static void check_site(const NMethod *nmethod, const SiteDraft *written) {
    Site site = site_at(nmethod, nmethod->details->code + written->return_offset);
    cr_assert_eq(site.kind, written->kind);
    if (site.kind == SITE_CALL) cr_assert_eq(site.result_type, written->result_type);
    if (site.kind == SITE_TRAP)
        cr_assert(site.trap.method == written->trap.method && site.trap.bci == written->trap.bci);
    int32_t word = 0;
    for (size_t i = 0; i < written->reference_count; i++)
        cr_assert(site_next_reference(&site, &word) && word == written->references[i]);
    cr_assert_not(site_next_reference(&site, &word));
    check_state(&site, written);
}

Test(sites, random_sites_read_back_as_they_were_written, .timeout = 60) {
    host_start(MB, true);
    Class *holder = new_class();
    for (int i = 0; i < METHOD_COUNT; i++) {
        methods[i] = new_method(holder);
        methods[i]->max_locals = below(MAX_SLOTS);
    }
    for (uint32_t count = 1; count <= SITE_COUNT; count++) {
        Draft draft = draft_of(new_method(holder));
        SiteDraft sites[SITE_COUNT];
        for (uint32_t i = 0; i < count; i++) {
            sites[i] = random_site(count - i);
            draft_add_site(&draft, &sites[i]);
        }
        NMethod *nmethod = install(&draft, 0);
        for (uint32_t i = 0; i < count; i++) check_site(nmethod, &sites[i]);
    }
}
