#include "vm/runtime/frames/profile.h"

#include "classloading/cld_graph.h"
#include "classloading/parts/bytecodes.h"

typedef struct {
    struct {
        AtomicU32 id, count;
    } rows[PROFILED_CLASSES];
    AtomicU32 other_count;
    AtomicByte has_seen_null;
} TypeSite;

typedef struct Profile {
    Cld *cld;
    struct Profile *next_watched;
    AtomicByte is_watched;
    AtomicPointer traps; // For each bci, an AtomicU16 with a bit for each reason. NULL until the first trap.
    unsigned site_count;
    TypeSite sites[];
} Profile;

// The profiles that name a class which could die before they do. Any thread pushes; the cleaner takes the whole list.
static AtomicPointer watched_profiles;

static Profile *profile_of(const Method *method) { return pointer_load_acquire(&method->profile); }
static void count_one(AtomicU32 *count) { u32_store(count, u32_load(count) + 1); }

static bool records_classes(Opcode opcode) {
    return opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE || opcode == OP_CHECKCAST ||
           opcode == OP_INSTANCEOF || opcode == OP_AASTORE;
}

// Returns how many sites there are. If `cells` is given, tells each its number, which makes it start recording.
static unsigned number_sites(const Method *method, Cell *cells) {
    unsigned count = 0;
    for (unsigned bci = 0; bci < method->code_length; bci += instruction_length(method->code, bci)) {
        if (!records_classes(method->code[bci])) continue;
        count++;
        if (cells) u16_store_release(&cells[bci].site, (uint16_t)count);
    }
    return count;
}

void profile_begin(Method *method) {
    if (profile_of(method)) return;
    unsigned site_count = number_sites(method, NULL);
    Profile *profile = cld_allocate(method_source(method)->cld, sizeof(Profile) + site_count * sizeof(TypeSite));
    profile->cld = method_source(method)->cld;
    profile->site_count = site_count;
    if (pointer_try_cas_acq_rel(&method->profile, NULL, profile)) number_sites(method, method_prepare(method));
}

static void push_watched(Profile *profile) {
    do profile->next_watched = pointer_load(&watched_profiles);
    while (!pointer_try_cas_acq_rel(&watched_profiles, profile->next_watched, profile));
}

// The recorder holds an instance, so the class outlives this cycle, and the profile is on the list before the next.
static void watch_if_mortal(Profile *profile, ClassId id) {
    const Cld *cld = classes_by_id[id]->cld;
    if (cld->is_permanent || cld == profile->cld) return;
    if (byte_try_cas_acq_rel(&profile->is_watched, false, true)) push_watched(profile);
}

void profile_record_class(Method *method, unsigned site_number, ClassId id) {
    Profile *profile = profile_of(method);
    TypeSite *site = &profile->sites[site_number - 1];
    if (id == NO_CLASS_ID) return byte_store(&site->has_seen_null, true);
    for (unsigned i = 0; i < PROFILED_CLASSES; i++)
        if (u32_load(&site->rows[i].id) == id) return count_one(&site->rows[i].count);
    for (unsigned i = 0; i < PROFILED_CLASSES; i++) {
        if (u32_load(&site->rows[i].id) != NO_CLASS_ID) continue;
        watch_if_mortal(profile, id);
        u32_store(&site->rows[i].count, 1);
        return u32_store(&site->rows[i].id, id);
    }
    count_one(&site->other_count);
}

// The counts of a dead class go to `other_count`: a site that has seen one short-lived class will see more.
static void forget_dead_classes(TypeSite *site) {
    for (unsigned i = 0; i < PROFILED_CLASSES; i++) {
        ClassId id = u32_load(&site->rows[i].id);
        if (id == NO_CLASS_ID || !class_id_is_dead(id)) continue;
        u32_store(&site->other_count, u32_load(&site->other_count) + u32_load(&site->rows[i].count));
        u32_store(&site->rows[i].id, NO_CLASS_ID);
    }
}

void profiles_forget_dead_classes(void) {
    for (Profile *profile = pointer_exchange_acq_rel(&watched_profiles, NULL), *next; profile; profile = next) {
        next = profile->next_watched;
        for (unsigned i = 0; i < profile->site_count; i++) forget_dead_classes(&profile->sites[i]);
        if (!cld_is_dead(profile->cld)) push_watched(profile);
    }
}

TypeProfile profile_types(const Method *method, unsigned bci) {
    TypeProfile types = {0};
    const Cell *cells = method_cells(method);
    if (!cells || !records_classes(method->code[bci]) || !u16_load_acquire(&cells[bci].site)) return types;
    const TypeSite *site = &profile_of(method)->sites[u16_load(&cells[bci].site) - 1];
    for (unsigned i = 0, filled = 0; i < PROFILED_CLASSES; i++) {
        ClassId id = u32_load(&site->rows[i].id);
        if (id == NO_CLASS_ID) continue;
        uint32_t count = u32_load(&site->rows[i].count);
        unsigned place = filled++;
        for (; place > 0 && types.classes[place - 1].count < count; place--)
            types.classes[place] = types.classes[place - 1];
        types.classes[place].id = id;
        types.classes[place].count = count;
    }
    types.other_count = u32_load(&site->other_count);
    types.has_seen_null = byte_load(&site->has_seen_null);
    return types;
}

BranchProfile profile_branch(const Method *method, unsigned bci) {
    const Cell *cells = method_cells(method);
    if (!cells) return (BranchProfile){0};
    return (BranchProfile){u32_load(&cells[bci + BRANCH_TAKEN_CELL].count),
                           u32_load(&cells[bci + BRANCH_NOT_TAKEN_CELL].count)};
}

uint32_t profile_switch_count(const Method *method, unsigned bci, int case_index) {
    Cell *cells = method_cells(method);
    return cells ? u32_load(&switch_cases(&cells[bci])[case_index + 1].count) : 0;
}

void profile_mark_trap(Method *method, unsigned bci, unsigned reason) {
    ASSERT(reason < TRAP_REASON_LIMIT, "trap reason %u has no bit", reason);
    profile_begin(method);
    Profile *profile = profile_of(method);
    if (!pointer_load_acquire(&profile->traps))
        pointer_cas_acq_rel(&profile->traps, NULL, cld_allocate(profile->cld, method->code_length * sizeof(AtomicU16)));
    AtomicU16 *marks = (AtomicU16 *)pointer_load_acquire(&profile->traps) + bci;
    uint16_t seen = u16_load(marks);
    while (!u16_try_cas_acq_rel(marks, seen, seen | 1U << reason)) seen = u16_load(marks);
}

bool profile_has_trap(const Method *method, unsigned bci, unsigned reason) {
    const Profile *profile = profile_of(method);
    const AtomicU16 *traps = profile ? pointer_load_acquire(&profile->traps) : NULL;
    return traps && u16_load(&traps[bci]) >> reason & 1;
}
