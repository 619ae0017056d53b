#include "eval/name_map.h"

#include "base/check_testing.h"

UNIT_TEST(follows_the_rules_of_each_kind) {
    Arena *arena = *state;
    const char *ties = "{\"a/*\":\"first/*\",\"a/*.js\":\"longer/*\",\"a/b/*\":\"deep/*/*\"}";
    const char *folders =
        "{\"a/\":\"top/\",\"a/b/\":\"deep/\",\"a/*.js\":\"js/*\",\"a/b/c\":\"c\"}";
    const struct {
        NameMapKind kind;
        const char *map;
        const char *name;
        const char *result;
    } cases[] = {
        {NAME_MAP_PACKAGE, ties, "a/x.js", "longer/x"},
        {NAME_MAP_PATHS, ties, "a/x.js", "first/x.js"},
        {NAME_MAP_PACKAGE, ties, "a/b/x.js", "deep/x.js/x.js"},
        {NAME_MAP_PACKAGE, ties, "a/", ""},
        {NAME_MAP_PATHS, ties, "a/", "first/"},
        {NAME_MAP_IMPORTS, ties, "a/x.js", ""},
        {NAME_MAP_PACKAGE, folders, "a/b/x.js", "js/b/x"},
        {NAME_MAP_PACKAGE, folders, "a/b/x", "deep/x"},
        {NAME_MAP_PATHS, folders, "a/b/x", ""},
        {NAME_MAP_IMPORTS, folders, "a/b/x.js", "deep/x.js"},
        {NAME_MAP_IMPORTS, folders, "a/b/c", "c"},
        {NAME_MAP_PATHS, "{\"*/*\":\"two\"}", "a/*", ""},
        {NAME_MAP_PACKAGE, "[\"a\"]", "a", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Json *map = json_parse(arena, str_from(cases[i].map), JSON_STRICT).root;
        NameMatch match = name_map_find(cases[i].kind, map, str_from(cases[i].name));
        assert_str(state, name_match_expand(arena, match, json_string(match.target)),
                   cases[i].result);
    }
}
