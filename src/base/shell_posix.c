#include "base/shell.h"

#include "base/display.h"
#include "base/path.h"

static bool is_variable_name(Str name) {
    return shell_word_has_only(name, "") && (name.ptr[0] < '0' || name.ptr[0] > '9');
}

static void add_quoted(StrBuf *line, Str word) {
    strbuf_add_byte(line, '\'');
    for (size_t i = 0; i < word.len; i++)
        strbuf_add(line, word.ptr[i] == '\'' ? S("'\\''") : str_slice(word, i, i + 1));
    strbuf_add_byte(line, '\'');
}

// Not every sh has $'...', so printf makes the bytes that cannot be shown.
static void add_through_printf(StrBuf *line, Str word) {
    strbuf_add(line, S("\"$(printf '"));
    for (size_t i = 0; i < word.len; i++) {
        Str byte = str_slice(word, i, i + 1);
        if (shell_word_has_only(byte, i == 0 ? " ./:=,^" : " ./:=,^-"))
            strbuf_add(line, byte);
        else
            strbuf_format(line, "\\%03o", (unsigned char)word.ptr[i]);
    }
    strbuf_add(line, S("')\""));
}

static void add_text(StrBuf *line, Str word) {
    // zsh expands a word that starts with `=`.
    if (shell_word_has_only(word, "@%+=:,./-") && word.ptr[0] != '=') {
        strbuf_add(line, word);
    } else if (display_is_plain(word)) {
        add_quoted(line, word);
    } else {
        // A substitution drops final newlines, so only quotes can carry those.
        size_t end = word.len;
        while (end > 0 && word.ptr[end - 1] == '\n') end--;
        if (end > 0) add_through_printf(line, str_slice(word, 0, end));
        if (end < word.len) add_quoted(line, str_skip(word, end));
    }
}

static void add_word(StrBuf *line, Str word) {
    shell_add_pieces(line, word, add_text, "\"$", "\"");
}

// A drive's colon would split a folder on PATH, so Git Bash spells C:/a as /C/a.
static void add_folder(StrBuf *line, Str folder) {
    bool has_drive = path_is_absolute(folder) && folder.ptr[0] != '/';
    if (has_drive) strbuf_format(line, "/%c", folder.ptr[0]);
    add_word(line, str_skip(folder, has_drive ? 2 : 0));
}

static void add_command(StrBuf *line, const ShellCommand *command) {
    if (command->cwd.len > 0) {
        strbuf_add(line, S("(cd "));
        add_word(line, command->cwd);
        strbuf_add(line, S(" && "));
    }
    bool needs_env = false;
    for (size_t i = 0; i < command->variables.count; i++)
        needs_env |= !is_variable_name(command->variables.items[i].name);
    if (needs_env) strbuf_add(line, S("env "));
    shell_add_assignments(line, command, add_word, add_folder);
    for (size_t i = 0; i < command->argv.count; i++) {
        Str word = command->argv.items[i];
        if (i > 0) strbuf_add_byte(line, ' ');
        bool looks_like_assignment = i == 0 && str_contains(word, S("=")) &&
                                     display_is_plain(word) && !references_are_in(word);
        (looks_like_assignment ? add_quoted : add_word)(line, word);
    }
    if (command->cwd.len > 0) strbuf_add_byte(line, ')');
}

const Shell shell_posix = {.add_word = add_word, .add_command = add_command};
