#include "vm/launcher/help.h"

#include "support/text.h"
#include "vm/runtime/options/flag_list.h"

enum { FLAG_COLUMN_WIDTH = 34 };

static const char USAGE[] =
    "Usage: rapidan [options] <class> [args...]\n"
    "       rapidan [options] -jar <file> [args...]\n"
    "       rapidan [options] -m <module>[/<class>] [args...]\n"
    "       rapidan [options] <file>.java [args...]\n"
    "       rapidan [options] --run <program> [args...]\n"
    "       rapidan [options] --leaks <heap dump>\n"
    "\n"
    "Runs a Java program on the class library of the installed JDK, with the command line of java.\n"
    "\n"
    "Options:\n"
    "  -cp, --class-path <path>           folders, jars and dir/* patterns, separated by colons\n"
    "  -p, --module-path <path>           where modules are; --add-modules, --add-opens, --add-exports,\n"
    "                                     --add-reads, --limit-modules and --list-modules are as for java\n"
    "  -D<name>=<value>                   set a system property\n"
    "  -ea, -da[:<class>|:<package>...]   turn assertions on or off; -esa and -dsa for system classes\n"
    "  -Xmx<size>, -Xms<size>             the largest and the initial heap, such as 512m\n"
    "  -Xss<size>                         the stack of each thread\n"
    "  -Xint                              only interpret\n"
    "  -Xcomp                             compile each method as it is first called\n"
    "  -Xlog:<what>                       log, such as -Xlog:gc; -Xlog:help says more\n"
    "  -verbose:gc, -verbose:class        log collections, or classes as they load and unload\n"
    "  -Xbootclasspath/a:<path>           more places for the boot loader to look\n"
    "  --enable-preview                   allow the preview features of that JDK\n"
    "  --jdk=<folder>                     the JDK 17, 21 or 25 to use, in place of JAVA_HOME or the PATH\n"
    "  --list                             list the bundled programs\n"
    "  --run <program>                    run one of them\n"
    "  --leaks <heap dump>                say why loaders are alive in a dump of any JVM\n"
    "  @<file>                            read more arguments from a file\n"
    "  -version, --version                print the version\n"
    "  -h, --help                         print this text\n"
    "\n"
    "Flags (+ turns a switch on and - turns it off; those marked [on] are on by default):\n";

static const Flag FLAGS[] = {EACH_FLAG(FLAG_ROW)};
#define FLAG_IS_ON(name, field, initial, lowest, highest, meaning) (initial) != 0,
static const bool IS_ON_BY_DEFAULT[] = {EACH_FLAG(FLAG_IS_ON)};

void help_print(FILE *stream) {
    fputs(USAGE, stream);
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        const Flag *flag = &FLAGS[i];
        SCOPED_TEXT(form);
        text_printf(&form, "-XX:%s%s%s", flag->kind == FLAG_SWITCH ? "[+-]" : "", flag->name, flag_placeholder(flag));
        fprintf(stream, "  %-*s", FLAG_COLUMN_WIDTH, form.chars);
        if (form.length > FLAG_COLUMN_WIDTH) fprintf(stream, "\n  %*s", FLAG_COLUMN_WIDTH, "");
        fprintf(stream, " %s%s\n", flag->meaning, flag->kind == FLAG_SWITCH && IS_ON_BY_DEFAULT[i] ? " [on]" : "");
    }
}
