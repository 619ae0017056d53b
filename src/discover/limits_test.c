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

UNIT_TEST(lists_twenty_thousand_tests) {
    Str tree = tree_of(*state, "for (let i = 0; i < 20000; i++) it(`t${i}`, () => {});", "", 0, "");
    assert_true(str_ends_with(tree, S("\nt19998\nt19999\n")));
}

UNIT_TEST(turns_endless_tests_dynamic) {
    Str tree = tree_of(*state, "for (let i = 0; ; i++) it(`t${i}`, () => {});", "", 0, "");
    assert_true(str_ends_with(tree, S("\nt${i} [dynamic] [conditional]\n! 1\n")));
}

UNIT_TEST(names_what_is_nested_too_deeply) {
    Str tree = tree_of(*state, "it('kept', () => {});\nx = ", "[", 200000, "");
    assert_true(str_starts_with(tree, S("kept\n! 2\n")));
}

UNIT_TEST(survives_long_chains) {
    assert_true(str_starts_with(tree_of(*state, "x = 1", " + 1", 20000, ";\nit('kept', () => {});"),
                                S("kept\n")));
    assert_true(str_starts_with(tree_of(*state, "it('kept', () => {});\nx = ", "<a>{", 2000, ""),
                                S("kept\n")));
}

UNIT_TEST(repairs_bytes_that_are_not_utf8) {
    assert_string_equal(tree_of(*state, "it('a\xFE\xFFz', () => {});", "", 0, "").ptr,
                        "a\xEF\xBF\xBD\xEF\xBF\xBDz\n");
}
