#include "logging/log.h"
#include "tests/support/scratch.h"
#include "vm/runtime/library/jdk_home.h"
#include "vm/runtime/options/options.h"

#include <sys/stat.h>

#define PARSE(...) options_parse((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), false)
#define ACCEPT(...) cr_assert_eq(PARSE(__VA_ARGS__), OPTIONS_ACCEPTED, "%s", read_file("err"))

static void set_up(void) {
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
    scratch_enter_capturing();
}

TestSuite(options, .init = set_up, .fini = scratch_leave);

Test(options, sizes_and_switches_reach_their_fields_and_the_last_wins) {
    ACCEPT("-Xmx1g", "-Xmx64m", "-Xms8M", "-XX:ThreadStackSize=512", "-XX:+VerifyGC", "-XX:-DirectCodeRootClosure",
           "-Xint", "-Xnoclassgc", "-XX:MaxMetaspaceSize=20m", "-XX:CompileOnly=a.B::*");
    cr_assert(options.max_heap_bytes == 64 * MB && options.initial_heap_bytes == 8 * MB);
    cr_assert(options.thread_stack_bytes == 512 * KB && options.max_metadata_bytes == 20 * MB);
    cr_assert(options.verify_gc && !options.direct_code_root_closure && !options.use_compiler &&
              !options.class_unloading);
    cr_assert_str_eq(options.compile_only, "a.B::*");
    cr_assert_str_eq(read_file("err"), "");
}

Test(options, the_heap_is_a_quarter_of_memory) {
    ACCEPT("-XX:MaxRAM=2g");
    cr_assert_eq(options.max_heap_bytes, 512 * MB);
}

Test(options, or_half_of_a_small_one) {
    ACCEPT("-XX:MaxRAM=200m");
    cr_assert_eq(options.max_heap_bytes, 100 * MB);
}

Test(options, or_the_share_asked_for) {
    ACCEPT("-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=62.5");
    cr_assert_eq(options.max_heap_bytes, 640 * MB);
}

Test(options, but_never_less_than_the_initial_heap) {
    ACCEPT("-XX:MaxRAM=1g", "-Xms600m");
    cr_assert_eq(options.max_heap_bytes, 600 * MB);
}

Test(options, definitions_and_module_options_become_properties) {
    ACCEPT("-Da=1", "-Da=b=c", "-Dempty", "--add-opens=m/p=x", "--add-opens=m/q=x", "--module-path=mods",
           "-XX:MaxDirectMemorySize=1k", "-Djava.class.path=x.jar", "-Dsun.java.command=Main");
    const char *expected[][2] = {
        {"a", "b=c"},
        {"empty", ""},
        {"jdk.module.addopens.0", "m/p=x"},
        {"jdk.module.addopens.1", "m/q=x"},
        {"jdk.module.path", "mods"},
        {"sun.nio.MaxDirectMemorySize", "1024"},
        {"java.class.path", "x.jar"},
        {"java.home", options.own_home},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) cr_assert_str_eq(options_property(expected[i][0]), expected[i][1]);
    cr_assert_eq(options.vm_arguments.count, 7, "the launcher's own two are not shown to the program");
}

Test(options, assertion_rules_keep_their_order) {
    ACCEPT("-ea", "-da:com.acme...", "-enableassertions:com.acme.Main", "-ea:...", "-esa", "-dsa");
    cr_assert(options.user_assertions && !options.system_assertions);
    cr_assert_eq(options.assertion_rules.count, 3);
    const AssertionRule *rules = options.assertion_rules.items;
    cr_assert(strcmp(rules[0].name, "com.acme") == 0 && rules[0].is_package && !rules[0].is_enabled);
    cr_assert(strcmp(rules[1].name, "com.acme.Main") == 0 && !rules[1].is_package && rules[1].is_enabled);
    cr_assert(strcmp(rules[2].name, "") == 0 && rules[2].is_package);
}

Test(options, tool_options_come_first_and_may_be_quoted) {
    setenv("JAVA_TOOL_OPTIONS", " -Xmx32m\t-Dname='two words'\"!\" -Xss2m\r\n", true);
    ACCEPT("-Xmx48m");
    cr_assert(options.max_heap_bytes == 48 * MB && options.thread_stack_bytes == 2 * MB);
    cr_assert_str_eq(options_property("name"), "two words!");
    assert_contains(read_file("err"), "Picked up JAVA_TOOL_OPTIONS:  -Xmx32m");
}

Test(options, hotspots_tuning_flags_bring_one_warning) {
    ACCEPT("-XX:+UseG1GC", "-XX:+UnlockExperimentalVMOptions", "-XX:G1HeapRegionSize=4m", "-Xshare:auto", "-Xmn8m");
    cr_assert_str_eq(read_file("err"), "rapidan warning: ignoring options that mean nothing here: -XX:+UseG1GC "
                                       "-XX:G1HeapRegionSize=4m -Xshare:auto -Xmn8m\n");
}

Test(options, unknown_flags_can_be_ignored) {
    ACCEPT("-XX:+Nonsense", "-Xnonsense", "-XX:+IgnoreUnrecognizedVMOptions");
}

