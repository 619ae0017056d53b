#include "frameworks/bun/bunfig.h"

#include "base/check_testing.h"

static void check_root(const char *text, const char *expected) {
    Arena arena = {0};
    StrList values = bunfig_test_value(&arena, str_from(text), S("root")).values;
    assert_string_equal(str_join(&arena, values, S("|")).ptr, expected);
    arena_free(&arena);
}

static void reads_every_spelling(void **state) {
    (void)state;
    check_root("[ test ] # tests\r\nsmol = true\r\n\"root\" = 'a\\b'\r\n", "a\\b");
    check_root("# old line ends\r[test]\rroot = 'a' # here\r", "a");
    check_root("test.root = \"a\\\"#\\u00e9\"", "a\"#\xC3\xA9");
    check_root("test = { threshold = 0.5, root = ['a', # one\n 'b',] }", "a|b");
}

static void steps_over_other_values(void **state) {
    (void)state;
    check_root("root = 'top'\n[test.reporter]\nroot = 'inner'\n[[run]]\nroot = 'run'", "");
    check_root("note = \"\"\"\n[test]\nroot = 'no'\n\"\"\"\n[test]\nroot = 'yes'", "yes");
}

static void ends_on_any_prefix(void **state) {
    (void)state;
    Str text = S("[test]\na = { b.c = [[1.5], \"\\\"\"] }\nroot = '''x''' ] = }");
    Arena arena = {0};
    for (size_t length = 0; length <= text.len; length++)
        assert_true(bunfig_test_value(&arena, str_slice(text, 0, length), S("root")).values.count <=
                    1);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling),
        cmocka_unit_test(steps_over_other_values),
        cmocka_unit_test(ends_on_any_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
