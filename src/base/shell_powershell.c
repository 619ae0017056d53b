#include "base/shell.h"

#include "base/display.h"
#include "base/utf8.h"

static bool is_single_quote(uint32_t character) {
    return character == '\'' || (character >= 0x2018 && character <= 0x201B);
}

// Always quoted: a bare word could be read as a number, a list or an option of PowerShell's.
static void add_text(StrBuf *line, Str word) {
    bool is_plain = display_is_plain(word);
    strbuf_add_byte(line, is_plain ? '\'' : '"');
    for (size_t at = 0; at < word.len;) {
        size_t start = at;
        uint32_t character = utf8_next(word, &at);
        Str bytes = str_slice(word, start, at);
        if (is_plain && is_single_quote(character)) strbuf_add(line, bytes);
        if (is_plain || shell_word_has_only(bytes, " ./:=,^-"))
            strbuf_add(line, bytes);
        else
            strbuf_format(line, "`u{%x}", character);
    }
    strbuf_add_byte(line, is_plain ? '\'' : '"');
}

static void add_word(StrBuf *line, Str word) {
    bool is_sum = references_are_in(word);
    if (is_sum) strbuf_add(line, S("(-join @("));
    shell_add_pieces(line, word, add_text, "; $env:", "; ");
    if (is_sum) strbuf_add(line, S("))"));
}

static void add_variable(StrBuf *line, Str name) {
    strbuf_add(line, S("${env:"));
    for (size_t i = 0; i < name.len; i++) {
        if (strchr("`{}", name.ptr[i])) strbuf_add_byte(line, '`');
        strbuf_add_byte(line, name.ptr[i]);
    }
    strbuf_add_byte(line, '}');
}

// The variables, and then PATH if folders go before it.
static size_t name_count(const ShellCommand *command) {
    return command->variables.count + (command->path_folders.count > 0);
}

static Str name_at(const ShellCommand *command, size_t index) {
    return index < command->variables.count ? command->variables.items[index].name : S("PATH");
}

static void add_assignments(StrBuf *line, const ShellCommand *command) {
    for (size_t i = 0; i < command->variables.count; i++) {
        add_variable(line, command->variables.items[i].name);
        strbuf_add(line, S(" = "));
        add_word(line, command->variables.items[i].value);
        strbuf_add(line, S("; "));
    }
    if (command->path_folders.count == 0) return;
    strbuf_add(line, S("$env:PATH = "));
    for (size_t i = 0; i < command->path_folders.count; i++) {
        add_word(line, command->path_folders.items[i]);
        strbuf_add(line, S(", "));
    }
    strbuf_add(line, S("$env:PATH -join [IO.Path]::PathSeparator; "));
}

// Variables and the folder belong to the whole session, so they are put back, also after Ctrl-C.
static void add_command(StrBuf *line, const ShellCommand *command) {
    strbuf_add(line, S("& { "));
    for (size_t i = 0; i < name_count(command); i++) {
        strbuf_format(line, "$old%zu = ", i);
        add_variable(line, name_at(command, i));
        strbuf_add(line, S("; "));
    }
    strbuf_add(line, S("Push-Location -ErrorAction Stop -LiteralPath "));
    add_word(line, command->cwd.len > 0 ? command->cwd : S("."));
    strbuf_add(line, S("; try { "));
    add_assignments(line, command);
    strbuf_add_byte(line, '&');
    for (size_t i = 0; i < command->argv.count; i++) {
        strbuf_add_byte(line, ' ');
        add_word(line, command->argv.items[i]);
    }
    strbuf_add(line, S(" } finally { "));
    for (size_t i = 0; i < name_count(command); i++) {
        add_variable(line, name_at(command, i));
        strbuf_format(line, " = $old%zu; ", i);
    }
    strbuf_add(line, S("Pop-Location } }"));
}

const Shell shell_powershell = {add_word, add_command, utf8_is_valid};
