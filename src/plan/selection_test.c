#include "base/check_testing.h"
#include "plan/tree_testing.h"

#define TARGETS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char CART[] = "suite 1-20 cart\n"
                           "  test 2-4 adds\n"
                           "  test 5-10r6 row 1\n"
                           "  test 5-10r7 row 2\n"
                           "  test 12-16 routes\n"
                           "    test 13-13 GET\n"
                           "test 22-22 twin\n"
                           "test 23-23 twin\n";

static SelectionResult select_from(Arena *arena, const char *const *targets, const char *pattern) {
    TestFileList files = {0};
    array_push(arena, &files, testing_file(arena, NULL, "a.js", CART));
    array_push(arena, &files, testing_file(arena, NULL, "sub/b.js", "test 1-1 other"));
    array_push(arena, &files, testing_file(arena, NULL, "subway/c.js", "test 1-1 reads *"));
    return testing_select(arena, files, targets, pattern);
}

// The ids of the branches, and the names of whole files.
static Str picked(Arena *arena, const char *const *targets, const char *pattern) {
    Selection selection = select_from(arena, targets, pattern).selection;
    StrList names = {0};
    for (size_t i = 0; i < selection.files.count; i++) {
        const FileSelection *file = selection.files.items[i];
        if (file->branches.count == 0) array_push(arena, &names, file->id_path);
        for (size_t j = 0; j < file->branches.count; j++)
            array_push(arena, &names, file->branches.items[j].id);
    }
    return str_join(arena, names, S(", "));
}

UNIT_TEST(a_line_picks_the_innermost) {
    static const char *const cases[][2] = {
        {"a.js:3", "a.js::cart::adds"},         {"a.js:11", "a.js::cart::"},
        {"a.js:7", "a.js::cart::row 2"},        {"a.js:9", "a.js::cart::row 1, a.js::cart::row 2"},
        {"a.js:13", "a.js::cart::routes::GET"}, {"a.js:23", "a.js::twin#2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, picked(*state, TARGETS(cases[i][0]), NULL), cases[i][1]);
}

UNIT_TEST(picks_add_up_without_repeats) {
    assert_str(state, picked(*state, TARGETS("a.js:3", "a.js:1", "sub"), NULL),
               "a.js::cart::, sub/b.js");
    assert_str(state, picked(*state, TARGETS("a.js:3", "a.js"), NULL), "a.js");
    assert_str(state, picked(*state, TARGETS("a.js::new", "a.js::new"), NULL), "a.js::new");
}

UNIT_TEST(a_pick_of_nothing_is_an_error) {
    SelectionResult result =
        select_from(*state, TARGETS("a.js:21", "empty", "gone.js::x", "sub"), NULL);
    assert_int_equal(result.errors.count, 3);
    assert_true(str_starts_with(result.errors.items[0].message, S("No test or suite at a.js:21.")));
    assert_true(str_starts_with(result.errors.items[1].message, S("No test files in empty.")));
    assert_int_equal(result.selection.files.count, 1);
    assert_int_equal(select_from(*state, NULL, "a(").errors.items[0].code, ERROR_USAGE);
}

UNIT_TEST(a_pattern_drops_only_files_that_cannot_have_it) {
    assert_str(state, picked(*state, NULL, "cart adds"), "a.js, subway/c.js");
    assert_str(state, picked(*state, NULL, "listed nowhere"), "a.js, sub/b.js, subway/c.js");
}

UNIT_TEST(counts_follow_picks_and_pattern) {
    static const struct {
        const char *pattern;
        size_t count;
    } cases[] = {{NULL, 7},      {"cart > row", 2}, {"ADDS", 0},
                 {"/ADDS/i", 1}, {"routes$", 2},    {"^(?!.*row)", 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SelectionResult result = select_from(*state, TARGETS("a.js"), cases[i].pattern);
        assert_int_equal(selection_count(&result.selection), cases[i].count);
    }
}
