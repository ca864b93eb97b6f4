#include "vm/jdk/lang/live_frames.h"

#include "vm/jdk/entry.h"
#include "vm/runtime/frames/call.h"
#include "vm/runtime/frames/frame.h"
#include "vm/runtime/frames/frame_locks.h"
#include "vm/runtime/library/known.h"
#include "vm/runtime/objects/results.h"

enum { MODE_INTERPRETED = 1, MODE_COMPILED = 2 };

// A reference waits in a handle, since making the arrays reaches safepoints.
typedef struct {
    Handle object; // With no root for a primitive.
    int64_t bits;
} SavedSlot;

static Ref array_of(JavaThread *thread, const SavedSlot *slots, size_t count) {
    HANDLE_SCOPE(thread);
    Handle array = result_array_new(thread, known.Object, count);
    for (size_t i = 0; i < count && !has_exception(thread); i++) {
        Ref element = slots[i].object.root
                          ? deref(slots[i].object)
                          : value_ref(CALL(thread, known.LiveStackFrameInfo_asPrimitive, long_value(slots[i].bits)));
        result_set_element(thread, array, i, element);
    }
    return deref(array);
}

static void fill_slots(JavaThread *thread, Handle info, const StackWalk *walk, JavaFrame frame) {
    HANDLE_SCOPE(thread);
    size_t local_count = frame.method->max_locals, room = local_count + frame.method->max_stack;
    Value *values = NEW_ARRAY(Value, room);
    SavedSlot *slots = NEW_ARRAY(SavedSlot, room);
    SlotMap map = stack_walk_read_slots(walk, frame, values);
    for (unsigned i = 0; i < local_count + map.stack_depth; i++) {
        if (slot_bit(map.references, i))
            slots[i].object = handle_new(thread, value_ref(values[i]));
        else if (i >= local_count || slot_bit(map.live, i))
            slots[i].bits = values[i].as_long;
    }
    if (result_set(thread, info, known.LiveStackFrameInfo_locals, array_of(thread, slots, local_count)))
        result_set(thread, info, known.LiveStackFrameInfo_operands,
                   array_of(thread, slots + local_count, map.stack_depth));
    free(values);
    free(slots);
}

void live_frame_fill(JavaThread *thread, Handle info, const StackWalk *walk, JavaFrame frame, size_t lock_count) {
    if (!KNOWN(thread, LiveStackFrameInfo)) return;
    FIELD(int32_t, deref(info), known.LiveStackFrameInfo_mode) =
        stack_walk_is_in_compiled(walk) ? MODE_COMPILED : MODE_INTERPRETED;
    HandleMark locks = handle_mark(thread);
    for (size_t i = lock_count - MIN(lock_count, locks_taken_at(frame.method, frame.bci)); i < lock_count; i++)
        handle_new(thread, root_get(thread->locks_base[i].object));
    if (result_set(thread, info, known.LiveStackFrameInfo_monitors, list_to_array(locks, known.Object)) &&
        frame.method->code)
        fill_slots(thread, info, walk, frame);
}
