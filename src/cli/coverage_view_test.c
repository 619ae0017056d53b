#include "base/check_testing.h"
#include "base/display.h"
#include "cli/coverage_view.h"
#include "coverage/coverage_testing.h"

static Str table(void **state, size_t width, const char *second_path) {
    FileCoverage files[] = {
        file_from_lcov(*state, 1,
                       "DA:1,1 DA:3,0 DA:5,0 DA:6,1 DA:100,0 DA:101,1 DA:2000,0 "
                       "BRDA:1,0,0,1 BRDA:1,0,1,0 FNF:3 FNH:2"),
        file_from_lcov(*state, 1, "DA:1,1"),
    };
    files[1].path = str_from(second_path);
    Page page = {.text = {.arena = *state}, .width = width, .cwd = S("/")};
    coverage_view_show(&page, *state, (Coverage){files, 2, 2}, false);
    return strbuf_str(&page.text);
}

UNIT_TEST(shows_bars_and_uncovered_lines) {
    assert_str(state, table(state, 80, "/\x1b[2J.js"),
               "Coverage                 Lines  Branch   Funcs  Uncovered\n"
               "a.js        ████░░░░░░  42.85%     50%  66.66%  3-5, 100, 2000\n"
               "\\x1b[2J.js  ██████████    100%       -       -\n"
               "All files   █████░░░░░     50%     50%  66.66%\n");
}

UNIT_TEST(fits_every_width) {
    const char *path = "/packages/some-long-name/src/features/日本語/another-long-name/index.ts";
    assert_str(state, table(state, 40, path),
               "Coverage                Lines  Uncovered\n"
               "a.js            ██░░░  42.85%  3-5, …\n"
               "…name/index.ts  █████    100%\n"
               "All files       ██░░░     50%\n");
    for (size_t width = 40; width < 140; width++) {
        for (Str rest = table(state, width, path); rest.len > 0;)
            assert_true(display_width(str_cut(&rest, '\n')) <= width);
    }
}
