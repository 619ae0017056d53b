#include "base/check_testing.h"
#include "cli/capture.h"

static Str show_and_free(void **state, Capture *capture) {
    Page page = {.text = {.arena = *state}};
    capture_show(capture, &page, *state, 0);
    capture_free(capture);
    return strbuf_str(&page.text);
}

UNIT_TEST(joins_pieces_into_lines) {
    Capture capture = {0};
    capture_add(&capture, S("one \x1b[3"));
    capture_add(&capture, S("1mline\n\n\alast"));
    assert_str(state, show_and_free(state, &capture), "│ one line\n│\n│ \\x07last\n");
}

UNIT_TEST(keeps_the_two_ends_of_a_flood) {
    Capture capture = {0};
    for (int i = 0; i < 100000; i++) capture_add(&capture, str_format(*state, "line %d\n", i));
    assert_in_range(capture.arena.used, 1, 256 << 10);
    Str text = show_and_free(state, &capture);
    assert_true(str_starts_with(text, S("│ line 0\n")));
    assert_true(str_contains(text, S("line 49\n⋮ output left out\n│ line 99950")));
    assert_true(str_ends_with(text, S("│ line 99999\n")));
}
