#include "vm/runtime/options/properties.h"

#include "support/console.h"
#include "support/parse.h"
#include "support/text.h"
#include "vm/runtime/options/options.h"
#include "vm/runtime/options/sources.h"

#include <string.h>

static const char SYSTEM_LIBRARY_PATH[] = "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:"
                                          "/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib";

// An option that may be repeated has a key that ends with a dot, to which its number is added.
static struct {
    const char *prefix, *key;
    unsigned count;
} module_options[] = {
    {.prefix = "--module-path=", .key = "jdk.module.path"},
    {.prefix = "--upgrade-module-path=", .key = "jdk.module.upgrade.path"},
    {.prefix = "--limit-modules=", .key = "jdk.module.limitmods"},
    {.prefix = "--add-modules=", .key = "jdk.module.addmods."},
    {.prefix = "--add-opens=", .key = "jdk.module.addopens."},
    {.prefix = "--add-exports=", .key = "jdk.module.addexports."},
    {.prefix = "--add-reads=", .key = "jdk.module.addreads."},
    {.prefix = "--patch-module=", .key = "jdk.module.patch."},
    {.prefix = "--enable-native-access=", .key = "jdk.module.enable.native.access."},
    {.prefix = "--illegal-native-access=", .key = "jdk.module.illegal.native.access"},
};

static Property *find_property(const char *key) {
    for (size_t i = 0; i < options.properties.count; i++)
        if (strcmp(options.properties.items[i].key, key) == 0) return &options.properties.items[i];
    return NULL;
}

const char *options_property(const char *key) {
    const Property *property = find_property(key);
    return property ? property->value : NULL;
}

static PRINTF_LIKE(2) void set_property(const char *key, const char *format, ...) {
    SCOPED_TEXT(value);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&value, format, arguments);
    va_end(arguments);
    if (!find_property(key)) VECTOR_PUSH(&options.properties, (Property){.key = memory_copy_string(key)});
    Property *property = find_property(key);
    free(property->value);
    property->value = memory_copy_string(value.chars);
}

// These once named folders of extensions. A program that counts on them would go wrong later, and less plainly.
bool properties_allow(const char *option) {
    const char *extensions = after_prefix(option, "-Djava.ext.dirs="),
               *endorsed = after_prefix(option, "-Djava.endorsed.dirs=");
    const char *value = extensions ? extensions : endorsed;
    if (!value || !*value || strcmp(value, "\"\"") == 0) return true;
    return options_refuse("%s is not supported. Use %s instead.", option,
                          extensions ? "-classpath" : "--upgrade-module-path");
}

// The library trusts that the VM has made these from the module options.
static bool is_reserved(const char *key) {
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *reserved = module_options[i].key;
        size_t length = strlen(reserved) - (reserved[strlen(reserved) - 1] == '.');
        if (strncmp(key, reserved, length) == 0 && (!key[length] || key[length] == '.')) return true;
    }
    return false;
}

static void define_property(const char *key, const char *value) {
    if (is_reserved(key)) {
        if (options.print_warnings)
            console_error("rapidan warning: ignoring -D%s, which only the module options may set\n", key);
    } else if (strcmp(key, "jdk.boot.class.path.append") != 0 && strcmp(key, "sun.nio.MaxDirectMemorySize") != 0) {
        set_property(key, "%s", value);
    }
}

bool properties_take_option(const char *option) {
    SCOPED_TEXT(key);
    const char *definition = after_prefix(option, "-D");
    if (definition) {
        size_t length = strcspn(definition, "=");
        text_append(&key, definition, length);
        define_property(key.chars, definition[length] ? definition + length + 1 : "");
        return true;
    }
    const char *unsafe_access = after_prefix(option, "--sun-misc-unsafe-memory-access=");
    if (unsafe_access) {
        define_property("sun.misc.unsafe.memory.access", unsafe_access);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *value = after_prefix(option, module_options[i].prefix);
        if (!value) continue;
        text_printf(&key, "%s", module_options[i].key);
        if (key.chars[key.length - 1] == '.') text_printf(&key, "%u", module_options[i].count++);
        set_property(key.chars, "%s", value);
        return true;
    }
    return false;
}

void properties_append_boot_path(const char *path) {
    const char *key = "jdk.boot.class.path.append", *earlier = options_property(key);
    set_property(key, "%s%s%s", earlier ? earlier : "", earlier ? ":" : "", path);
}

static void add_paths(void) {
    if (!options_property("java.home")) set_property("java.home", "%s", options.own_home);
    const char *class_path = getenv("CLASSPATH");
    if (!options_property("java.class.path")) set_property("java.class.path", "%s", class_path ? class_path : "");
    const char *first = getenv("LD_LIBRARY_PATH");
    if (!options_property("java.library.path"))
        set_property("java.library.path", "%s%s%s", first ? first : "", first ? ":" : "", SYSTEM_LIBRARY_PATH);
    const char *more = options_property("sun.boot.library.path");
    set_property("sun.boot.library.path", "%s/lib%s%s", options.java_home, more ? ":" : "", more ? more : "");
    for (size_t i = 0; i < options.boot_class_path.count; i++)
        properties_append_boot_path(options.boot_class_path.items[i]);
}

void properties_add_own(void) {
    add_paths();
    set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    set_property("java.vm.specification.vendor", "Oracle Corporation");
    set_property("java.vm.specification.version", "%u", options.jdk_version);
    set_property("java.vm.name", "rapidan");
    set_property("java.vm.version", RAPIDAN_VERSION);
    set_property("java.vm.vendor", "The rapidan project");
    set_property("java.vm.info", "%s mode%s", options.use_compiler ? "mixed" : "interpreted",
                 RAPIDAN_CHECKED ? ", checked" : "");
    set_property("jdk.debug", "release");
    if (options.use_compiler) set_property("sun.management.compiler", "rapidan compiler");
    if (options.stress_class_unloading) set_property("rapidan.stress.seed", "%u", options.stress_seed);
    if (options.max_direct_memory_bytes)
        set_property("sun.nio.MaxDirectMemorySize", "%zu", options.max_direct_memory_bytes);
}
