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

static void add_command(StrBuf *line, const ShellCommand *command) {
    // fish has no subshell to change folder in.
    if (command->cwd.len > 0) {
        strbuf_add(line, S("/bin/sh -c 'cd \"$0\" && exec \"$@\"' "));
        add_word(line, command->cwd);
        strbuf_add_byte(line, ' ');
    }
    strbuf_add(line, S("env "));
    shell_add_assignments(line, command, add_word, add_word);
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
