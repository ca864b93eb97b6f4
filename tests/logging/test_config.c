#include "logging/config.h"
#include "logging/timer.h"
#include "tests/support/scratch.h"

#include <regex.h>

TestSuite(config, .init = scratch_enter_capturing, .fini = scratch_leave);

static void configure(const char *option) { cr_assert(log_configure(option), "%s: %s", option, read_file("out")); }

static void assert_matches(const char *text, const char *pattern) {
    regex_t compiled;
    cr_assert_eq(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    cr_assert_eq(regexec(&compiled, text, 0, NULL, 0), 0, "%s does not match %s", text, pattern);
    regfree(&compiled);
}

Test(config, warnings_go_to_stdout_before_any_option) {
    int evaluations = 0;
    LOG_INFO(TAGS_GC, "%d", ++evaluations);
    LOG_WARNING(TAGS_GC_INIT, "careful");
    cr_assert_eq(evaluations, 0);
    assert_matches(read_file("out"), "^\\[[0-9]+\\.[0-9]{3}s\\]\\[warning\\]\\[gc,init\\] careful\n$");
}

Test(config, a_selector_matches_exactly_or_with_a_star_at_least) {
    configure("-Xlog:HEAP+gc=Debug,class*");
    cr_assert(log_is_enabled(LEVEL_DEBUG, TAGS_GC_HEAP) && !log_is_enabled(LEVEL_TRACE, TAGS_GC_HEAP));
    cr_assert(!log_is_enabled(LEVEL_INFO, TAGS_GC) && !log_is_enabled(LEVEL_INFO, TAGS_GC_HEAP_EXIT));
    cr_assert(log_is_enabled(LEVEL_INFO, TAGS_CLASS_LOADER_DATA) && log_is_enabled(LEVEL_INFO, TAGS_CLASS_LOAD));
}

Test(config, the_last_match_wins) {
    configure("-Xlog:gc*,gc+init=off");
    cr_assert(log_is_enabled(LEVEL_INFO, TAGS_GC_STATS) && !log_is_enabled(LEVEL_ERROR, TAGS_GC_INIT));
    configure("-Xlog:gc+init=off,gc*");
    cr_assert(log_is_enabled(LEVEL_INFO, TAGS_GC_INIT));
}

Test(config, a_bare_option_is_everything_at_info) {
    configure("-Xlog");
    for (TagSet tags = 0; tags < TAG_SET_COUNT; tags++)
        cr_assert(log_is_enabled(LEVEL_INFO, tags) && !log_is_enabled(LEVEL_DEBUG, tags));
}

Test(config, safepoint_cleanup_has_two_spellings_and_one_timer) {
    { TIMED_SCOPE(TAGS_SAFEPOINTCLEANUP, "unheard"); }
    configure("-Xlog:safepoint+cleanup::tags");
    { TIMED_SCOPE(TAGS_SAFEPOINTCLEANUP, "mark nmethods"); }
    assert_matches(read_file("out"), "^\\[safepointcleanup\\] mark nmethods, [0-9]+\\.[0-9]{7} secs\n$");
    cr_assert_not(log_is_enabled(LEVEL_INFO, TAGS_SAFEPOINT));
}

Test(config, decorators_keep_their_order_and_pad_to_the_widest) {
    configure("-Xlog:gc*:stderr:tg,level");
    LOG_INFO(TAGS_GC, "a");
    LOG_WARNING(TAGS_GC_INIT, "b");
    LOG_INFO(TAGS_GC, "c");
    configure("-Xlog:gc:#1:none");
    LOG_INFO(TAGS_GC_INIT, "d");
    cr_assert_str_eq(read_file("err"), "[info][gc] a\n[warning][gc,init] b\n[info   ][gc     ] c\nd\n");
}

Test(config, every_decorator_has_its_form) {
    setenv("TZ", "JST-9", true);
    configure("-Xlog:gc::ti,p,hn,un,tn,um,tm,u,utc,t");
    LOG_INFO(TAGS_GC, "x");
    assert_matches(read_file("out"), "^\\[[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}\\+0900\\]\\[[0-9-]{10}T[0-9:.]{12}\\+0000\\]"
                                     "\\[[0-9.]+s\\]\\[[0-9]{13}ms\\]\\[[0-9]+ms\\]\\[[0-9]+ns\\]\\[[0-9]+ns\\]"
                                     "\\[[^]]+\\]\\[[0-9]+\\]\\[[0-9]+\\] x\n$");
}

Test(config, disable_silences_everything_so_far) {
    configure("-Xlog:gc:file=early.log");
    configure("-Xlog:disable");
    LOG_ERROR(TAGS_GC, "lost");
    configure("-Xlog:gc::none");
    LOG_INFO(TAGS_GC, "heard");
    cr_assert_str_eq(read_file("out"), "heard\n");
    cr_assert_str_eq(read_file("early.log"), "");
}

Test(config, a_wrong_option_is_explained_even_after_disable) {
    configure("-Xlog:disable");
    cr_assert_not(log_configure("-Xlog:gc=loud"));
    cr_assert_str_eq(read_file("err"), "Invalid level 'loud' in log selection.\n");
}

Test(config, stdout_can_be_switched_at_run_time_while_a_file_listens_on) {
    configure("-Xlog:gc:gc.log:none");
    configure("-Xlog:gc::none");
    log_select_on_stdout("gc=off");
    LOG_INFO(TAGS_GC, "one");
    log_select_on_stdout("gc");
    LOG_INFO(TAGS_GC, "two");
    cr_assert_str_eq(read_file("out"), "two\n");
    cr_assert_str_eq(read_file("gc.log"), "one\ntwo\n");
}

Test(config, a_wrong_option_is_explained_and_changes_nothing) {
    const char *cases[][2] = {
        {"-Xlog:gc,foo", "Invalid tag 'foo' in log selection.\n"},
        {"-Xlog:safepont", "Invalid tag 'safepont' in log selection. Did you mean 'safepoint'?\n"},
        {"-Xlog:gc,", "Invalid tag '' in log selection.\n"},
        {"-Xlog:*", "Invalid tag '' in log selection.\n"},
        {"-Xlog:gc=inf", "Invalid level 'inf' in log selection. Did you mean 'info'?\n"},
        {"-Xlog:gc::foo", "Invalid decorator 'foo'.\n"},
        {"-Xlog:gc::none,tags", "Invalid decorator 'none'.\n"},
        {"-Xlog:gc+gc", "Log selection contains duplicates of tag gc.\n"},
        {"-Xlog:gc+heap+exit+init+start+ref", "Too many tags in log selection 'gc' (can only have up to 5 tags).\n"},
        {"-Xlog:gc:foo=bar", "Unsupported log output type: foo=bar\n"},
        {"-Xlog:gc:#5", "Invalid output index '#5'\n"},
        {"-Xlog:gc:\"x", "Missing terminating quote in -Xlog option '\"x'\n"},
        {"-Xlog:gc:no/x.log", "Error opening log file 'no/x.log': No such file or directory\n"
                              "Initialization of output 'file=no/x.log' using options '(null)' failed.\n"},
        {"-Xlog:gc:x::foo=1", "Invalid option 'foo' for log file output.\n"
                              "Initialization of output 'file=x' using options 'foo=1' failed.\n"},
        {"-Xlog:gc:x::filecount=1001", "Invalid option: filecount must be in range [0, 1000]\n"
                                       "Initialization of output 'file=x' using options 'filecount=1001' failed.\n"},
    };
    configure("-Xlog:all=warning::none");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("out", "");
        cr_assert_not(log_configure(cases[i][0]), "%s", cases[i][0]);
        cr_assert_str_eq(read_file("out"), cases[i][1]);
        cr_assert_not(log_is_enabled(LEVEL_INFO, TAGS_GC), "%s", cases[i][0]);
    }
}

