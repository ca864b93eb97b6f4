#include "vm/runtime/jdk_home.h"

#include "support/console.h"
#include "support/parse.h"
#include "support/text.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WANTED_VERSION = 17, NOT_A_JDK = 0 };

static const char *const USUAL_PLACES[] = {
    "/usr/lib/jvm/*17*",           "/usr/lib/jvm/*", "/usr/lib64/jvm/*", "/usr/java/*", "/opt/java/*", "/opt/*jdk*",
    "~/.sdkman/candidates/java/*", "~/.jdks/*",
};

static const char ADVICE[] = "Install one (on Debian and Ubuntu: apt install openjdk-17-jdk-headless), or name one "
                             "with --jdk=DIR or JAVA_HOME.";

static bool has_file(const char *home, const char *name) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/%s", home, name);
    return access(path.chars, R_OK) == 0;
}

static long feature_version(const char *home) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/release", home);
    FILE *release = fopen(path.chars, "re");
    if (!release) return NOT_A_JDK;
    long version = NOT_A_JDK;
    char line[256];
    while (version == NOT_A_JDK && fgets(line, sizeof line, release)) {
        const char *digits = after_prefix(line, "JAVA_VERSION=\"");
        if (digits) version = strtol(after_prefix(digits, "1.") ? digits + 2 : digits, NULL, 10);
    }
    (void)fclose(release);
    // Removing a package can leave the release file behind.
    return version != WANTED_VERSION || (has_file(home, "lib/modules") && has_file(home, "lib/libjli.so")) ? version
                                                                                                           : NOT_A_JDK;
}

static char *accept_home(const char *home) {
    return home && feature_version(home) == WANTED_VERSION ? realpath(home, NULL) : NULL;
}

// The folder two levels above a file such as bin/java, once links are followed. The caller owns it.
static char *home_around(const char *file) {
    char *path = realpath(file, NULL);
    for (int level = 0; path && level < 2; level++) {
        char *slash = strrchr(path, '/');
        if (slash) *slash = '\0';
    }
    return path;
}

static char *search_usual_places(void) {
    char *home = NULL;
    for (size_t place = 0; !home && place < COUNT_OF(USUAL_PLACES); place++) {
        glob_t found;
        if (glob(USUAL_PLACES[place], GLOB_TILDE, NULL, &found)) continue;
        for (size_t i = 0; !home && i < found.gl_pathc; i++) home = accept_home(found.gl_pathv[i]);
        globfree(&found);
    }
    return home;
}

static char *search_path(void) {
    SCOPED_TEXT(folders);
    text_printf(&folders, "%s", getenv("PATH") ? getenv("PATH") : "");
    char *home = NULL;
    for (char *rest = folders.chars; !home && rest;) {
        SCOPED_TEXT(java);
        text_printf(&java, "%s/java", strsep(&rest, ":"));
        char *candidate = home_around(java.chars);
        home = accept_home(candidate);
        free(candidate);
    }
    return home;
}

static char *accept_chosen(const char *chosen) {
    char *home = accept_home(chosen);
    if (home) return home;
    long version = feature_version(chosen);
    if (version == NOT_A_JDK)
        console_error("Error: there is no JDK in '%s'. rapidan needs a JDK 17.\n%s\n", chosen, ADVICE);
    else
        console_error("Error: '%s' is a JDK %ld. rapidan needs a JDK 17.\n%s\n", chosen, version, ADVICE);
    return NULL;
}

char *jdk_home_find(const char *chosen) {
    if (chosen) return accept_chosen(chosen);
    char *home = accept_home(getenv("JAVA_HOME"));
    if (!home) home = search_usual_places();
    if (!home) home = search_path();
    if (!home) console_error("Error: rapidan runs on the class library of a JDK 17, and found none.\n%s\n", ADVICE);
    return home;
}

char *jdk_home_of_process(const char *chosen) {
    void *launcher = dlopen("libjli.so", RTLD_LAZY | RTLD_NOLOAD);
    if (!launcher) return jdk_home_find(chosen);
    struct link_map *library = NULL;
    char *launchers_home = dlinfo(launcher, RTLD_DI_LINKMAP, &library) ? NULL : home_around(library->l_name);
    dlclose(launcher);
    char *home = jdk_home_find(chosen ? chosen : launchers_home);
    if (home && launchers_home && strcmp(home, launchers_home) != 0) {
        console_error("Error: the launcher already runs on '%s'. Give --jdk on rapidan's own command line.\n",
                      launchers_home);
        free(home);
        home = NULL;
    }
    free(launchers_home);
    return home;
}
