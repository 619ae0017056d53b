#include "base/check_testing.h"
#include "cli/failure_view.h"

static Str frame(void **state, Str source, uint32_t line, uint32_t column) {
    Page page = {.text = {.arena = *state}, .width = 40};
    code_frame_add(&page, *state, source, (Location){.line = line, .column = column}, 0);
    return strbuf_str(&page.text);
}

UNIT_TEST(shows_the_lines_around) {
    assert_str(state, frame(state, S("1\n2\n3\n4\n5\n6\nseven\n\nnine()\nten\n11\n12\n"), 9, 5),
               "   7 │ seven\n"
               "   8 │\n"
               ">  9 │ nine()\n"
               "     │     ^\n"
               "  10 │ ten\n"
               "  11 │ 11\n");
}

UNIT_TEST(places_the_caret_by_cells) {
    assert_str(state, frame(state, S("\t'日🎉'.x\r\n"), 1, 8),
               "> 1 │     '日🎉'.x\n"
               "    │            ^\n");
    assert_str(state, frame(state, S("\x1bx"), 1, 2), "> 1 │ \\x1bx\n    │     ^\n");
}

UNIT_TEST(cuts_a_long_line_around_the_caret) {
    assert_str(state, frame(state, str_format(*state, "%05000dhere%05000d", 0, 0), 1, 5001),
               "> 1 │ …00000000000here00000000000000000…\n"
               "    │             ^\n");
}

UNIT_TEST(copes_with_places_that_are_not_there) {
    assert_str(state, frame(state, S("a\n"), 2, 1), "");
    assert_str(state, frame(state, S("a\n"), UINT32_MAX, 1), "");
    assert_str(state, frame(state, S("a\n"), 0, 0), "");
    assert_str(state, frame(state, S("a\n"), 1, 0), "> 1 │ a\n");
    assert_str(state, frame(state, S("a\n"), 1, 99), "> 1 │ a\n    │  ^\n");
}
