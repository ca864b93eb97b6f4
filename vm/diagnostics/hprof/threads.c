// The stacks and the roots of a heap dump. A virtual thread that is mounted counts as a thread beside its carrier.
#include "gc/handles.h"
#include "vm/diagnostics/hprof/writer.h"
#include "vm/runtime/continuations/continuation.h"
#include "vm/runtime/frames/stack_walk.h"
#include "vm/runtime/library/known.h"

typedef struct Threads {
    HeapWalk walk; // For the roots that are in no frame.
    Writer *writer;
    void (*visit)(struct Threads *threads, Ref object, StackWalk stack);
    uint32_t serial, frame_count;
    Table in_frames; // The ids that this thread's frames have given.
} Threads;

static uint32_t trace_serial(const Threads *threads) { return NO_TRACE_SERIAL + threads->serial; }

static void write_trace(Threads *threads, uint32_t thread_serial, uint32_t first_frame) {
    Output *output = &threads->writer->output;
    output_begin_record(output, HPROF_TRACE, 12 + 8 * (size_t)(threads->frame_count - first_frame));
    put(output, trace_serial(threads), 4);
    put(output, thread_serial, 4);
    put(output, threads->frame_count - first_frame, 4);
    for (uint32_t frame = first_frame; frame < threads->frame_count; frame++) {
        output_reserve(output, 8);
        put_id(output, frame + 1);
    }
}

static void write_frames(Threads *threads, Ref object, StackWalk stack) {
    Writer *writer = threads->writer;
    uint32_t first_frame = threads->frame_count;
    for (JavaFrame frame; stack_walk_next(&stack, &frame);) {
        const Symbol *file = class_source_file(method_source(frame.method));
        uint64_t texts[] = {writer_text(writer, frame.method->name->text),
                            writer_text(writer, frame.method->descriptor->text),
                            writer_text(writer, file ? file->text : "Unknown Source")};
        int line = method_line_number(frame.method, frame.bci);
        output_begin_record(&writer->output, HPROF_FRAME, 40);
        put_id(&writer->output, ++threads->frame_count);
        for (size_t i = 0; i < COUNT_OF(texts); i++) put_id(&writer->output, texts[i]);
        put(&writer->output, writer->classes[frame.method->holder->id].serial, 4);
        put(&writer->output, (uint32_t)(method_is_native(frame.method) ? HPROF_NATIVE_LINE : MAX(line, HPROF_NO_LINE)),
            4);
    }
    write_trace(threads, threads->serial, first_frame);
}

static void write_root(Threads *threads, uint8_t tag, Ref object, uint32_t last_number) {
    if (ref_is_null(object)) return;
    Output *output = &threads->writer->output;
    output_begin_entry(output, tag, 16);
    put_id(output, writer_reach(threads->writer, object));
    put(output, threads->serial, 4);
    put(output, last_number, 4);
    if (!table_has_pointer(&threads->in_frames, ref_data(object, 0)))
        table_add(&threads->in_frames, hash_pointer(ref_data(object, 0)), ref_data(object, 0));
}

static void write_frame_roots(Threads *threads, Ref object, StackWalk stack) {
    write_root(threads, HPROF_ROOT_THREAD, object, trace_serial(threads));
    uint32_t depth = 0;
    for (JavaFrame frame; stack_walk_next(&stack, &frame); depth++) {
        const Class *source = method_source(frame.method);
        if (!source->cld->is_permanent) write_root(threads, HPROF_ROOT_FRAME, class_mirror(source), depth);
        if (method_is_native(frame.method)) continue;
        Value *slots = NEW_ARRAY(Value, frame.method->max_locals + frame.method->max_stack + APPENDIX_SLOTS);
        SlotMap map = stack_walk_read_slots(&stack, frame, slots);
        for (unsigned i = 0; i < frame.method->max_locals + map.stack_depth; i++)
            if (slot_bit(map.references, i)) write_root(threads, HPROF_ROOT_FRAME, value_ref(slots[i]), depth);
        free(slots);
    }
}

static void write_other_root(HeapWalk *walk, const HeapEdge *edge) {
    Threads *threads = CONTAINER_OF(walk, Threads, walk);
    Ref object = edge->kind == EDGE_THREAD_ROOT ? root_get(*(Root *)edge->location) : NULL_REF;
    if (!ref_is_null(object) && !table_has_pointer(&threads->in_frames, ref_data(object, 0)))
        write_root(threads, HPROF_ROOT_JNI_LOCAL, object, (uint32_t)HPROF_NO_FRAME);
}

// What the VM's own threads hold, such as the compiler's, they hold only for the moment.
static void visit_thread(Mutator *mutator, void *context) {
    Threads *threads = context;
    JavaThread *thread = (JavaThread *)mutator;
    gc_thread_process_roots(&thread->gc);
    if (!thread->shared_object || ref_is_null(thread_object(thread))) return;
    bool is_carrier = virtual_thread_mount(thread) && !ref_same(root_get(thread->current), thread_object(thread));
    threads->serial++;
    threads->visit(threads, is_carrier ? root_get(thread->current) : thread_object(thread), stack_walk_start(thread));
    threads->serial += is_carrier;
    if (is_carrier) threads->visit(threads, thread_object(thread), stack_walk_start_on_carrier(thread));
    if (threads->walk.follow) walk_thread(&threads->walk, &thread->gc);
    table_free(&threads->in_frames);
}

void threads_write_records(Writer *writer) {
    Threads threads = {.writer = writer, .visit = write_frames};
    write_trace(&threads, 0, 0);
    handshake_all(visit_thread, &threads);
}

// The handle in which the VM keeps a running thread's Thread would only repeat that root.
static void write_global_root(Slot *slot, void *context) {
    Writer *writer = context;
    Ref object = gc_load(slot);
    if (ref_is_null(object)) return;
    bool is_thread = class_is_subtype(object_class(object), known.Thread);
    const JavaThread *thread = is_thread ? *(JavaThread **)ref_data(object, known.Thread_eetop) : NULL;
    if (thread && thread->shared_object == slot && !ref_is_null(thread_object(thread))) return;
    output_begin_entry(&writer->output, HPROF_ROOT_JNI_GLOBAL, 16);
    put_id(&writer->output, writer_reach(writer, object));
    put_id(&writer->output, (uintptr_t)slot);
}

void threads_write_roots(Writer *writer) {
    handshake_all(visit_thread,
                  &(Threads){.walk.follow = write_other_root, .writer = writer, .visit = write_frame_roots});
    strong_handles_each(write_global_root, writer);
}
