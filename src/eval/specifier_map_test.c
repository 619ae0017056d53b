#include "base/check_testing.h"
#include "eval/specifier_map.h"

static void the_longest_prefix_wins_and_then_the_longest_key(void **state) {
    Str text =
        S("{\"./*\":\"any\",\"./*.js\":\"js\",\"./a/*\":\"a\",\"./b/\":\"b\",\"./c\":\"c\"}");
    const Json *map = json_parse(*state, text, JSON_STRICT).root;
    Str star = {0};
    Str rest = {0};
    assert_str(state, json_string(specifier_map_find(map, S("./x.js"), &star, NULL)), "js");
    assert_str(state, star, "x");
    assert_str(state, json_string(specifier_map_find(map, S("./a/x.js"), &star, NULL)), "a");
    assert_str(state, json_string(specifier_map_find(map, S("./c"), &star, NULL)), "c");
    assert_str(state, json_string(specifier_map_find(map, S("./b/x"), &star, NULL)), "any");
    assert_str(state, json_string(specifier_map_find(map, S("./b/x"), &star, &rest)), "b");
    assert_str(state, rest, "x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_longest_prefix_wins_and_then_the_longest_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
