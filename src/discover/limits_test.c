#include "base/check_testing.h"
#include "discover/discover_testing.h"

static Str tree_of(Arena *arena, const char *head, const char *repeated, size_t times,
                   const char *tail) {
    StrBuf text = {.arena = arena};
    strbuf_add_c(&text, head);
    for (size_t i = 0; i < times; i++) strbuf_add_c(&text, repeated);
    strbuf_add_c(&text, tail);
    return discovered_tree(arena, "jest", FILES("/a.test.js", strbuf_str(&text).ptr));
}

static void lists_twenty_thousand_tests(void **state) {
    Str tree = tree_of(*state, "for (let i = 0; i < 20000; i++) it(`t${i}`, () => {});", "", 0, "");
    assert_true(str_ends_with(tree, S("\nt19998\nt19999\n")));
}

static void turns_endless_tests_dynamic(void **state) {
    Str tree = tree_of(*state, "for (let i = 0; ; i++) it(`t${i}`, () => {});", "", 0, "");
    assert_true(str_ends_with(tree, S("\nt${i} [dynamic] [conditional]\n! 1\n")));
}

static void names_what_is_nested_too_deeply(void **state) {
    Str tree = tree_of(*state, "it('kept', () => {});\nx = ", "[", 200000, "");
    assert_true(str_starts_with(tree, S("kept\n! 2\n")));
}

static void survives_long_chains(void **state) {
    assert_true(str_starts_with(tree_of(*state, "x = 1", " + 1", 20000, ";\nit('kept', () => {});"),
                                S("kept\n")));
    assert_true(str_starts_with(tree_of(*state, "it('kept', () => {});\nx = ", "<a>{", 2000, ""),
                                S("kept\n")));
}

static void repairs_bytes_that_are_not_utf8(void **state) {
    assert_string_equal(tree_of(*state, "it('a\xFE\xFFz', () => {});", "", 0, "").ptr,
                        "a\xEF\xBF\xBD\xEF\xBF\xBDz\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(lists_twenty_thousand_tests),     arena_test(turns_endless_tests_dynamic),
        arena_test(names_what_is_nested_too_deeply), arena_test(survives_long_chains),
        arena_test(repairs_bytes_that_are_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
