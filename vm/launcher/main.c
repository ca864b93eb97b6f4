// `rapidan`: hands the command line to the JDK's own launcher library, libjli, and has it load the libjvm.so that lies
// beside this program in place of HotSpot's.
#include "support/descriptors.h"
#include "support/leak_checker.h"
#include "support/machine.h"
#include "support/parse.h"
#include "support/text.h"
#include "support/vector.h"
#include "vm/diagnostics/leaks/command.h"
#include "vm/launcher/help.h"
#include "vm/launcher/programs.h"
#include "vm/launcher/tools.h"
#include "vm/runtime/library/jdk_home.h"

#include <dlfcn.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

typedef VECTOR(char *) Arguments; // Laid out as libjli's JLI_List.

typedef struct {
    void (*init_argument_processing)(bool has_java_arguments, bool disable_argument_files);
    bool (*add_arguments_from_variable)(Arguments *list, const char *name);
    Arguments *(*expand_argument)(const char *argument, bool expand_source_option); // NULL: it stays as it is.
    int (*launch)(int count, char **arguments, int java_count, const char **java_arguments, int class_path_count,
                  const char **class_path, const char *full_version, const char *dot_version, const char *program_name,
                  const char *launcher_name, bool has_java_arguments, bool expand_wildcards, bool is_windowed,
                  int unused);
} Jli;

static bool is_one_of(const char *argument, const char *const *words) {
    for (; *words; words++)
        if (strcmp(argument, *words) == 0) return true;
    return false;
}

static bool takes_value(const char *option) {
    static const char *const OPTIONS[] = {
        "-cp",
        "-classpath",
        "--class-path",
        "-p",
        "--module-path",
        "--upgrade-module-path",
        "--add-modules",
        "--limit-modules",
        "--add-exports",
        "--add-opens",
        "--add-reads",
        "--patch-module",
        "--enable-native-access",
        "-m",
        "--module",
        "-d",
        "--describe-module",
        "--source",
        NULL,
    };
    return is_one_of(option, OPTIONS);
}

typedef struct {
    const char *chosen_jdk;
    FILE *help_stream; // NULL unless help is asked for.
    bool lists_programs, reads_dump;
    int run_position; // Of --run among the arguments, or 0.
} OwnOptions;

// Finds what must be known before libjli is loaded, among the options that come before the program.
static OwnOptions read_own_options(int count, char **arguments) {
    static const char *const HELP_ON_STDOUT[] = {"--help", "--help-extra", NULL};
    static const char *const HELP_ON_STDERR[] = {"-h", "-help", "-?", "-X", NULL};
    static const char *const MAIN_MODULE[] = {"-m", "--module", NULL};
    OwnOptions own = {0};
    for (int i = 1; i < count && (arguments[i][0] == '-' || arguments[i][0] == '@');
         i += 1 + takes_value(arguments[i])) {
        const char *option = arguments[i];
        if (is_one_of(option, MAIN_MODULE) || after_prefix(option, "--module=")) break;
        if (after_prefix(option, "--jdk=")) own.chosen_jdk = after_prefix(option, "--jdk=");
        if (is_one_of(option, HELP_ON_STDOUT)) own.help_stream = stdout;
        if (is_one_of(option, HELP_ON_STDERR)) own.help_stream = stderr;
        if (strcmp(option, "--list") == 0) own.lists_programs = true;
        if (strcmp(option, "--leaks") == 0) own.reads_dump = true;
        if (strcmp(option, "--run") == 0) own.run_position = i;
        // An argument file may name the program, and then what follows is the program's.
        if (option[0] == '@' || own.run_position) break;
    }
    return own;
}

static bool open_jli(const char *home, Jli *jli) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/lib/libjli.so", home);
    void *library = dlopen(path.chars, RTLD_NOW | RTLD_GLOBAL);
    if (library && (jli->init_argument_processing = dlsym(library, "JLI_InitArgProcessing")) &&
        (jli->add_arguments_from_variable = dlsym(library, "JLI_AddArgsFromEnvVar")) &&
        (jli->expand_argument = dlsym(library, "JLI_PreprocessArg")) && (jli->launch = dlsym(library, "JLI_Launch")))
        return true;
    fprintf(stderr, "Error: cannot use the JDK's launcher library: %s\n", dlerror());
    return false;
}

