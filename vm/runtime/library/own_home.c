#include "vm/runtime/library/own_home.h"

#include "support/console.h"
#include "support/descriptors.h"
#include "support/memory.h"
#include "support/table.h"
#include "support/text.h"
#include "vm/runtime/options/options.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool leads_to(const char *folder, const char *name, const char *target) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/%s", folder, name);
    char real[PATH_MAX];
    return realpath(path.chars, real) && strcmp(real, target) == 0;
}

// Gives each entry of the folder `model` a link in `folder`: to `target`, or else to its namesake in the JDK.
static bool link_each(const char *model, const char *folder, const char *target) {
    DIR *entries = opendir(model);
    if (!entries) return errno == ENOENT;
    bool is_linked = true;
    for (const struct dirent *entry; is_linked && (entry = readdir(entries));) {
        SCOPED_TEXT(link);
        SCOPED_TEXT(inside);
        text_printf(&link, "%s/%s", folder, entry->d_name);
        text_printf(&inside, "jdk/%s", entry->d_name);
        is_linked = symlink(target ?: inside.chars, link.chars) == 0 || errno == EEXIST;
    }
    closedir(entries);
    return is_linked;
}

static bool fill(const char *home, const char *jdk, const char *launcher) {
    SCOPED_TEXT(link);
    SCOPED_TEXT(tools);
    SCOPED_TEXT(model_tools);
    text_printf(&link, "%s/jdk", home);
    text_printf(&tools, "%s/bin", home);
    text_printf(&model_tools, "%s/bin", jdk);
    if (symlink(jdk, link.chars) || mkdir(tools.chars, 0755) || !link_each(jdk, home, NULL)) return false;
    link.length = 0;
    text_printf(&link, "%s/java", tools.chars);
    return symlink(launcher, link.chars) == 0 && link_each(model_tools.chars, tools.chars, launcher);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    return remove(path);
}

// Programs will be run from it, so it must be nobody else's.
static bool make_private_folder(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    return folder_try_make_own(path, 0700);
}

// Several VMs may be at it together, so a home appears whole or not at all.
static char *try_home_in(const char *base, const char *inside, const char *jdk, const char *launcher) {
    struct stat facts;
    if (!base || base[0] != '/' || stat(base, &facts)) return NULL;
    for (const char *at = base; *at; at++)
        if (!isascii(*at)) return NULL; // In the C locale the library could open no file of java.home.
    if (facts.st_uid != geteuid() && !(facts.st_mode & S_ISVTX)) return NULL; // As under `sudo -E`.
    SCOPED_TEXT(home);
    SCOPED_TEXT(draft);
    text_printf(&home, "%s/%s", base, inside);
    if (!make_private_folder(home.chars)) return NULL;
    text_printf(&home, "/jdk-%u-%08x%08x", options.jdk_version, hash_bytes(jdk, strlen(jdk)),
                hash_bytes(launcher, strlen(launcher)));
    text_printf(&draft, "%s.XXXXXX", home.chars);
    if (access(home.chars, F_OK) && mkdtemp(draft.chars) &&
        (!fill(draft.chars, jdk, launcher) || rename(draft.chars, home.chars)))
        nftw(draft.chars, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    bool is_right = leads_to(home.chars, "jdk", jdk) && leads_to(home.chars, "bin/java", launcher);
    return is_right ? realpath(home.chars, NULL) : NULL;
}

const char *own_home_for(const char *jdk) {
    Dl_info library;
    char folder[PATH_MAX];
    if (!dladdr((void *)own_home_for, &library) || !realpath(library.dli_fname, folder)) return jdk;
    *strrchr(folder, '/') = '\0';
    SCOPED_TEXT(launcher);
    SCOPED_TEXT(temporary);
    text_printf(&launcher, "%s/rapidan", folder);
    text_printf(&temporary, "rapidan-%u", geteuid());
    if (access(launcher.chars, X_OK)) return jdk; // A program embeds the library alone.
    if (leads_to(folder, "jdk", jdk)) return memory_copy_string(folder);
    const char *home = try_home_in(secure_getenv("XDG_CACHE_HOME"), "rapidan/homes", jdk, launcher.chars);
    if (!home) home = try_home_in(secure_getenv("HOME"), ".cache/rapidan/homes", jdk, launcher.chars);
    if (!home) home = try_home_in("/tmp", temporary.chars, jdk, launcher.chars);
    if (!home && options.print_warnings)
        console_error("rapidan warning: no home can be made for '%s' in ~/.cache or /tmp. A JVM that this program "
                      "starts from java.home will be HotSpot.\n",
                      jdk);
    return home ?: jdk;
}
