#include "base/check_testing.h"
#include "coverage/coverage_testing.h"

// Two statements share a line, and two branches start at one place.
static const char ISTANBUL[] =
    "{\"/b},\\\".js\":{\"statementMap\":{},\"s\":{}},\n"
    " \"/a.js\":{\"path\":\"/a.js\",\"statementMap\":{"
    "\"0\":{\"start\":{\"line\":3,\"column\":2}},\"1\":{\"start\":{\"line\":1,\"column\":0}},"
    "\"2\":{\"start\":{\"line\":3,\"column\":9}},\"3\":{\"start\":{\"line\":4,\"column\":0}}},"
    "\"s\":{\"1\":1e12,\"0\":0,\"2\":2,\"3\":-1},"
    "\"branchMap\":{\"0\":{\"loc\":{\"start\":{\"line\":3,\"column\":2}}},"
    "\"1\":{\"loc\":{\"start\":{\"line\":3,\"column\":2}}}},\"b\":{\"0\":[1,0],\"1\":[0,4]},"
    "\"fnMap\":{\"0\":{\"name\":\"f\",\"decl\":{\"start\":{\"line\":2,\"column\":9}}}},"
    "\"f\":{\"0\":2}}}";

static const char LCOV[] = "TN:\r\nSF:a b.js\r\nFN:1,get\nFN:5,7,get\nFNDA:0,get\nFNDA:3,get\n"
                           "FNDA:1,absent\nFNF:2\nFNH:1\nDA:6,3,checksum\nDA:2,0\nDA:0,1\n"
                           "BRDA:6,0,0,-\nBRDA:6,0,a,b,99999999999999999999999\nend_of_record\n";

UNIT_TEST(reads_istanbul) {
    ReadReport read = report_from_text(*state, istanbul_read, str_from(ISTANBUL));
    assert_int_equal(read.error.code, ERROR_NONE);
    assert_int_equal(read.coverage.count, 2);
    assert_str(state, describe_points(*state, &read.coverage.items[0]),
               "1:4294967295 3:2 4:0 | 3:1 3:0 3:0 3:4 | f2:2");
    assert_str(state, read.coverage.items[1].path, "/b},\".js");
    assert_int_equal(report_from_text(*state, istanbul_read, S(" { } ")).error.code, ERROR_NONE);
}

UNIT_TEST(reads_lcov) {
    ReadReport read = report_from_text(*state, lcov_read, str_from(LCOV));
    assert_int_equal(read.error.code, ERROR_NONE);
    assert_str(state, read.coverage.items[0].path, "a b.js");
    assert_str(state, describe_points(*state, &read.coverage.items[0]),
               "2:0 6:3 | 6:0 6:4294967295 | get1:0 get5:3");
}

UNIT_TEST(keeps_totals_that_have_no_places) {
    FileCoverage file = file_from_lcov(*state, 1, "FNF:3 FNH:2 DA:1,1");
    Share functions = file_coverage_totals(&file).of[POINT_FUNCTION];
    assert_true(functions.covered == 2 && functions.total == 3);
    assert_true(share_percent(functions) == 66.66);
    assert_str(state, lcov_write(*state, (Coverage){&file, 1, 1}, S("/")),
               "TN:\nSF:a.js\nFNF:3\nFNH:2\nDA:1,1\nLF:1\nLH:1\nBRF:0\nBRH:0\nend_of_record\n");
}

UNIT_TEST(writes_lcov_that_names_cannot_break) {
    FileCoverage file = file_from_lcov(
        *state, 1, "FN:1,f FN:2,f FN:3,g FNDA:1,f DA:1,1 BRDA:1,0,0,1 BRDA:1,0,1,0 BRDA:2,1,0,0");
    file.path = S("/p/a\nend_of_record");
    file.points[POINT_FUNCTION].items[2].name = S("1,\nx");
    assert_str(state, lcov_write(*state, (Coverage){&file, 1, 1}, S("/p")),
               "TN:\nSF:a\\nend_of_record\nFN:1,f\nFN:2,f_1\nFN:3,1_\\nx\n"
               "FNDA:1,f\nFNDA:0,f_1\nFNDA:0,1_\\nx\nFNF:3\nFNH:1\nDA:1,1\nLF:1\nLH:1\n"
               "BRDA:1,0,0,1\nBRDA:1,0,1,0\nBRDA:2,1,0,0\nBRF:3\nBRH:1\nend_of_record\n");
}

static ErrorCode error_of(Arena *arena, ReportReader read, Str text) {
    return report_from_text(arena, read, text).error.code;
}

UNIT_TEST(refuses_what_is_no_report) {
    static const char *const not_istanbul[] = {"", "[]", "{\"a\":1}", "{}x", "{]", "{\"a\"}"};
    for (size_t i = 0; i < COUNT_OF(not_istanbul); i++)
        assert_int_equal(error_of(*state, istanbul_read, str_from(not_istanbul[i])), ERROR_SYNTAX);
    assert_int_equal(error_of(*state, lcov_read, S("<html>")), ERROR_SYNTAX);
    assert_int_equal(error_of(*state, lcov_read, S("SF:a\nSF:b\nend_of_record")), ERROR_SYNTAX);
    assert_int_equal(error_of(*state, lcov_read, S("SF:a\nFNF:999999\nend_of_record")),
                     ERROR_TOO_LARGE);
}

UNIT_TEST(never_takes_a_cut_report_for_whole) {
    for (size_t length = 0; length < strlen(ISTANBUL); length++)
        assert_int_equal(error_of(*state, istanbul_read, (Str){ISTANBUL, length}), ERROR_SYNTAX);
    for (size_t length = strlen("TN:\r\nS"); length < strlen(LCOV) - 1; length++)
        assert_int_equal(error_of(*state, lcov_read, (Str){LCOV, length}), ERROR_SYNTAX);
}
