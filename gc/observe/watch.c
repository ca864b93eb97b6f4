#include "gc/observe/watch.h"

#include "gc/heap/forwarding.h"
#include "gc/heap/marks.h"
#include "gc/mark/snapshot.h"
#include "logging/recorder.h"
#include "support/lock.h"
#include "support/memory.h"

enum { TARGET_NULL = 0, TARGET_UNWATCHED = -1 };

typedef enum { COLOUR_NONE, COLOUR_WHITE, COLOUR_GREY, COLOUR_BLACK, COLOUR_NEW, COLOUR_DEAD } Colour;

// As last recorded.
typedef struct {
    const char *name;
    uint32_t offset;
    int64_t target;
    uintptr_t address;
} WatchedSlot;

typedef struct {
    uintptr_t address; // The original, until that is freed. Zero once the object is dead.
    uintptr_t copy;
    Colour colour;
    uint64_t scanned_epoch;
    const GcThread *logged_by; // Whose marking buffer it is in.
    size_t slot_count;
    WatchedSlot slots[MAX_WATCHED_SLOTS];
} Watched;

AtomicU32 gc_watched_count; // Written under the lock.
static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static Watched table[MAX_WATCHED_OBJECTS];

#define EACH_LIVING(watched)                                                                 \
    for (Watched *watched = table; watched < table + u32_load(&gc_watched_count); watched++) \
        if (watched->address)

static int64_t id_of(const Watched *watched) { return watched - table + 1; }

static Watched *find_locked(uintptr_t object) {
    EACH_LIVING(watched) {
        if (object == watched->address || object == forwarding_resolve(watched->address)) return watched;
    }
    return NULL;
}

static void set_colour_locked(Watched *watched, Colour colour) {
    static const char *const names[] = {"none", "white", "grey", "black", "new", "dead"};
    if (watched->colour != colour) RECORD(RECORD_OBJECT_COLOUR, .texts = {names[colour]}, .values = {id_of(watched)});
    watched->colour = colour;
}

static Generation marked_generation(void) {
    return gc_epochs.is_marking[GENERATION_YOUNG] ? GENERATION_YOUNG : GENERATION_OLD;
}

// The bitmap has one bit: grey and black differ in whether the object still waits in some queue of tasks.
static Colour colour_of(const Watched *watched) {
    Generation generation = marked_generation();
    if (generation == GENERATION_YOUNG && !region_is_young(region_of(watched->address))) return COLOUR_NONE;
    if (!address_is_traced(watched->address, generation)) return COLOUR_NEW;
    if (!is_live_for(generation, watched->address, STRENGTH_FINAL)) return COLOUR_WHITE;
    return watched->scanned_epoch >= gc_epochs.marking[generation] ? COLOUR_BLACK : COLOUR_GREY;
}

// A look may come between another thread's CAS and its report; it then says nothing, and leaves that to the report.
static bool is_copy_unreported(const Watched *watched) {
    return !watched->copy && header_is_forwarded(header_of(watched->address));
}

// Without a cause, it was the collector that healed a slot, or cleared a weak one; any other change is a store.
static void look_at_slot_locked(const Watched *holder, WatchedSlot *seen, const char *cause) {
    uintptr_t address = slot_read(slot_at(forwarding_resolve(holder->address), seen->offset));
    const Watched *found = find_locked(address);
    int64_t target = found ? id_of(found) : address ? TARGET_UNWATCHED : TARGET_NULL;
    bool is_same_target = target == seen->target;
    bool named_the_dead = seen->target > 0 && !table[seen->target - 1].address;
    if (named_the_dead && !found && address == seen->address) return;
    if (found && is_copy_unreported(found)) return;
    if (is_same_target && (!found || address == seen->address)) return;
    if (!cause) cause = is_same_target || (named_the_dead && !address) ? "collector" : "store";
    *seen = (WatchedSlot){seen->name, seen->offset, target, address};
    RECORD(RECORD_OBJECT_SLOT, .texts = {seen->name, cause}, .values = {id_of(holder), target, (int64_t)address});
}

static void look_at_slots_locked(const char *cause) {
    EACH_LIVING(watched) {
        for (size_t i = 0; i < watched->slot_count; i++) look_at_slot_locked(watched, &watched->slots[i], cause);
    }
}

// What has turned grey comes first, and then the object whose scanning did that.
static void look_at_colours_locked(void) {
    if (!(byte_load(&gc_barriers) & BARRIER_MARKING)) return;
    EACH_LIVING(watched) {
        if (colour_of(watched) != COLOUR_BLACK) set_colour_locked(watched, colour_of(watched));
    }
    EACH_LIVING(watched) { set_colour_locked(watched, colour_of(watched)); }
}

static void look_locked(void) {
    look_at_slots_locked(NULL);
    look_at_colours_locked();
}

