#include "vm/runtime/library/jdk_home.h"

#include "support/console.h"
#include "support/parse.h"
#include "support/text.h"
#include "vm/runtime/library/jdk_image.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NOT_A_JDK = 0 };
#define KNOWN_VERSIONS "17, 21 or 25"
static bool is_known(long version) { return version == 17 || version == 21 || version == 25; }

static const char *const USUAL_PLACES[] = {
    "/usr/lib/jvm/*", "/usr/lib64/jvm/*", "/usr/java/*", "/opt/java/*", "/opt/*jdk*", "~/.sdkman/candidates/java/*",
    "~/.jdks/*",
};

static const char ADVICE[] = "Install one (on Debian and Ubuntu: apt install default-jdk-headless), or name one "
                             "with --jdk=DIR or JAVA_HOME.";

static bool has_file(const char *home, const char *name) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/%s", home, name);
    return access(path.chars, R_OK) == 0;
}

static long version_in_release_file(const char *home) {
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
    return version;
}

// A class file's major version is in its bytes 6 and 7.
static long version_of_classes(const char *home) {
    JdkImage image;
    SCOPED_TEXT(why_not);
    if (!has_file(home, "lib/modules") || !jdk_image_open(&image, home, &why_not)) return NOT_A_JDK;
    size_t size_bytes = 0;
    uint8_t *bytes = jdk_image_read(&image, "java.base", "java/lang/Object.class", &size_bytes);
    long version = size_bytes >= 8 ? (bytes[6] << 8 | bytes[7]) - CLASS_VERSION_OVER_JDK : NOT_A_JDK;
    free(bytes);
    jdk_image_close(&image);
    return version;
}

// Some packages have no release file, and removing others leaves theirs behind.
unsigned jdk_home_version(const char *home) {
    long version = version_in_release_file(home);
    if (version == NOT_A_JDK) version = version_of_classes(home);
    bool is_whole = has_file(home, "lib/modules") && has_file(home, "lib/libjli.so");
    return !is_known(version) || is_whole ? (unsigned)version : NOT_A_JDK;
}

// One of rapidan's own homes stands for the JDK that it leads to.
static char *accept_home(const char *home) {
    if (!home || !is_known(jdk_home_version(home))) return NULL;
    SCOPED_TEXT(inner);
    text_printf(&inner, "%s/jdk", home);
    return realpath(has_file(inner.chars, "lib/libjli.so") ? inner.chars : home, NULL);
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
    char *newest = NULL;
    for (size_t place = 0; place < COUNT_OF(USUAL_PLACES); place++) {
        glob_t found;
        if (glob(USUAL_PLACES[place], GLOB_TILDE, NULL, &found)) continue;
        for (size_t i = 0; i < found.gl_pathc; i++) {
            char *home = accept_home(found.gl_pathv[i]);
            bool is_newer = home && (!newest || jdk_home_version(home) > jdk_home_version(newest));
            free(is_newer ? newest : home);
            if (is_newer) newest = home;
        }
        globfree(&found);
    }
    return newest;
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
    long version = jdk_home_version(chosen);
    if (version == NOT_A_JDK)
        console_error("Error: there is no JDK in '%s'. rapidan needs a JDK " KNOWN_VERSIONS ".\n%s\n", chosen, ADVICE);
    else
        console_error("Error: '%s' is a JDK %ld. rapidan needs a JDK " KNOWN_VERSIONS ".\n%s\n", chosen, version,
                      ADVICE);
    return NULL;
}

char *jdk_home_find(const char *chosen) {
    if (chosen) return accept_chosen(chosen);
    const char *named = getenv("JAVA_HOME");
    char *home = accept_home(named);
    unsigned unknown_version = named && !home ? jdk_home_version(named) : NOT_A_JDK;
    if (!home) home = search_path();
    if (!home) home = search_usual_places();
    if (!home)
        console_error("Error: rapidan runs on the class library of a JDK " KNOWN_VERSIONS ", and found none.\n%s\n",
                      ADVICE);
    else if (unknown_version)
        console_error("rapidan warning: JAVA_HOME is a JDK %u, and rapidan needs a JDK " KNOWN_VERSIONS
                      ". Using '%s'.\n",
                      unknown_version, home);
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
