#include "frameworks/bun/bunfig.h"

#include "base/check_testing.h"

static void check_root(void **state, const char *text, const char *expected, uint32_t bad_line) {
    Bunfig bunfig = bunfig_parse(*state, str_from(text));
    assert_str(state, str_join(*state, bunfig_strings(&bunfig, "test.root"), S("|")), expected);
    assert_int_equal(bunfig.error.where.line, bad_line);
}

static void reads_every_spelling(void **state) {
    check_root(state, "[ test ] # tests\r\nsmol = true\r\n\"root\" = 'a\\b'\r\n", "a\\b", 0);
    check_root(state, "# old line ends\r[test]\rroot = 'a' # here\r", "a", 0);
    check_root(state, "test.root = \"a\\\"#\\u00e9\"", "a\"#\xC3\xA9", 0);
    check_root(state, "test = { threshold = 0.5, root = ['a', # one\n 'b',] }", "a|b", 0);
    check_root(state, "[scopes]\n@a = 'b'\n[test]\nc = {\n d = 1,\n}\nroot = 'a'", "a", 0);
    check_root(state, "", "", 0);
}

static void steps_over_other_values(void **state) {
    check_root(state, "root = 'top'\n[test.reporter]\nroot = 'in'\n[[run]]\nroot = 'run'", "", 0);
    check_root(state, "a = \"\"\"\n[test]\nroot = 'no'\n\"\"\"\n[test]\nroot = 'yes'", "yes", 0);
}

static void names_the_line_of_a_mistake(void **state) {
    check_root(state, "[test]\npreload = \"a\nroot = 'b'", "", 2);
    check_root(state, "\n\n[test\nroot = 'b'", "", 3);
    check_root(state, "[test]\nroot: 'b'", "", 2);
}

static void ends_on_any_prefix(void **state) {
    Str text = S("[test]\na = { b.c = [[1.5], \"\\\"\"] }\nroot = '''x''' ] = }");
    for (size_t length = 0; length <= text.len; length++) {
        Bunfig bunfig = bunfig_parse(*state, str_slice(text, 0, length));
        assert_true(bunfig_strings(&bunfig, "test.root").count <= 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(reads_every_spelling),
        arena_test(steps_over_other_values),
        arena_test(names_the_line_of_a_mistake),
        arena_test(ends_on_any_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
