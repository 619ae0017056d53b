#include "base/check_testing.h"
#include "base/path.h"

UNIT_TEST(normalizes) {
    static const char *const cases[][2] = {
        {"", "."},
        {"a/..", "."},
        {"/", "/"},
        {"/../a", "/a"},
        {"//a/./b//", "/a/b"},
        {"/a/b/../../c", "/c"},
        {"../../a/../b", "../../b"},
        {"a/../..", ".."},
        {"../a/..", ".."},
        {"C:/a/../..", "C:/"},
        {"c:\\a\\.\\b/../c\\", "C:/a/c"},
        {"/a\\b", "/a\\b"},
        {"/a/.../..b", "/a/.../..b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, path_normalize(*state, str_from(cases[i][0])), cases[i][1]);
}

UNIT_TEST(joins) {
    assert_str(state, path_resolve(*state, S("/a/b"), S("../c")), "/a/c");
    assert_str(state, path_resolve(*state, S("/a/b"), S("/c/")), "/c");
    assert_str(state, path_resolve(*state, S("C:/a"), S("D:/b")), "D:/b");
    assert_str(state, path_resolve(*state, S("C:/a"), S("..\\b\\c")), "C:/b/c");
    assert_str(state, path_resolve(*state, S("C:/a"), S("d:\\b")), "D:/b");
    assert_str(state, path_resolve(*state, S("D:/a"), S("/b")), "D:/b");
    assert_str(state, path_resolve(*state, S("/a"), S("b\\c")), "/a/b\\c");
    assert_str(state, path_resolve(*state, S("a"), S("b")), "a/b");
    assert_str(state, path_child(*state, S("/"), S("a")), "/a");
    assert_str(state, path_child(*state, S("/a"), S("..")), "/a/..");
}

UNIT_TEST(splits) {
    // The path, its parent, its name and its extension.
    static const char *const cases[][4] = {
        {"/a/b.test.ts", "/a", "b.test.ts", ".ts"},
        {"/a", "/", "a", ""},
        {"/", "/", "", ""},
        {"C:/a", "C:/", "a", ""},
        {"C:/", "C:/", "", ""},
        {".npmrc", ".", ".npmrc", ""},
        {"/a.b/c", "/a.b", "c", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str path = str_from(cases[i][0]);
        assert_str(state, path_parent(path), cases[i][1]);
        assert_str(state, path_name(path), cases[i][2]);
        assert_str(state, path_extension(path), cases[i][3]);
    }
}

UNIT_TEST(relates_whole_names_only) {
    static const char *const cases[][3] = {
        {"/a", "/a", "."},         {"/a", "/a/b/c", "b/c"}, {"/a", "/ab", "../ab"},
        {"/a/b/c", "/a", "../.."}, {"/", "/a", "a"},        {"/a", "/", ".."},
        {"C:/a", "D:/a", "D:/a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, path_relative(*state, str_from(cases[i][0]), str_from(cases[i][1])),
                   cases[i][2]);
    assert_true(path_is_inside(S("/a"), S("/")));
    assert_false(path_is_inside(S("/ab"), S("/a")));
}
