#include "base/check_testing.h"
#include "base/shell.h"

static Str word_of(void **state, const Shell *shell, const char *word) {
    StrBuf line = {.arena = *state};
    shell->add_word(&line, str_from(word));
    return strbuf_str(&line);
}

static Str line_of(void **state, const Shell *shell, const ShellCommand *command) {
    StrBuf line = {.arena = *state};
    shell->add_command(&line, command);
    return strbuf_str(&line);
}

UNIT_TEST(quotes_words) {
    static const char *const cases[][2] = {
        {"--max=2", "--max=2"},
        {"", "''"},
        {"=a", "'=a'"},
        {"~/$x `y` *", "'~/$x `y` *'"},
        {"it's", "'it'\\''s'"},
        {"-a\n'%\\\x1b", "\"$(printf '\\055a\\012\\047\\045\\134\\033')\""},
        {"a\n", "\"$(printf 'a')\"'\n'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, word_of(state, &shell_posix, cases[i][0]), cases[i][1]);
}

UNIT_TEST(writes_commands) {
    ShellCommand command = {0};
    array_push(*state, &command.argv, S("a=b"));
    array_push(*state, &command.argv, S("c=d"));
    assert_str(state, line_of(state, &shell_posix, &command), "'a=b' c=d");

    command.argv.items[0] = S("node");
    command.cwd = S("/my app");
    array_push(*state, &command.variables, (ShellVariable){S("TZ"), S("a b")});
    array_push(*state, &command.path_folders, S("/my app/bin"));
    assert_str(state, line_of(state, &shell_posix, &command),
               "(cd '/my app' && TZ='a b' PATH='/my app/bin':\"$PATH\" node c=d)");

    array_push(*state, &command.variables, (ShellVariable){S("PATH"), S("/bin")});
    array_push(*state, &command.variables, (ShellVariable){S("a-b"), S("")});
    assert_str(state, line_of(state, &shell_posix, &command),
               "(cd '/my app' && env TZ='a b' a-b='' PATH='/my app/bin':/bin node c=d)");
}

// The other shells are tried for real, end to end.
UNIT_TEST(writes_for_cmd) {
    static const char *const cases[][2] = {
        {"--max=2", "--max=2"},
        {"", "^\"^\""},
        {"a&b|%PATH%", "^\"a^&b^|^%^PATH^%^\""},
        {"%OS:T=%&x", "^\"^%^OS:T=^%^&x^\""},
        {"a\\b\\\"c\\", "^\"a\\b\\\\\\^\"c\\\\^\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, word_of(state, &shell_cmd, cases[i][0]), cases[i][1]);
    ShellCommand command = {.cwd = S("C:/my app")};
    array_push(*state, &command.argv, S("node"));
    array_push(*state, &command.variables, (ShellVariable){S("A"), S("&")});
    assert_str(state, line_of(state, &shell_cmd, &command),
               "cmd /d /v:off /s /c ^\"cd /d ^\"C:\\my app^\" ^&^& set ^^^\"A=^^^&^^^\" ^&^& "
               "^\"node^\"^\"");
    assert_true(shell_can_carry(&shell_cmd, &command));
    array_push(*state, &command.argv, S("two\nlines"));
    assert_false(shell_can_carry(&shell_cmd, &command));
}

UNIT_TEST(spells_a_drive_on_path_for_git_bash) {
    ShellCommand command = {0};
    array_push(*state, &command.argv, S("x"));
    array_push(*state, &command.path_folders, S("C:/a"));
    assert_str(state, line_of(state, &shell_posix, &command), "PATH=/C/a:\"$PATH\" x");
}
