#include "base/shell.h"

#include "base/utf8.h"

// Unicode sets this character aside for programs' own use, so no real text holds it.
#define MARK "\xEF\xB7\x90"

Str reference_to(Arena *out, Str name) {
    return str_format(out, MARK "%.*s" MARK, STR_ARG(name));
}

Str reference_cut(Str *rest, Str *name) {
    Str text = *rest;
    size_t open = str_find(text, S(MARK), 0);
    size_t close = open == STR_NOT_FOUND ? open : str_find(text, S(MARK), open + 1);
    bool is_found = close != STR_NOT_FOUND;
    *name = is_found ? str_slice(text, open + strlen(MARK), close) : S("");
    *rest = is_found ? str_skip(text, close + strlen(MARK)) : S("");
    return is_found ? str_slice(text, 0, open) : text;
}

bool references_are_in(Str text) {
    return str_contains(text, S(MARK));
}

Str references_spell(Arena *out, Str text) {
    StrBuf spelled = {.arena = out};
    shell_add_pieces(&spelled, text, strbuf_add, "${", "}");
    return strbuf_str(&spelled);
}

void shell_add_pieces(StrBuf *line, Str word, ShellWriter *add_text, const char *open,
                      const char *close) {
    do {
        Str name;
        Str text = reference_cut(&word, &name);
        if (text.len || !name.len) add_text(line, text);
        if (name.len) strbuf_format(line, "%s%.*s%s", open, STR_ARG(name), close);
    } while (word.len);
}

const Shell *shell_named(Str name) {
    if (str_is(name, "sh")) return &shell_posix;
    if (str_is(name, "fish")) return &shell_fish;
    if (str_is(name, "powershell")) return &shell_powershell;
    return str_is(name, "cmd") ? &shell_cmd : NULL;
}

bool shell_word_has_only(Str word, const char *punctuation) {
    for (size_t i = 0; i < word.len; i++) {
        char byte = word.ptr[i];
        if (ascii_digit_value(byte) == 36 && byte != '_' && !byte_is_one_of(byte, punctuation))
            return false;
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

void shell_add_assignments(StrBuf *line, const ShellCommand *command, ShellWriter *add_word,
                           ShellWriter *add_folder) {
    for (size_t i = 0; i < command->variables.count; i++) {
        ShellVariable variable = command->variables.items[i];
        if (shell_is_extended_path(command, variable)) continue;
        add_word(line, variable.name);
        strbuf_add_byte(line, '=');
        add_word(line, variable.value);
        strbuf_add_byte(line, ' ');
    }
    if (command->path_folders.count == 0) return;
    strbuf_add(line, S("PATH="));
    for (size_t i = 0; i < command->path_folders.count; i++) {
        add_folder(line, command->path_folders.items[i]);
        strbuf_add_byte(line, ':');
    }
    const ShellVariable *path = shell_extended_path(command);
    if (path) add_word(line, path->value);
    strbuf_add(line, path ? S(" ") : S("\"$PATH\" "));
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
