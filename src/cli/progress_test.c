#include "base/check_testing.h"
#include "base/display.h"
#include "cli/progress.h"

UNIT_TEST(fits_every_terminal) {
    Progress progress = {.totals = {.by_status = {1000, 200, 30, 4, 5, 6}, .errors = 2},
                         .expected = 30000,
                         .elapsed_ms = 61000,
                         .running_count = 40};
    for (size_t i = 0; i < PROGRESS_MOST_TESTS; i++) {
        progress.running[i] = (RunningTest){S("packages/日本語/src/a/long/way/down/cart.test.ts"),
                                            S("買い物かご › adds\n🎉🎉🎉🎉🎉🎉🎉🎉 to the cart"), 2000};
    }
    for (size_t columns = 1; columns < 130; columns++) {
        TerminalSize size = {columns, 3 + columns % 20};
        Page page = {.text = {.arena = *state}, .has_color = true};
        progress_draw(&page, *state, &progress, size);
        size_t rows = 0;
        for (Str rest = display_without_controls(*state, strbuf_str(&page.text)); rest.len;
             rows++) {
            Str row = str_cut(&rest, '\n');
            if (rest.len > 0) row.len -= 2; // the spaces that wrap to the next row
            assert_in_range(display_width(row), 0, columns - 1);
        }
        assert_in_range(rows, 2, size.rows);
        assert_true(
            str_ends_with(strbuf_str(&page.text), str_format(*state, "\x1b[%zuA", rows - 1)));
    }
}
