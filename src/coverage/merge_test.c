#include "base/check_testing.h"
#include "coverage/coverage_testing.h"
#include "coverage/merge.h"

typedef struct {
    ToolId tool;
    TextVersion version;
    const char *record;
} Input;

// Later inputs rank higher. The order in which they are added must not matter.
static void check(void **state, Input first, Input second, const char *expected) {
    const Input inputs[] = {first, second};
    for (size_t start = 0; start < 2; start++) {
        Merger merger = {.arena = *state};
        for (size_t i = start; i < start + 2; i++) {
            Input input = inputs[i % 2];
            FileCoverage file = file_from_lcov(*state, input.version, input.record);
            merger_add(&merger, input.tool, i % 2, &file);
        }
        Coverage sum = merger_result(&merger);
        assert_int_equal(sum.count, 1);
        assert_str(state, describe_points(*state, &sum.items[0]), expected);
    }
}

UNIT_TEST(one_tool_gives_the_union) {
    check(state, (Input){1, 7, "DA:2,1 DA:4,0 DA:5,4294967295 BRDA:2,0,0,1 FN:1,f FNDA:1,f"},
          (Input){1, 7, "DA:1,0 DA:2,2 DA:3,1 DA:5,1 DA:9,0 BRDA:2,0,0,0 BRDA:2,0,1,1 FN:1,f"},
          "1:0 2:3 3:1 4:0 5:4294967295 9:0 | 2:1 2:1 | f1:1");
}

UNIT_TEST(a_block_that_one_report_leaves_unlisted_has_run_with_its_line) {
    check(state, (Input){1, 7, "DA:2,1 DA:4,0 DA:6,1 BRDA:4,0,0,0 BRDA:6,0,0,0"},
          (Input){1, 7, "DA:2,1 DA:4,3 DA:6,0 BRDA:2,0,0,0"}, "2:2 4:3 6:1 | 2:1 4:3 6:0 |");
    check(state, (Input){1, 7, "DA:4,1 DA:5,1 DA:6,1 DA:7,0 BRDA:6,0,0,0"},
          (Input){1, 7, "DA:4,1 DA:5,0 DA:6,0 DA:7,1 BRDA:4,0,0,0"}, "4:2 5:1 6:1 7:1 | 4:1 6:1 |");
}

UNIT_TEST(two_tools_count_nothing_twice) {
    check(state, (Input){1, 7, "DA:2,0 DA:5,1 BRDA:2,0,0,0 BRDA:2,0,1,0 FN:1,f FN:4,g FNDA:1,g"},
          (Input){2, 7, "DA:1,1 DA:2,1 DA:3,1 DA:4,1 DA:5,0 DA:6,0 BRDA:2,0,0,1 FN:1,a FNDA:1,a"},
          "2:1 5:1 | | f1:1 g4:1");
    check(state, (Input){1, 7, "DA:1,1 FNF:3 FNH:1"}, (Input){2, 7, "BRDA:1,0,0,1 FN:1,f"},
          "1:1 | 1:1 | f1:0");
}

UNIT_TEST(a_branch_is_uncovered_only_if_no_tool_may_have_run_it) {
    check(state, (Input){1, 7, "DA:2,1 DA:4,0 BRDA:2,0,0,1 BRDA:2,0,1,0 BRDA:4,1,0,0 BRDA:4,1,1,0"},
          (Input){2, 7, "DA:2,1 DA:3,1 DA:4,0"}, "2:2 4:0 | 2:1 4:0 4:0 |");
}

UNIT_TEST(versions_stay_apart) {
    check(state, (Input){1, 7, "DA:1,1"}, (Input){1, 8, "DA:1,0 DA:2,1"}, "1:0 2:1 | |");
    check(state, (Input){1, VERSION_UNKNOWN, "DA:1,1"}, (Input){1, VERSION_UNKNOWN, "DA:2,1"},
          "2:1 | |");
}

UNIT_TEST(a_version_is_the_text_as_an_editor_shows_it) {
    assert_true(text_version(S("a\nb\n")) == text_version(S("a\r\nb\n")));
    static const char *const texts[] = {"", "\n", "\n\n", "a", "a\n", "\na", "a\nb", "b\na", "ab"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (size_t j = 0; j < i; j++)
            assert_true(text_version(str_from(texts[i])) != text_version(str_from(texts[j])));
    }
}
