#include "base/check_testing.h"
#include "tree/id.h"

UNIT_TEST(awkward_titles_come_back_unchanged) {
    static const char *const titles[] = {"",    ":",  "::",   "a:",  ":a",  "a:::b",
                                         "%41", "#2", "x\ny", "é 😀", "\xFF"};
    for (size_t i = 0; i < COUNT_OF(titles) * COUNT_OF(titles) * 2; i++) {
        TestId id = {S("a::b/#c.test.js"), .kind = (TestKind)(i % 2), .twin = (uint32_t)(i % 3)};
        array_push(*state, &id.titles, str_from(titles[i / 2 % COUNT_OF(titles)]));
        array_push(*state, &id.titles, str_from(titles[i / 2 / COUNT_OF(titles)]));
        TestId read;
        assert_true(test_id_parse(*state, test_id_format(*state, id), &read));
        assert_true(str_eq(read.file, id.file));
        assert_int_equal(read.titles.count, 2);
        assert_true(str_eq(read.titles.items[0], id.titles.items[0]));
        assert_true(str_eq(read.titles.items[1], id.titles.items[1]));
        assert_int_equal(read.kind, id.kind);
        assert_int_equal(read.twin, id.twin);
    }
}

UNIT_TEST(other_text_is_not_an_id) {
    static const char *const texts[] = {"",       "a.test.js", "::a",    "a::b#0",
                                        "a::b#1", "a::b#x",    "a::%zz", "a::::b"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(test_id_parse(*state, str_from(texts[i]), &(TestId){0}));
}

UNIT_TEST(twins_are_counted_across_suites_with_one_title) {
    TestNode leaves[2] = {{.title = S("opens")}, {.title = S("opens")}};
    TestNode suites[2];
    TestList tests = {0};
    for (size_t i = 0; i < 2; i++) {
        suites[i] = (TestNode){KIND_SUITE, .title = S("db")};
        array_push(*state, &suites[i].children, &leaves[i]);
        array_push(*state, &tests, &suites[i]);
    }
    test_id_assign(*state, S("a.js"), tests);
    assert_str(state, suites[1].id, "a.js::db::#2");
    assert_str(state, leaves[0].id, "a.js::db::opens");
    assert_str(state, leaves[1].id, "a.js::db::opens#2");
}
