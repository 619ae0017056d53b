#include "base/shell.h"

#include "base/display.h"

static void add_text(StrBuf *line, Str word) {
    static const char *const safe = "@+=:,./-";
    if (shell_word_has_only(word, safe)) {
        strbuf_add(line, word);
        return;
    }
    // Escapes for bytes work only outside quotes.
    bool is_quoted = display_is_plain(word);
    if (is_quoted) strbuf_add_byte(line, '\'');
    for (size_t i = 0; i < word.len; i++) {
        Str byte = str_slice(word, i, i + 1);
        if (!is_quoted && !shell_word_has_only(byte, safe)) {
            strbuf_format(line, "\\X%02x", (unsigned char)word.ptr[i]);
            continue;
        }
        if (str_is(byte, "'") || str_is(byte, "\\")) strbuf_add_byte(line, '\\');
        strbuf_add(line, byte);
    }
    if (is_quoted) strbuf_add_byte(line, '\'');
}

static void add_word(StrBuf *line, Str word) {
    shell_add_pieces(line, word, add_text, "\"$", "\"");
}

static void add_word_then(StrBuf *line, Str word, char after) {
    add_word(line, word);
    strbuf_add_byte(line, after);
}

static void add_path(StrBuf *line, const ShellCommand *command) {
    strbuf_add(line, S("PATH="));
    for (size_t i = 0; i < command->path_folders.count; i++)
        add_word_then(line, command->path_folders.items[i], ':');
    const ShellVariable *path = shell_extended_path(command);
    if (path)
        add_word_then(line, path->value, ' ');
    else
        strbuf_add(line, S("\"$PATH\" "));
}

static void add_command(StrBuf *line, const ShellCommand *command) {
    // fish has no subshell to change folder in.
    if (command->cwd.len > 0) {
        strbuf_add(line, S("/bin/sh -c 'cd \"$0\" && exec \"$@\"' "));
        add_word_then(line, command->cwd, ' ');
    }
    strbuf_add(line, S("env "));
    for (size_t i = 0; i < command->variables.count; i++) {
        ShellVariable variable = command->variables.items[i];
        if (shell_is_extended_path(command, variable)) continue;
        add_word_then(line, variable.name, '=');
        add_word_then(line, variable.value, ' ');
    }
    if (command->path_folders.count > 0) add_path(line, command);
    for (size_t i = 0; i < command->argv.count; i++) {
        Str word = command->argv.items[i];
        if (i > 0) strbuf_add_byte(line, ' ');
        // env would take such a program for one more variable.
        if (i == 0 && str_contains(word, S("=")))
            strbuf_add(line, S("/bin/sh -c 'exec \"$@\"' sh "));
        add_word(line, word);
    }
}

const Shell shell_fish = {.add_word = add_word, .add_command = add_command};
