#include "base/check_testing.h"
#include "base/display.h"

static Str shown(void **state, Str text) {
    StrBuf buffer = {.arena = *state};
    display_add(&buffer, text);
    return strbuf_str(&buffer);
}

UNIT_TEST(escapes_what_a_terminal_would_act_on) {
    assert_str(state, shown(state, S("ü 日本 \\n")), "ü 日本 \\n");
    assert_str(state, shown(state, S("a\x1b[2J\r\n\t\0\x7f")), "a\\x1b[2J\\r\\n\\t\\x00\\x7f");
    assert_str(state, shown(state, S("\xC2\x9B|\x9B|\xFF")), "\\x9b|\\x9b|\\xff");
    assert_str(state, shown(state, S("\xE2\x80\xA8\xE2\x80\x8F")), "\\u2028\\u200f");
    assert_true(display_is_plain(S("ü \xEF\xBF\xBD")));
    assert_false(display_is_plain(S("a\n")));
}

UNIT_TEST(measures_and_cuts_by_cells) {
    assert_int_equal(display_width(S("a日🎉e\xCC\x81\n")), 8);
    assert_int_equal(display_width(S("\u0E81\u0EB4\U0001F0CF")), 3);
    assert_str(state, display_head(S("日本語"), 5), "日本");
    assert_str(state, display_head(S("e\xCC\x81x"), 1), "e\xCC\x81");
    assert_str(state, display_tail(S("日本語日本語日本語日本語"), 5), "本語");
    assert_str(state, display_tail(S("abc"), 9), "abc");
    assert_str(state, display_tail(S("abc"), 0), "");
}

UNIT_TEST(reduces_output_to_lines) {
    static const char *const cases[][2] = {
        {"\x1b[1;31mred\x1b[0m", "red"},        {"\x1b]0;title\aa\x1b]8;;x\x1b\\b", "ab"},
        {"a\r\nb\rc\td", "a\nb\nc    d"},       {"cut \x1b[3", "cut \x1b[3"},
        {"\x1b]open\nnext", "\x1b]open\nnext"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, display_without_controls(*state, str_from(cases[i][0])), cases[i][1]);
}
