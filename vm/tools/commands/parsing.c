// From a line to a command's values, and the help that the table gives.
#include "support/parse.h"
#include "vm/tools/commands/commands.h"
#include <string.h>

bool command_refuse(Text *answer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(answer, format, arguments);
    va_end(arguments);
    text_printf(answer, "\n");
    return false;
}

const Command *command_named(const char *line) {
    line += strspn(line, " ");
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        const char *rest = after_prefix(line, command->name);
        if (rest && (!*rest || *rest == ' ')) return command;
    }
    return NULL;
}

size_t command_parameter_count(const Command *command) {
    size_t count = 0;
    while (count < MAX_PARAMETERS && command->parameters[count].name) count++;
    return count;
}

// Takes the quotes out, in place; one that has no partner is a letter. NULL after the last.
static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, " "), *from = word, *to = word;
    if (!*word) return NULL;
    for (char quote = 0; *from && (quote || *from != ' '); from++) {
        if (quote ? *from == quote : strchr("\"'", *from) && strchr(from + 1, *from))
            quote = (char)(quote ? 0 : *from);
        else
            *to++ = *from;
    }
    *rest = from + (*from != '\0');
    *to = '\0';
    return word;
}

static bool try_take(const Command *command, const char *word, const char **values) {
    size_t count = command_parameter_count(command);
    for (size_t i = 0; i < count; i++) {
        const char *rest = after_prefix(word, command->parameters[i].name);
        bool is_switch = command->parameters[i].kind == PARAMETER_SWITCH;
        if (!rest || (*rest != '=' && (*rest || !is_switch))) continue;
        values[i] = !is_switch ? rest + 1 : strcmp(rest, "=false") == 0 ? NULL : "true";
        return !is_switch || !*rest || words_have(" =true =false ", rest);
    }
    for (size_t i = 0; i < count && word[0] != '-'; i++)
        if (command->parameters[i].kind >= PARAMETER_NEEDED && !values[i]) return (values[i] = word);
    return false;
}

bool command_execute(JavaThread *thread, const char *line, Text *answer) {
    const Command *command = command_named(line);
    if (!command) return command_refuse(answer, "Unknown diagnostic command '%s'. See the command help.", line);
    SCOPED_TEXT(copy);
    text_printf(&copy, "%s", strstr(line, command->name) + strlen(command->name));
    const char *values[MAX_PARAMETERS] = {0};
    if (command->parameters[0].name && strcmp(command->parameters[0].name, "...") == 0) {
        SCOPED_TEXT(list);
        for (char *rest = copy.chars, *word; (word = next_word(&rest));) text_printf(&list, "%s\n", word);
        values[0] = text_chars(&list);
        return command->run(thread, values, answer);
    }
    for (char *rest = copy.chars, *word; (word = next_word(&rest));)
        if (!try_take(command, word, values))
            return command_refuse(answer, "Unknown argument '%s'. See the command help %s.", word, command->name);
    for (size_t i = 0; i < MAX_PARAMETERS; i++)
        if (command->parameters[i].kind == PARAMETER_NEEDED && !values[i])
            return command_refuse(answer, "The argument '%s' is mandatory.", command->parameters[i].name);
    return command->run(thread, values, answer);
}

static void explain(const Command *command, Text *answer) {
    static const char *const FORMS[][2] = {{"[", "]"}, {"[", "=VALUE]"}, {"<", ">"}, {"[<", ">]"}};
    const Parameter *first = command->parameters, *end = first + command_parameter_count(command);
    text_printf(answer, "%s\n%s\n\nSyntax: %s", command->name, command->meaning, command->name);
    for (const Parameter *each = first; each < end; each++)
        text_printf(answer, " %s%s%s", FORMS[each->kind][0], each->name, FORMS[each->kind][1]);
    text_printf(answer, "\n");
    for (const Parameter *each = first; each < end; each++)
        text_printf(answer, "\t%s : %s\n", each->name, each->meaning);
}

bool run_help(JavaThread *thread, const char *const *values, Text *answer) {
    if (values[0] && !command_named(values[0])) return command_refuse(answer, "There is no command '%s'.", values[0]);
    if (values[0]) {
        explain(command_named(values[0]), answer);
        return true;
    }
    text_printf(answer, "The following commands are available:\n");
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        text_printf(answer, "%s%s%s\n", command->name, values[1] ? "\n\t" : "", values[1] ? command->meaning : "");
    text_printf(answer, "\nFor more information about a specific command use 'help <command>'.\n");
    return true;
}
