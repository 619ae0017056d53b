// A word passes two readers: cmd, which removes carets, and the program, which removes quotes.
#include "base/shell.h"

#include "base/display.h"

// Quotes get a caret too, so that cmd never thinks itself inside them. Variables are expanded
// before carets count, so what follows a `%` gets one to spoil the name, as in %^OS:a=b^%.
static void add_escaped(StrBuf *line, Str text) {
    for (size_t i = 0; i < text.len; i++) {
        bool starts_name = str_ends_with(strbuf_str(line), S("%"));
        if (starts_name || strchr("\"%!^&|<>()", text.ptr[i])) strbuf_add_byte(line, '^');
        strbuf_add_byte(line, text.ptr[i]);
    }
}

static void add_word(StrBuf *line, Str word) {
    if (shell_word_has_only(word, "@+=:,./-")) {
        strbuf_add(line, word);
        return;
    }
    strbuf_add(line, S("^\""));
    size_t backslashes = 0;
    for (size_t i = 0; i <= word.len; i++) {
        Str byte = str_slice(word, i, i + 1);
        // Backslashes count double before a quote, the closing one included.
        if (i == word.len || str_is(byte, "\"")) {
            for (size_t j = 0; j < backslashes + byte.len; j++) strbuf_add_byte(line, '\\');
        }
        backslashes = str_is(byte, "\\") ? backslashes + 1 : 0;
        add_escaped(line, byte);
    }
    strbuf_add(line, S("^\""));
}

// For what cmd reads itself. Inside real quotes only `%` is special, and a path holds no quote.
static void add_path(StrBuf *line, Str path) {
    strbuf_add_byte(line, '"');
    for (size_t i = 0; i < path.len; i++) {
        Str byte = str_slice(path, i, i + 1);
        strbuf_add(line, str_is(byte, "/") ? S("\\") : str_is(byte, "%") ? S("\"^%\"") : byte);
    }
    strbuf_add_byte(line, '"');
}

static void add_variables(StrBuf *line, const ShellCommand *command) {
    for (size_t i = 0; i < command->variables.count; i++) {
        ShellVariable variable = command->variables.items[i];
        if (shell_is_extended_path(command, variable)) continue;
        strbuf_add(line, S("set ^\""));
        add_escaped(line, variable.name);
        strbuf_add_byte(line, '=');
        add_escaped(line, variable.value);
        strbuf_add(line, S("^\" && "));
    }
    if (command->path_folders.count == 0) return;
    strbuf_add(line, S("set \"PATH="));
    for (size_t i = 0; i < command->path_folders.count; i++) {
        strbuf_add(line, command->path_folders.items[i]);
        strbuf_add_byte(line, ';');
    }
    const ShellVariable *path = shell_extended_path(command);
    strbuf_add(line, path ? path->value : S("%PATH%"));
    strbuf_add(line, S("\" && "));
}

// A second cmd takes the changes of folder and variables with it when it ends.
static void add_command(StrBuf *line, const ShellCommand *command) {
    ScopedArena scratch = {0};
    StrBuf inner = {.arena = &scratch};
    if (command->cwd.len > 0) {
        strbuf_add(&inner, S("cd /d "));
        add_path(&inner, command->cwd);
        strbuf_add(&inner, S(" && "));
    }
    add_variables(&inner, command);
    for (size_t i = 0; i < command->argv.count; i++) {
        if (i > 0) strbuf_add_byte(&inner, ' ');
        (i == 0 ? add_path : add_word)(&inner, command->argv.items[i]);
    }
    strbuf_add(line, S("cmd /d /v:off /s /c ^\""));
    add_escaped(line, strbuf_str(&inner));
    strbuf_add(line, S("^\""));
}

// cmd would read the value of a variable as more of the line, so it gets no references.
static bool can_carry(Str word) {
    return display_is_plain(word) && !references_are_in(word);
}

const Shell shell_cmd = {add_word, add_command, can_carry};
