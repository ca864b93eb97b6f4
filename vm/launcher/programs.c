// Reads the index that programs/bundle.py writes: a header, then a line of tab-separated fields for each program.
#include "vm/launcher/programs.h"

#include "support/parse.h"
#include "support/text.h"
#include "support/vector.h"

#include <errno.h>
#include <string.h>

static const char INDEX_HEADER[] = "rapidan programs 1\n";

typedef struct {
    char *name, *options, *summary; // Pieces of one line, which starts with the name.
} Entry;

// Read once, and kept until the process ends.
static VECTOR(Entry) entries;

static bool read_entries(FILE *file) {
    char header[sizeof(INDEX_HEADER)];
    if (!fgets(header, sizeof(header), file) || strcmp(header, INDEX_HEADER) != 0) return false;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0; line = NULL, capacity = 0) {
        Entry entry = {.name = strsep(&line, "\t")};
        entry.options = strsep(&line, "\t");
        entry.summary = strsep(&line, "\n");
        VECTOR_PUSH(&entries, entry);
        if (!entry.summary) return false;
    }
    free(line);
    return true;
}

static bool read_index(const char *home) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/programs/index", home);
    FILE *file = fopen(path.chars, "re");
    if (!file) {
        fprintf(stderr, "Error: cannot read the list of bundled programs, %s: %s\n", path.chars, strerror(errno));
        return false;
    }
    bool is_sound = read_entries(file);
    fclose(file);
    if (!is_sound) fprintf(stderr, "Error: %s is damaged, or from another version of rapidan.\n", path.chars);
    return is_sound;
}

bool programs_list(const char *home, FILE *stream) {
    if (!read_index(home)) return false;
    for (size_t i = 0; i < entries.count; i++)
        fprintf(stream, "%-16s %s\n", entries.items[i].name, entries.items[i].summary);
    return true;
}

bool programs_find(const char *home, const char *name, Program *program) {
    if (!read_index(home)) return false;
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < entries.count; i++) {
        const Entry *entry = &entries.items[i];
        if (strcmp(entry->name, name) == 0) {
            Text class_path = {0};
            text_printf(&class_path, "%s/programs/classes:%s/api/rapidan.jar", home, home);
            *program = (Program){.class_path = class_path.chars, .options = entry->options};
            return true;
        }
        suggestion_consider(&suggestion, entry->name);
    }
    fprintf(stderr, "Error: no bundled program is called '%s'. ", name);
    if (suggestion.nearest) fprintf(stderr, "Did you mean '%s'? ", suggestion.nearest);
    fputs("See rapidan --list.\n", stderr);
    return false;
}
