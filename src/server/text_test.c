#include "base/check_testing.h"
#include "server/text.h"

UNIT_TEST(counts_lines_and_characters) {
    Str text = S("a\r\n😀b\rc\n");
    assert_int_equal(text_offset(text, (TextPosition){1, 2}, ENCODING_UTF16), 7);
    assert_int_equal(text_offset(text, (TextPosition){1, 4}, ENCODING_UTF8), 7);
    assert_int_equal(text_offset(text, (TextPosition){1, 2}, ENCODING_UTF8), 3);
    assert_int_equal(text_offset(text, (TextPosition){0, 99}, ENCODING_UTF16), 1);
    assert_int_equal(text_offset(text, (TextPosition){2, 0}, ENCODING_UTF16), 9);
    assert_int_equal(text_offset(text, (TextPosition){9, 0}, ENCODING_UTF16), text.len);
    assert_int_equal(text_position(text, 7, ENCODING_UTF16).character, 2);
    assert_int_equal(text_position(text, 7, ENCODING_UTF8).character, 4);
    assert_int_equal(text_position(text, text.len, ENCODING_UTF8).line, 3);
}

static Str without_mark(Arena *out, Str text) {
    Str head = str_cut(&text, '|');
    return str_concat(out, head, text);
}

UNIT_TEST(follows_a_place_through_edits) {
    static const char *const cases[][2] = {
        {"a\n  |check(1)\n", "new\n\na\n  |check(1)\n"},
        {"a\n  |check(1)\n", "a\n  check(0)\n  |check(1)\n"},
        {"a\r\n|check(1)\r\nb", "if (x) {\r\n  a\r\n  |check(1)\r\n}\r\nb"},
        {"a\n  x.|check(1)\nb", "a\n  x.|check(2)\nb"},
        {"a\n|check(1)\n  b", "a\n  |b"},
        {"ab|c", "a|éé"},
        {"a\n|check(1)", "|"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str before = str_from(cases[i][0]);
        Str after = str_from(cases[i][1]);
        Str text = without_mark(*state, after);
        DiffLineList diff = diff_lines(*state, without_mark(*state, before), text);
        assert_int_equal(text_change_follow(diff, text, str_find(before, S("|"), 0)),
                         str_find(after, S("|"), 0));
    }
}