Test(options, old_logging_flags_select_tags) {
    ACCEPT("-XX:+TraceSafepointCleanupTime", "-verbose", "-XX:+PrintGCDetails", "-Xloggc:a:b.log");
    cr_assert(log_is_enabled(LEVEL_INFO, TAGS_SAFEPOINTCLEANUP) && log_is_enabled(LEVEL_INFO, TAGS_CLASS_UNLOAD));
    LOG_INFO(TAGS_GC_HEAP, "detail");
    assert_contains(read_file("a:b.log"), "[info][gc,heap] detail");
    assert_contains(read_file("out"), "-XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* instead.");
}

Test(options, a_malformed_option_is_named) {
    const char *cases[][2] = {
        {"-Xmx1.5g", "Invalid maximum heap size: -Xmx1.5g\n"},
        {"-Xmx0", "Invalid maximum heap size: -Xmx0\n"},
        {"-Xms", "Invalid initial heap size: -Xms\n"},
        {"-Xss2g", "Invalid thread stack size: -Xss2g\nThe specified size exceeds the maximum representable size.\n"},
        {"-Xfoo", "Unrecognized option: -Xfoo\n"},
        {"-eaX", "Unrecognized option: -eaX\n"},
        {"-XX:", "Unrecognized VM option ''\n"},
        {"-XX:+Nonsense", "Unrecognized VM option 'Nonsense'\n"},
        {"-XX:+VerifyCG", "Unrecognized VM option 'VerifyCG'\nDid you mean '(+/-)VerifyGC'?\n"},
        {"-XX:MaxMetaSpaceSize=1g",
         "Unrecognized VM option 'MaxMetaSpaceSize=1g'\nDid you mean 'MaxMetaspaceSize=<value>'?\n"},
        {"-XX:VerifyGC", "Missing +/- setting for VM option 'VerifyGC'\n"},
        {"-XX:+VerifyGC=1", "Improperly specified VM option 'VerifyGC=1'\n"},
        {"-XX:+MaxRAM", "Unexpected +/- setting in VM option 'MaxRAM'\n"},
        {"-XX:MaxRAM", "Improperly specified VM option 'MaxRAM'\n"},
        {"-XX:MaxRAMPercentage=nan", "MaxRAMPercentage=nan is outside the allowed range [ 0 ... 100 ]\n"
                                     "Improperly specified VM option 'MaxRAMPercentage=nan'\n"},
        {"-agentlib:jdwp",
         "The debugger is not supported, since rapidan has only the JVMTI that Java agents need: -agentlib:jdwp\n"},
        {"-Xlog:foo", "Invalid -Xlog option '-Xlog:foo', see error log for details.\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("err", "");
        while (options.vm_arguments.count) free(VECTOR_POP(&options.vm_arguments));
        OptionsVerdict expected = strstr(cases[i][1], "Unrecognized") ? OPTIONS_UNKNOWN : OPTIONS_MALFORMED;
        cr_assert_eq(PARSE(cases[i][0]), expected, "%s", cases[i][0]);
        cr_assert_str_eq(read_file("err"), cases[i][1]);
    }
}

Test(options, an_impossible_heap_is_refused) {
    cr_assert_eq(PARSE("-Xms2g", "-Xmx1g"), OPTIONS_IMPOSSIBLE);
    cr_assert_str_eq(read_file("out"), "Error occurred during initialization of VM\n"
                                       "Initial heap size set to a larger value than the maximum heap size\n");
}

static void make_jdk(const char *home, const char *release) {
    cr_assert(!mkdir(home, 0700) && !chdir(home) && !mkdir("lib", 0700));
    write_file("release", release);
    write_file("lib/modules", "");
    write_file("lib/libjli.so", "");
    cr_assert_eq(chdir(".."), 0);
}

Test(options, java_home_counts_only_if_it_is_a_known_jdk) {
    make_jdk("my jdk", "IMPLEMENTOR=\"x\"\r\nJAVA_VERSION=\"17.0.2\"\r\n");
    make_jdk("newer", "JAVA_VERSION=\"26\"\n");
    setenv("JAVA_HOME", "my jdk", true);
    char *home = jdk_home_find(NULL);
    assert_contains(home, "/my jdk");
    free(home);
    setenv("JAVA_HOME", "newer", true);
    home = jdk_home_find(NULL);
    cr_assert(!home || !strstr(home, "newer"));
    free(home);
}

Test(options, a_jdk_that_is_asked_for_is_never_replaced) {
    make_jdk("older", "JAVA_VERSION=\"1.8.0_292\"\n");
    cr_assert_eq(PARSE("--jdk=older"), OPTIONS_IMPOSSIBLE);
    assert_contains(read_file("err"), "'older' is a JDK 8. rapidan needs a JDK 17, 21 or 25.");
    cr_assert_null(jdk_home_find("nowhere"));
    assert_contains(read_file("err"), "there is no JDK in 'nowhere'. rapidan needs a JDK 17, 21 or 25.\nInstall one");
}
