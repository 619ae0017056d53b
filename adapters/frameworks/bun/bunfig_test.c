#include "frameworks/bun/bunfig.h"

#include "base/check_testing.h"

static void check_root(void **state, const char *text, const char *expected, uint32_t bad_line) {
    Bunfig bunfig = bunfig_parse(*state, str_from(text));
    assert_str(state, str_join(*state, bunfig_strings(&bunfig, "test.root"), S("|")), expected);
    assert_int_equal(bunfig.error.where.line, bad_line);
}

UNIT_TEST(reads_every_spelling) {
    check_root(state, "[ test ] # tests\r\nsmol = true\r\n\"root\" = 'a\\b'\r\n", "a\\b", 0);
    check_root(state, "# old line ends\r[test]\rroot = 'a' # here\r", "a", 0);
    check_root(state, "test.root = \"a\\\"#\\u00e9\"", "a\"#\xC3\xA9", 0);
    check_root(state, "test = { threshold = 0.5, root = ['a', # one\n 'b',] }", "a|b", 0);
    check_root(state, "[scopes]\n@a = 'b'\n[test]\nc = {\n d = 1,\n}\nroot = 'a'", "a", 0);
    check_root(state, "", "", 0);
}

UNIT_TEST(steps_over_other_values) {
    check_root(state, "root = 'top'\n[test.reporter]\nroot = 'in'\n[[run]]\nroot = 'run'", "", 0);
    check_root(state, "a = \"\"\"\n[test]\nroot = 'no'\n\"\"\"\n[test]\nroot = 'yes'", "yes", 0);
}

UNIT_TEST(names_the_line_of_a_mistake) {
    check_root(state, "[test]\npreload = \"a\nroot = 'b'", "", 2);
    check_root(state, "\n\n[test\nroot = 'b'", "", 3);
    check_root(state, "[test]\nroot: 'b'", "", 2);
}

UNIT_TEST(ends_on_any_prefix) {
    Str text = S("[test]\na = { b.c = [[1.5], \"\\\"\"] }\nroot = '''x''' ] = }");
    for (size_t length = 0; length <= text.len; length++) {
        Bunfig bunfig = bunfig_parse(*state, str_slice(text, 0, length));
        assert_true(bunfig_strings(&bunfig, "test.root").count <= 1);
    }
}