Test(config, a_doubtful_option_only_warns) {
    configure("-Xlog:gc+heap+init,gc+age=trace");
    configure("-Xlog:gc:stdout::filecount=1:x");
    const char *out = read_file("out");
    assert_contains(out,
                    "No tag set matches selection: gc+heap+init. Did you mean any of the following? gc+init gc+heap");
    assert_contains(out, "No tag set matches selection: gc+age.");
    assert_contains(out, "Output options for existing outputs are ignored.");
    assert_contains(out, "Ignoring excess -Xlog options: \"x\"");
}

Test(config, any_jumble_of_the_grammar_is_taken_or_explained, .timeout = 60) {
    const char *pieces[] = {":",    ":",      ",",      "+",          "*",         "=",     "\"", "#",
                            "1",    "gc",     "all",    "heap",       "trace",     "file=", "%p", "%",
                            "none", "uptime", "stderr", "filecount=", "filesize=", "\xff",  " "};
    unsigned seed = 3;
    for (int round = 0; round < 3000; round++) {
        SCOPED_TEXT(option);
        text_printf(&option, "-Xlog:%s", round % 2 ? "gc:" : "");
        for (int count = rand_r(&seed) % 8; count > 0; count--)
            text_printf(&option, "%s", pieces[rand_r(&seed) % COUNT_OF(pieces)]);
        configure("-Xlog:disable");
        log_select_on_stdout("logging");
        cr_assert_eq(truncate("out", 0), 0);
        cr_assert(log_configure(option.chars) || *read_file("out"), "%s fails without a word", option.chars);
    }
}
