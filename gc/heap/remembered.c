#include "gc/heap/remembered.h"

#include "support/lock.h"

#include <stdlib.h>

enum { FEWEST_SORTED_HANDLES = 4096 };

READ_MOSTLY SlotSet gc_remembered, gc_remembered_before, gc_crossings;
static SlotSet *const all_sets[] = {&gc_remembered, &gc_remembered_before, &gc_crossings};

typedef struct {
    VECTOR(Slot *) handles;
    size_t distinct_count; // When they were last counted.
} HandleList;

static Lock lock = LOCK_INITIALIZER(RANK_LEAF);
static HandleList handle_lists[2]; // By HandleKind.

bool remembered_try_reserve(uintptr_t heap_start, uintptr_t heap_end) {
    for (size_t i = 0; i < COUNT_OF(all_sets); i++)
        if (!slot_set_try_reserve(all_sets[i], heap_start, heap_end)) return false;
    return true;
}

void remembered_swap(void) {
    SlotSet empty = gc_remembered_before;
    gc_remembered_before = gc_remembered;
    gc_remembered = empty;
}

void remembered_erase_region(const Region *region) {
    for (size_t i = 0; i < COUNT_OF(all_sets); i++) slot_set_erase_region(all_sets[i], region);
}

void remembered_uncommit(const Region *first, size_t count) {
    for (size_t i = 0; i < COUNT_OF(all_sets); i++) slot_set_uncommit(all_sets[i], first, count);
}

static int compare_handles(const void *left, const void *right) {
    uintptr_t one = *(const uintptr_t *)left, other = *(const uintptr_t *)right;
    return (one > other) - (one < other);
}

static void drop_duplicates_locked(HandleList *list) {
    Slot **handles = list->handles.items;
    qsort((void *)handles, list->handles.count, sizeof(Slot *), compare_handles);
    list->distinct_count = 0;
    for (size_t i = 0; i < list->handles.count; i++)
        if (i == 0 || handles[i] != handles[i - 1]) handles[list->distinct_count++] = handles[i];
    list->handles.count = list->distinct_count;
}

// A program may release and take the same handles for ever without allocating, and so without a cycle.
void remember_handle(HandleKind kind, Slot *handle) {
    HandleList *list = &handle_lists[kind];
    LOCKED_SCOPE(&lock);
    VECTOR_PUSH(&list->handles, handle);
    if (list->handles.count > MAX(FEWEST_SORTED_HANDLES, 4 * list->distinct_count)) drop_duplicates_locked(list);
}

void remembered_handles_each(HandleKind kind, SlotVisitor *visit, void *context) {
    HandleList *list = &handle_lists[kind];
    lock_acquire(&lock);
    HandleList taken = *list;
    *list = (HandleList){0};
    lock_release(&lock);

    size_t kept_count = 0;
    for (size_t i = 0; i < taken.handles.count; i++) {
        Slot *handle = taken.handles.items[i];
        if (!(region_traits_at(slot_read(handle)) & REGION_YOUNG)) continue;
        if (visit) visit(handle, context);
        taken.handles.items[kept_count++] = handle;
    }
    taken.handles.count = taken.distinct_count = kept_count;

    LOCKED_SCOPE(&lock);
    for (size_t i = 0; i < list->handles.count; i++) VECTOR_PUSH(&taken.handles, list->handles.items[i]);
    VECTOR_FREE(&list->handles);
    *list = taken;
}
