#include "logging/config.h"
#include "logging/log.h"
#include "logging/outputs.h"
#include "tests/support/scratch.h"

#include <glob.h>
#include <sys/stat.h>

enum { WRITERS = 4, LINES_EACH = 500, PADDING = 5000 };

TestSuite(output, .init = scratch_enter_capturing, .fini = scratch_leave, .timeout = 60);

static bool exists(const char *path) { return access(path, F_OK) == 0; }

Test(output, a_file_name_takes_the_first_pid_and_start_time) {
    cr_assert(log_configure("-Xlog:gc:file=\"a b:%p-%t-%p.log\""));
    SCOPED_TEXT(pattern);
    text_printf(&pattern, "a b:%d-2[0-9][0-9][0-9]-*-*_*-*-*-%%p.log", getpid());
    glob_t found;
    cr_assert_eq(glob(pattern.chars, 0, NULL, &found), 0);
    globfree(&found);
}

Test(output, files_rotate_round_and_round) {
    cr_assert(log_configure("-Xlog:gc:x:none:filecount=2,filesize=4"));
    for (int line = 0; line < 7; line++) LOG_INFO(TAGS_GC, "%d", line);
    cr_assert_str_eq(read_file("x.0"), "4\n5\n");
    cr_assert_str_eq(read_file("x.1"), "2\n3\n");
    cr_assert_str_eq(read_file("x"), "6\n");
    cr_assert_not(exists("x.2"));
}

Test(output, the_file_of_an_earlier_run_is_kept_unless_the_count_is_zero) {
    write_file("kept", "old\n");
    write_file("kept.00", "older\n");
    write_file("lost", "old\n");
    cr_assert(log_configure("-Xlog:gc:kept:none:filecount=12"));
    cr_assert(log_configure("-Xlog:gc:lost:none:filecount=0,filesize=1"));
    LOG_INFO(TAGS_GC, "new");
    cr_assert_str_eq(read_file("kept.00"), "older\n");
    cr_assert_str_eq(read_file("kept.01"), "old\n");
    cr_assert_str_eq(read_file("kept"), "new\n");
    cr_assert_str_eq(read_file("lost"), "new\n");
    cr_assert_not(exists("lost.0"));
}

Test(output, a_full_disk_is_reported_once_and_other_outputs_go_on) {
    cr_assert_eq(symlink("/dev/full", "full"), 0);
    cr_assert(log_configure("-Xlog:gc:full::filesize=1"));
    cr_assert(log_configure("-Xlog:gc::none"));
    LOG_INFO(TAGS_GC, "one");
    LOG_INFO(TAGS_GC, "two");
    cr_assert_str_eq(read_file("out"), "one\ntwo\n");
    cr_assert_str_eq(read_file("err"), "Could not write to log file 'full': No space left on device. The program goes "
                                       "on, and log lines may be lost.\n");
    cr_assert_not(exists("full.0"), "what is no plain file is never renamed");
}

Test(output, a_file_that_cannot_be_opened_for_writing_stops_nothing) {
    cr_assert_eq(symlink("loop", "loop"), 0);
    cr_assert(log_configure("-Xlog:gc:loop"));
    LOG_INFO(TAGS_GC, "lost");
    assert_contains(read_file("err"), "Could not open log file 'loop'");
}

static void *write_lines(void *writer) {
    for (int line = 0; line < LINES_EACH; line++)
        LOG_INFO(TAGS_GC, "%d %d%*s.", (int)(intptr_t)writer, line, PADDING, "");
    return NULL;
}

static void assert_racing_lines_are_whole_and_in_order(void) {
    cr_assert(log_configure("-Xlog:gc::none"));
    pthread_t writers[WRITERS];
    for (intptr_t i = 0; i < WRITERS; i++) pthread_create(&writers[i], NULL, write_lines, (void *)i);
    for (int i = 0; i < WRITERS; i++) pthread_join(writers[i], NULL);
    log_flush();
    long next_lines[WRITERS] = {0};
    for (char *at = (char *)read_file("out"); *at; at += PADDING + 2) {
        long writer = strtol(at, &at, 10);
        bool is_next = writer >= 0 && writer < WRITERS && strtol(at, &at, 10) == next_lines[writer]++;
        cr_assert(is_next && at[PADDING] == '.' && at[PADDING + 1] == '\n');
    }
    for (int i = 0; i < WRITERS; i++) cr_assert_eq(next_lines[i], LINES_EACH);
}

Test(output, lines_of_many_threads_never_interleave) { assert_racing_lines_are_whole_and_in_order(); }

Test(output, nor_do_they_when_written_asynchronously) {
    log_start_async(50 * MB);
    assert_racing_lines_are_whole_and_in_order();
}

Test(output, asynchronous_logging_drops_and_counts_what_a_stuck_output_cannot_take) {
    cr_assert(log_configure("-Xlog:gc::level,tags"));
    log_start_async(100 * KB);
    lock_acquire(&log_outputs_lock);
    pthread_t writer;
    pthread_create(&writer, NULL, write_lines, NULL);
    pthread_join(writer, NULL);
    lock_release(&log_outputs_lock);
    log_flush();
    assert_contains(read_file("out"), "[info][gc] 0 9 ");
    assert_contains(read_file("out"), ".\n[warning][  ]    490 messages dropped due to async logging\n");
}
