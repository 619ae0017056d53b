#include "base/check_testing.h"
#include "base/diff.h"
#include "cli/failure_view.h"

enum { LONGEST_SAMPLE = 6 };

// One line for each bit below the highest set one.
static Str sample(Arena *out, unsigned bits) {
    StrList lines = {0};
    for (; bits > 1; bits >>= 1) array_push(out, &lines, bits & 1 ? S("a") : S("b"));
    return str_join(out, lines, S("\n"));
}

static size_t longest_shared(Str a, Str b) {
    if (a.len == 0 || b.len == 0) return 0;
    if (a.ptr[0] == b.ptr[0]) return 1 + longest_shared(str_skip(a, 2), str_skip(b, 2));
    size_t without_a = longest_shared(str_skip(a, 2), b);
    size_t without_b = longest_shared(a, str_skip(b, 2));
    return without_a > without_b ? without_a : without_b;
}

static Str without(Arena *out, DiffLineList diff, DiffKind kind) {
    StrList lines = {0};
    for (size_t i = 0; i < diff.count; i++) {
        if (diff.items[i].kind != kind) array_push(out, &lines, diff.items[i].text);
    }
    return str_join(out, lines, S("\n"));
}

UNIT_TEST(is_right_and_shortest_for_all_small_texts) {
    for (unsigned x = 2; x < 2U << LONGEST_SAMPLE; x++) {
        for (unsigned y = 2; y < 2U << LONGEST_SAMPLE; y++) {
            Str before = sample(*state, x);
            Str after = sample(*state, y);
            DiffLineList diff = diff_lines(*state, before, after);
            assert_true(str_eq(without(*state, diff, DIFF_ADDED), before));
            assert_true(str_eq(without(*state, diff, DIFF_REMOVED), after));
            size_t same = 0;
            for (size_t i = 0; i < diff.count; i++) same += diff.items[i].kind == DIFF_SAME;
            assert_int_equal(same, longest_shared(before, after));
            arena_reset(*state);
        }
    }
}

static Str view(void **state, Str expected, Str actual, bool has_color) {
    Page page = {.text = {.arena = *state}, .has_color = has_color, .width = 80};
    diff_view_add(&page, *state, expected, actual, 0);
    Str text = strbuf_str(&page.text);
    return str_skip(text, str_find(text, S("\n\n"), 0) + 2);
}

static Str numbered(Arena *out, const char *prefix, int count) {
    StrBuf text = {.arena = out};
    for (int i = 0; i < count; i++) strbuf_format(&text, "%s%d\n", prefix, i);
    return strbuf_str(&text);
}

UNIT_TEST(folds_equal_lines) {
    Str start = numbered(*state, "", 100);
    assert_str(state,
               view(state, str_concat(*state, start, S("a\t\nz")),
                    str_concat(*state, start, S("a\x1b\nz")), false),
               "⋮ 97 equal lines\n  97\n  98\n  99\n- a\\t\n+ a\\x1b\n  z\n");
}

UNIT_TEST(marks_whole_characters_that_changed) {
    Str text = view(state, S("name: é!"), S("name: è!"), true);
    assert_true(str_contains(text, S("name: \x1b[0m\x1b[7;32mé\x1b[0m")));
    assert_true(str_contains(text, S("name: \x1b[0m\x1b[7;31mè\x1b[0m")));
    assert_false(str_contains(view(state, S("2"), S("3"), true), S("\x1b[7")));
}

UNIT_TEST(stays_small_for_huge_values) {
    Str lines = view(state, numbered(*state, "a", 20000), numbered(*state, "b", 20000), false);
    assert_in_range(lines.len, 1, 1000);
    assert_true(str_contains(lines, S("- a29\n⋮ 19970 more changed lines\n+ b0\n")));

    Str line = view(state, str_format(*state, "%90000sold%90000s", "", ""),
                    str_format(*state, "%90000snew%90000s", "", ""), false);
    assert_in_range(line.len, 1, 1000);
    assert_true(str_contains(line, S(" old ")) && str_contains(line, S(" new ")));
}

UNIT_TEST(keeps_equal_lines_among_thousands_of_changes) {
    StrBuf changed = {.arena = *state};
    for (int i = 0; i < 6000; i++) strbuf_format(&changed, "%s%d\n", i % 4 ? "a" : "b", i);
    Str before = numbered(*state, "a", 6000);
    DiffLineList diff = diff_lines_to_show(*state, before, strbuf_str(&changed));
    assert_int_equal(diff.count, 6000 + 1500 + 1);
    assert_true(str_eq(without(*state, diff, DIFF_ADDED), before));
    assert_true(str_eq(without(*state, diff, DIFF_REMOVED), strbuf_str(&changed)));
}
