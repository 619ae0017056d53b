#include "base/check_testing.h"
#include "server/uri.h"

UNIT_TEST(reads_every_spelling_of_a_path) {
    static const char *const cases[][2] = {
        {"file:///a/b%20%c3%A9%23.js", "/a/b é#.js"},
        {"file:/a/./b/../c/", "/a/c"},
        {"file://localhost/a", "/a"},
        {"FILE://LocalHost/A", "/A"},
        {"file:///100%/%zz%4", "/100%/%zz%4"},
        {"file:///c%3A/a", "C:/a"},
        {"file:///C:/a", "C:/a"},
        {"file:///c:", "C:/"},
        {"file:///", "/"},
        {"file://other/a", ""},
        {"file:///a%00b", ""},
        {"untitled:1", ""},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, uri_to_path(*state, str_from(cases[i][0])), cases[i][1]);
}

UNIT_TEST(writes_paths) {
    assert_str(state, uri_from_path(*state, S("/a b/é%?.js")), "file:///a%20b/%C3%A9%25%3F.js");
    assert_str(state, uri_from_path(*state, S("C:/a")), "file:///C:/a");
    assert_str(state, uri_child(*state, S("file:///c%3A/"), S("a#")), "file:///c%3A/a%23");
}