// Adds JDK_JAVA_OPTIONS and the contents of @files.
static void expand_arguments(const Jli *jli, int count, char **arguments, Arguments *expanded) {
    jli->init_argument_processing(false, false);
    VECTOR_PUSH(expanded, arguments[0]);
    jli->add_arguments_from_variable(expanded, "JDK_JAVA_OPTIONS");
    for (int i = 1; i < count; i++) {
        Arguments *contents = jli->expand_argument(arguments[i], true);
        if (!contents) {
            VECTOR_PUSH(expanded, arguments[i]);
            continue;
        }
        for (size_t j = 0; j < contents->count; j++) VECTOR_PUSH(expanded, contents->items[j]);
        VECTOR_FREE(contents);
        free(contents);
    }
}

// libjli takes the last VM that is named before the first argument that is no option. Naming ours just there means that
// nothing, not even -server, can bring in HotSpot.
static void name_our_vm(Arguments *arguments, char *option) {
    size_t place = 1;
    while (place < arguments->count && arguments->items[place][0] == '-') {
        size_t next = place + 1 + takes_value(arguments->items[place]);
        if (next > arguments->count) break;
        place = next;
    }
    VECTOR_PUSH(arguments, NULL);
    memmove(&arguments->items[place + 1], &arguments->items[place], (arguments->count - 1 - place) * sizeof(char *));
    arguments->items[place] = option;
}

// The folder of this program. NULL if libjvm.so is not there.
static char *find_own_folder(void) {
    char *folder = realpath("/proc/self/exe", NULL);
    if (!folder) {
        perror("Error: rapidan cannot find itself through /proc/self/exe");
        return NULL;
    }
    *strrchr(folder, '/') = '\0';
    SCOPED_TEXT(library);
    text_printf(&library, "%s/libjvm.so", folder);
    if (access(library.chars, R_OK) == 0) return folder;
    fprintf(stderr, "Error: %s is missing. It must stay beside the rapidan program.\n", library.chars);
    free(folder);
    return NULL;
}

// Puts a class path in place of --run. The program's own options go first, so that the user's win.
static bool spell_out_run(const char *folder, int run_position, int *count, char ***arguments) {
    char **given = *arguments;
    if (run_position + 1 == *count) {
        fputs("Error: --run needs the name of a bundled program. See rapidan --list.\n", stderr);
        return false;
    }
    Program program;
    if (!programs_find(folder, given[run_position + 1], &program)) return false;
    static Arguments spelled;
    VECTOR_PUSH(&spelled, given[0]);
    for (char *option; (option = strtok_r(program.options, " ", &program.options));) VECTOR_PUSH(&spelled, option);
    for (int i = 1; i < *count; i++) {
        if (i == run_position) VECTOR_PUSH(&spelled, "-cp");
        VECTOR_PUSH(&spelled, i == run_position ? program.class_path : given[i]);
    }
    *count = (int)spelled.count;
    *arguments = spelled.items;
    return true;
}

int main(int count, char **arguments) {
    leak_checker_ignore_this_thread(); // libjli frees little of the command line. The VM gets a thread of its own.
    descriptors_fill_standard_places();
    // Each further arena would take 64 MiB of address space, and keep what is freed there from the other threads.
    if (machine_address_space_bytes() != SIZE_MAX) mallopt(M_ARENA_MAX, 1);
    static char *folder; // Needed until the process ends.
    if (!(folder = find_own_folder())) return 1;
    const char *jdk_of_home = tools_run_if_named(folder, arguments);
    OwnOptions own = read_own_options(count, arguments);
    if (own.help_stream || (count < 2 && !getenv("JDK_JAVA_OPTIONS"))) {
        help_print(own.help_stream ? own.help_stream : stderr);
        return own.help_stream ? 0 : 1;
    }
    if (own.reads_dump) return rapidan_report_leaks(count - 1, arguments + 1);
    if (own.lists_programs) return programs_list(folder, stdout) ? 0 : 1;
    if (own.run_position && !spell_out_run(folder, own.run_position, &count, &arguments)) return 1;

    char *home = jdk_home_find(own.chosen_jdk ?: jdk_of_home);
    Jli jli;
    bool has_jli = home && open_jli(home, &jli);
    free(home);
    if (!has_jli) return 1;

    static Arguments expanded; // libjli keeps pointers into it.
    expand_arguments(&jli, count, arguments, &expanded);
    Text vm_option = {0};
    text_printf(&vm_option, "-XXaltjvm=%s", folder);
    name_our_vm(&expanded, vm_option.chars);
    VECTOR_PUSH(&expanded, NULL);
    return jli.launch((int)expanded.count - 1, expanded.items, 0, NULL, 0, NULL, RAPIDAN_VERSION, "0.0", "rapidan",
                      "rapidan", false, true, false, 0);
}

#ifdef __SANITIZE_ADDRESS__
// A request that malloc cannot meet is the program's OutOfMemoryError, not a fault.
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "allocator_may_return_null=1";
}
#endif
