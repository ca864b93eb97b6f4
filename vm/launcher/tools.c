#include "vm/launcher/tools.h"

#include "support/parse.h"
#include "support/text.h"
#include "support/vector.h"
#include "vm/runtime/library/jdk_home.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

// Follows the links from the path that was run, as far as the first that lies in a home. Leaves that one in `path`.
static char *find_jdk_on_the_way(Text *path) {
    for (;;) {
        const char *slash = strrchr(path->chars, '/');
        size_t folder_length = slash ? (size_t)(slash + 1 - path->chars) : 0;
        char target[PATH_MAX];
        ssize_t length = readlink(path->chars, target, sizeof target);
        if (length <= 0) return NULL;
        SCOPED_TEXT(jdk);
        SCOPED_TEXT(library);
        text_printf(&jdk, "%.*s../jdk", (int)folder_length, path->chars);
        text_printf(&library, "%.*s../lib/libjli.so", (int)folder_length, path->chars);
        if (readlink(jdk.chars, &(char){0}, 1) > 0 && access(library.chars, F_OK) == 0)
            return realpath(jdk.chars, NULL);
        path->length = target[0] == '/' ? 0 : folder_length;
        text_append(path, target, (size_t)length);
    }
}

// The JDK's own launcher of the tool knows its main class and its options.
static _Noreturn void run_tool(const char *jdk, const char *name, const char *own_folder, char **arguments) {
    Text program = {0}, vm = {0};
    text_printf(&program, "%s/bin/%s", jdk, name);
    text_printf(&vm, "-J-XXaltjvm=%s", own_folder);
    VECTOR(char *) command = {0};
    VECTOR_PUSH(&command, program.chars);
    VECTOR_PUSH(&command, vm.chars);
    // Left to itself, jshell runs snippets in another VM, through the debugger.
    bool needs_engine = strcmp(name, "jshell") == 0;
    for (char **each = arguments + 1; *each; each++) needs_engine &= !after_prefix(*each, "--execution");
    if (needs_engine) VECTOR_PUSH(&command, "--execution=local");
    for (char **each = arguments + 1; *each; each++) // The launcher takes the last VM that is named.
        if (!words_have(" -J-server -J-client ", *each)) VECTOR_PUSH(&command, *each);
    VECTOR_PUSH(&command, NULL);
    execv(program.chars, command.items);
    fprintf(stderr, "Error: cannot run %s: %s\n", program.chars, strerror(errno));
    _exit(1);
}

const char *tools_run_if_named(const char *own_folder, char **arguments) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s", (const char *)getauxval(AT_EXECFN));
    const char *first_name = memory_copy_string(basename(path.chars)), *jdk = find_jdk_on_the_way(&path);
    SCOPED_TEXT(tool);
    text_printf(&tool, "%s/bin/%s", own_folder, first_name);
    bool is_tool = !words_have(" java rapidan ", first_name) && access(tool.chars, F_OK) == 0;
    const char *name = jdk ? basename(path.chars) : is_tool ? first_name : "java";
    if (strcmp(name, "java") == 0) return jdk;
    if (!jdk && !(jdk = jdk_home_find(NULL))) _exit(1); // The JDK of the build is gone.
    run_tool(jdk, name, own_folder, arguments);
}
