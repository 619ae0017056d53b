#include "os/windows/command_line.h"

#include "base/path.h"
#include "os/platform.h"
#include "os/windows/wide.h"

bool is_batch_file(Str path) {
    Str extension = path_extension(path);
    return compare_ignoring_case(extension, S(".cmd")) == 0 ||
           compare_ignoring_case(extension, S(".bat")) == 0;
}

// Inside quotes cmd heeds only `%` and the closing quote. A doubled quote keeps it inside, however
// often a batch file passes the argument on; and what a variable gives is not expanded again.
static void add_quoted(StrBuf *line, Str word, bool is_for_cmd) {
    strbuf_add_byte(line, '"');
    size_t backslashes = 0;
    for (size_t i = 0; i <= word.len; i++) {
        Str byte = str_slice(word, i, i + 1);
        bool is_quote = str_is(byte, "\"");
        // Backslashes count double before a quote, the closing one included.
        for (size_t j = 0; (is_quote || i == word.len) && j < backslashes; j++)
            strbuf_add_byte(line, '\\');
        backslashes = str_is(byte, "\\") ? backslashes + 1 : 0;
        if (is_quote) strbuf_add_byte(line, is_for_cmd ? '"' : '\\');
        strbuf_add(line, is_for_cmd && str_is(byte, "%") ? S("%" PERCENT_VARIABLE "%") : byte);
    }
    strbuf_add_byte(line, '"');
}

static Str cmd_path(Arena *out) {
    WCHAR folder[MAX_PATH] = {0};
    GetSystemDirectoryW(folder, MAX_PATH);
    return str_concat(out, wide_to_str(out, folder), S("\\cmd.exe"));
}

// With `/s`, cmd drops the outer quotes and reads the rest as it is.
static bool is_line_for_cmd(char *const *arguments) {
    static const char *const flags[] = {"/d", "/s", "/c"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (!arguments[i] || strcmp(arguments[i], flags[i]) != 0) return false;
    }
    return arguments[3] && !arguments[4];
}

CommandLine command_line_make(Arena *out, Str program, char *const *arguments) {
    if (is_line_for_cmd(arguments))
        return (CommandLine){.program = platform_path(out, program),
                             .line = str_format(out, "cmd.exe /d /s /c \"%s\"", arguments[3])};
    bool is_for_cmd = is_batch_file(program);
    program = platform_path(out, program);
    StrBuf line = {.arena = out};
    if (is_for_cmd) strbuf_add(&line, S("cmd.exe /d /e:on /v:off /s /c \""));
    add_quoted(&line, program, is_for_cmd);
    for (; *arguments; arguments++) {
        // cmd would take the rest for another command.
        if (is_for_cmd && strpbrk(*arguments, "\r\n")) return (CommandLine){.problem = UV_EINVAL};
        Str word = str_from(*arguments);
        strbuf_add_byte(&line, ' ');
        if (shell_word_has_only(word, "@+:./-"))
            strbuf_add(&line, word);
        else
            add_quoted(&line, word, is_for_cmd);
    }
    if (is_for_cmd) strbuf_add_byte(&line, '"');
    size_t length = 0;
    (void)wide_from(out, strbuf_str(&line), &length);
    if (length > (is_for_cmd ? LONGEST_CMD_LINE : LONGEST_COMMAND_LINE))
        return (CommandLine){.problem = UV_E2BIG};
    return (CommandLine){.program = is_for_cmd ? cmd_path(out) : program,
                         .line = strbuf_str(&line)};
}
