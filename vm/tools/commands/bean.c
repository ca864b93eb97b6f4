// The commands as operations of the DiagnosticCommand bean, through libmanagement.
#include "support/parse.h"
#include "support/unicode.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/objects/results.h"
#include "vm/runtime/objects/strings.h"
#include "vm/runtime/tools_host.h"
#include "vm/tools/commands/commands.h"

struct CommandRecord {
    const char *name, *meaning, *impact, *permission_class, *permission_name, *permission_action;
    int parameter_count;
    jboolean is_enabled;
};

struct ParameterRecord {
    const char *name, *meaning, *type, *default_value;
    jboolean is_needed, is_option, may_repeat;
    int position;
};

static const Command *command_of(JavaThread *thread, Ref name) {
    SCOPED_TEXT(text);
    if (!ref_is_null(name)) string_print(&text, name);
    const Command *command = command_named(text_chars(&text));
    if (!command) throw_new(thread, "IllegalArgumentException", "Unknown diagnostic command");
    return command;
}

// Whoever is connected through JMX should not be able to open it to others.
static jobjectArray command_names(JNIEnv *env) {
    VM_ENTRY(env);
    HandleMark list = handle_mark(thread);
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        if (!after_prefix(command->name, "ManagementAgent") &&
            !list_add(thread, string_from_text(thread, command->name)))
            return NULL;
    return to_jni(thread, list_to_array(list, known.String));
}

static void describe_commands(JNIEnv *env, jobjectArray names, CommandRecord *records) {
    VM_ENTRY(env);
    for (int32_t i = 0; i < array_length(from_jni(names)); i++) {
        const Command *command = command_of(thread, array_get(from_jni(names), i));
        if (!command) return;
        records[i] = (CommandRecord){command->name,
                                     command->meaning,
                                     "See help",
                                     "java.lang.management.ManagementPermission",
                                     "control",
                                     NULL,
                                     (int)command_parameter_count(command),
                                     true};
    }
}

static void describe_parameters(JNIEnv *env, jstring name, ParameterRecord *records) {
    VM_ENTRY(env);
    const Command *command = command_of(thread, from_jni(name));
    for (size_t i = 0, position = 0; command && i < command_parameter_count(command); i++) {
        const Parameter *each = &command->parameters[i];
        bool is_option = each->kind < PARAMETER_NEEDED;
        records[i] = (ParameterRecord){each->name,
                                       each->meaning,
                                       each->kind == PARAMETER_SWITCH ? "BOOLEAN" : "STRING",
                                       NULL,
                                       each->kind == PARAMETER_NEEDED,
                                       is_option,
                                       false,
                                       is_option ? -1 : (int)position++};
    }
}

static jstring execute_command(JNIEnv *env, jstring given) {
    VM_ENTRY(env);
    SCOPED_TEXT(modified);
    SCOPED_TEXT(line);
    SCOPED_TEXT(answer);
    if (given) string_print(&modified, from_jni(given));
    text_append_standard(&line, text_chars(&modified), modified.length);
    if (command_execute(thread, text_chars(&line), &answer))
        return to_jni(thread, string_from_utf8(thread, text_chars(&answer), answer.length));
    if (!has_exception(thread)) throw_new(thread, "IllegalArgumentException", "%s", text_chars(&answer));
    return NULL;
}

static void want_news(JNIEnv *env, jboolean is_wanted) {} // The commands never change.

void tools_host_install_commands(void *management_table) {
    ManagementTable *table = management_table;
    table->command_names = command_names;
    table->describe_commands = describe_commands;
    table->describe_parameters = describe_parameters;
    table->execute_command = execute_command;
    table->want_news_of_commands = want_news;
}