void watch_look(void) {
    LOCKED_SCOPE(&lock);
    look_locked();
}

bool gc_watch(Ref object, const WatchRequest *request) {
    uintptr_t address = ref_address(object);
    LOCKED_SCOPE(&lock);
    uint32_t count = u32_load(&gc_watched_count);
    if (find_locked(address)) return true;
    if (count == MAX_WATCHED_OBJECTS) return false;
    look_locked();
    Watched *watched = &table[count];
    *watched = (Watched){address, .slot_count = request->slot_count};
    for (size_t i = 0; i < request->slot_count; i++)
        watched->slots[i] =
            (WatchedSlot){memory_copy_string(request->slots[i].name), request->slots[i].offset, .target = INT64_MIN};
    // Whether it has been scanned went unseen. A marked object is grey only for a moment, so black is the likelier.
    if (mark_is_set(address, STRENGTH_STRONG) && byte_load(&gc_barriers) & BARRIER_MARKING)
        watched->scanned_epoch = gc_epochs.current;
    u32_store(&gc_watched_count, count + 1);
    RECORD(RECORD_OBJECT_WATCHED, .texts = {request->name, request->class_name},
           .values = {id_of(watched), (int64_t)address, (int64_t)request->omitted_count});
    look_at_slots_locked("found");
    look_at_colours_locked();
    return true;
}

void probe_scanned(uintptr_t object) {
    LOCKED_SCOPE(&lock);
    EACH_LIVING(watched) {
        if (watched->address == object) watched->scanned_epoch = gc_epochs.current;
    }
    look_at_colours_locked();
}

static void look_at_entry_locked(uintptr_t object, const GcThread *thread) {
    Watched *watched = find_locked(object);
    if (!watched || watched->logged_by) return;
    watched->logged_by = thread;
    RECORD(RECORD_OBJECT_LOGGED, .values = {id_of(watched)});
}

void probe_buffer_filled(const GcThread *thread) {
    if (!probes_follow_objects()) return;
    LOCKED_SCOPE(&lock);
    look_locked();
    if (!thread->marking_bottom) return;
    for (const uint32_t *entry = thread->marking_bottom + SNAPSHOT_BUFFER_ENTRIES; entry-- > thread->marking_top;)
        look_at_entry_locked(address_expand(*entry), thread);
}

void probe_buffer_drained(const GcThread *thread) {
    if (!probes_follow_objects()) return;
    LOCKED_SCOPE(&lock);
    EACH_LIVING(watched) {
        if (watched->logged_by != thread) continue;
        watched->logged_by = NULL;
        RECORD(RECORD_OBJECT_DRAINED, .values = {id_of(watched)});
    }
    look_at_colours_locked();
}

void gc_watch_note(const char *text) {
    probe_buffer_filled(CONTAINER_OF(current_mutator, GcThread, mutator));
    RECORD(RECORD_NOTE, .texts = {text});
}

void probe_marking_ended(void) {
    LOCKED_SCOPE(&lock);
    look_locked();
    EACH_LIVING(watched) {
        if (watched->colour == COLOUR_WHITE) {
            set_colour_locked(watched, COLOUR_DEAD);
            watched->address = 0;
        } else if (in_collection_set(watched->address)) {
            RECORD(RECORD_OBJECT_CHOSEN, .values = {id_of(watched)});
        }
    }
}

void probe_copied(uintptr_t object, uintptr_t copy) {
    if (!probes_follow_objects()) return;
    LOCKED_SCOPE(&lock);
    EACH_LIVING(watched) {
        if (watched->address != object) continue;
        watched->copy = copy;
        RECORD(RECORD_OBJECT_COPIED, .values = {id_of(watched), (int64_t)copy});
    }
}

uintptr_t probe_evacuate_and_heal(Slot *slot, uintptr_t object) {
    uintptr_t moved = evacuate(object);
    LOCKED_SCOPE(&lock);
    bool is_watched = find_locked(object);
    if (is_watched) look_at_slots_locked(NULL);
    slot_cas(slot, object, moved);
    if (is_watched) look_at_slots_locked("barrier");
    return moved;
}

static void settle_locked(Watched *watched, uintptr_t address) {
    watched->address = address;
    watched->copy = 0;
    RECORD(RECORD_OBJECT_SETTLED, .values = {id_of(watched), (int64_t)address});
}

void probe_originals_freed(void) {
    LOCKED_SCOPE(&lock);
    EACH_LIVING(watched) {
        if (in_collection_set(watched->address)) settle_locked(watched, forwarding_resolve(watched->address));
    }
}

void probe_compacted(uintptr_t (*new_address)(uintptr_t object)) {
    LOCKED_SCOPE(&lock);
    EACH_LIVING(watched) {
        uintptr_t address = new_address(watched->address);
        if (address != watched->address) settle_locked(watched, address);
    }
}
