#include "gc/gc.h"
#include "logging/file.h"
#include "support/clock.h"
#include "support/console.h"
#include "support/lock.h"
#include "vm/diagnostics/hprof/writer.h"
#include "vm/runtime/diagnostics_host.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/safepoint.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_text(const void *one, const void *other) { return strcmp(one, other) == 0; }

uint64_t writer_text(Writer *writer, const char *text) {
    size_t length = strlen(text);
    char *known_text = table_find(&writer->texts, hash_bytes(text, length), is_same_text, text);
    if (known_text) return (uintptr_t)known_text;
    char *copy = arena_copy(&writer->arena, text, length + 1);
    table_add(&writer->texts, hash_bytes(text, length), copy);
    output_begin_record(&writer->output, HPROF_TEXT, sizeof(uint64_t) + length);
    put_id(&writer->output, (uintptr_t)copy);
    put_bytes(&writer->output, text, length);
    return (uintptr_t)copy;
}

static void write_notes(Writer *writer) {
    for (Note *note = writer->notes.items; note < writer->notes.items + writer->notes.count; note++) {
        uint64_t text = writer_text(writer, note->text);
        output_begin_record(&writer->output, HPROF_NOTE, 20);
        put_id(&writer->output, note->array_id);
        put(&writer->output, note->index, 4);
        put_id(&writer->output, text);
        free(note->text);
    }
}

static void write_all(Writer *writer) {
    put_bytes(&writer->output, HPROF_MAGIC, sizeof HPROF_MAGIC);
    put(&writer->output, sizeof(uint64_t), 4);
    put(&writer->output, (uint64_t)(clock_wall_ns() / NS_PER_MS), 8);
    classes_write_records(writer);
    threads_write_records(writer);
    classes_write_entries(writer);
    threads_write_roots(writer);
    objects_write_reached(writer);
    output_begin_record(&writer->output, HPROF_END, 0);
    write_notes(writer);
}

int heap_dump_write(DumpTarget *target) {
    Writer writer = {.is_outline = target->is_outline};
    if (!output_open(&writer.output, target)) return ENOMEM;
    writer.classes = memory_try_reserve(MAX_CLASS_IDS * sizeof(DumpedClass));
    if (writer.classes && walk_try_begin(&writer.walk)) {
        write_all(&writer);
        walk_end(&writer.walk);
    } else {
        writer.output.error = ENOMEM;
    }
    for (size_t i = 0; i < writer.listed.count; i++) VECTOR_FREE(&writer.classes[writer.listed.items[i]->id].fields);
    if (writer.classes) memory_unreserve(writer.classes, MAX_CLASS_IDS * sizeof(DumpedClass));
    VECTOR_FREE(&writer.unwritten);
    VECTOR_FREE(&writer.listed);
    VECTOR_FREE(&writer.notes);
    table_free(&writer.texts);
    arena_free(&writer.arena);
    return output_close(&writer.output);
}

typedef struct {
    int descriptor, gzip_level, error;
} Request;

static void write_requested(void *context) {
    Request *request = context;
    request->error =
        heap_dump_write(&(DumpTarget){.descriptor = request->descriptor, .gzip_level = request->gzip_level});
}

// Dumps take turns, and the VM's exit takes the last, so that it leaves no file unfinished.
static Lock turn_lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition turn_ended;
static bool is_turn_taken;

static void take_turn(void) {
    BLOCKED_SCOPE_IF_RUNNING();
    LOCKED_SCOPE(&turn_lock);
    while (is_turn_taken) condition_wait(&turn_ended, &turn_lock);
    is_turn_taken = true;
}

static void end_turn(void) {
    LOCKED_SCOPE(&turn_lock);
    is_turn_taken = false;
    condition_signal(&turn_ended);
}

void diagnostics_host_vm_exits(void) {
    if (!world_is_stopped_by_me()) take_turn();
}

static int write_file(const char *path, bool collects_first, int gzip_level, Text *said) {
    Request request = {open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), gzip_level, .error = 0};
    if (request.descriptor < 0) {
        int error = errno;
        text_printf(said, "Unable to create %s: %s\n", path, strerror(error));
        return error;
    }
    int64_t start_ns = clock_now_ns();
    if (collects_first) gc_collect(GC_CAUSE_EXPLICIT);
    safepoint_run("HeapDumper", write_requested, &request);
    if (close(request.descriptor) && !request.error) request.error = errno;
    struct stat facts = {0};
    if (request.error || stat(path, &facts)) {
        text_printf(said, "Unable to write %s: %s\n", path, strerror(request.error ?: errno));
        unlink(path);
    } else {
        text_printf(said, "Heap dump file created [%ld bytes in %.3f secs]\n", facts.st_size,
                    (double)(clock_now_ns() - start_ns) / NS_PER_SECOND);
    }
    return request.error;
}

int heap_dump_to_file(const char *path, bool collects_first, int gzip_level, Text *said) {
    take_turn();
    int error = write_file(path, collects_first, gzip_level, said);
    end_turn();
    return error;
}

static void dump_for_error(const char *message) {
    SCOPED_TEXT(name);
    SCOPED_TEXT(said);
    const char *given = options.heap_dump_path;
    struct stat facts;
    bool is_folder = given && stat(given, &facts) == 0 && S_ISDIR(facts.st_mode);
    text_printf(&name, "%s%s%s", given ?: "", is_folder ? "/" : "", given && !is_folder ? "" : "java_pid%p.hprof");
    if (options.heap_dump_gzip_level && (!given || is_folder)) text_printf(&name, ".gz");
    char *path = file_name_expand(name.chars);
    console_output("java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path);
    write_file(path, false, (int)options.heap_dump_gzip_level, &said);
    console_output("%s", said.chars);
    free(path);
}

// Other threads that run out wait meanwhile, or they would drop what has filled the heap, or end the VM.
void diagnostics_host_out_of_memory(const char *message) {
    static bool has_dumped;
    if (!options.dump_heap_on_out_of_memory) return;
    take_turn();
    if (!has_dumped) dump_for_error(message);
    has_dumped = true;
    end_turn();
}
