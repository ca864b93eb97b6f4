// Fuzzes -Xlog. Each line is one option: it is applied and can be logged with, or it is refused and changes nothing.
#include "logging/config.h"
#include "logging/outputs.h"
#include "support/check.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/target.h"

#include <string.h>

static void describe_outputs(Text *description) {
    for (const LogOutput *output = &log_stdout; output; output = output->next) {
        text_printf(description, "%s %u", output->name, output->decorators.chosen);
        text_append(description, (const char *)output->levels, sizeof output->levels);
    }
}

static bool has_no_trace_if_refused(const char *line) {
    SCOPED_TEXT(option);
    SCOPED_TEXT(before);
    SCOPED_TEXT(after);
    text_printf(&option, "-Xlog:%s", line);
    describe_outputs(&before);
    bool is_heard = !log_is_enabled(LEVEL_ERROR, TAGS_LOGGING) || log_stdout.levels[TAGS_LOGGING] <= LEVEL_ERROR;
    size_t written_before = sandbox_written_bytes();
    if (log_configure(option.chars)) return true;
    describe_outputs(&after);
    bool is_unchanged = before.length == after.length && memcmp(before.chars, after.chars, before.length) == 0;
    return is_unchanged && (!is_heard || sandbox_written_bytes() > written_before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    SCOPED_TEXT(input);
    text_append(&input, (const char *)data, size_bytes);
    sandbox_enter();
    bool is_sound = true;
    for (char *rest = input.chars; rest && is_sound;) {
        const char *line = strsep(&rest, "\n");
        is_sound = has_no_trace_if_refused(line);
        LOG_INFO((TagSet)(size_bytes % TAG_SET_COUNT), "%s", line);
    }
    sandbox_leave();
    CHECK(is_sound, "an option was refused without a word, or changed the outputs");
    return 0;
}
