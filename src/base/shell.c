#include "base/shell.h"

const Shell *shell_named(Str name) {
    if (str_is(name, "sh")) return &shell_posix;
    if (str_is(name, "fish")) return &shell_fish;
    if (str_is(name, "powershell")) return &shell_powershell;
    return str_is(name, "cmd") ? &shell_cmd : NULL;
}

static bool is_name_byte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_';
}

bool shell_word_has_only(Str word, const char *punctuation) {
    for (size_t i = 0; i < word.len; i++) {
        char byte = word.ptr[i];
        if (!is_name_byte(byte) && (byte == '\0' || !strchr(punctuation, byte))) return false;
    }
    return word.len > 0;
}

bool shell_is_extended_path(const ShellCommand *command, ShellVariable variable) {
    return command->path_folders.count > 0 && str_is(variable.name, "PATH");
}

const ShellVariable *shell_extended_path(const ShellCommand *command) {
    for (size_t i = command->variables.count; i-- > 0;) {
        if (shell_is_extended_path(command, command->variables.items[i]))
            return &command->variables.items[i];
    }
    return NULL;
}

static bool carries_all(const Shell *shell, StrList words) {
    for (size_t i = 0; i < words.count; i++) {
        if (!shell->can_carry(words.items[i])) return false;
    }
    return true;
}

bool shell_can_carry(const Shell *shell, const ShellCommand *command) {
    if (!shell->can_carry) return true;
    for (size_t i = 0; i < command->variables.count; i++) {
        ShellVariable variable = command->variables.items[i];
        if (!shell->can_carry(variable.name) || !shell->can_carry(variable.value)) return false;
    }
    return shell->can_carry(command->cwd) && carries_all(shell, command->argv) &&
           carries_all(shell, command->path_folders);
}
