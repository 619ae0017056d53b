#include "base/check_testing.h"
#include "ci/shard.h"

static unsigned next_random(unsigned *seed) {
    *seed = (*seed * 1103515245) + 12345;
    return *seed >> 16;
}

static Str share_of(Arena *arena, Shard shard, StrList paths, const Timings *timings) {
    StrList share = shard_share(arena, shard, paths, timings);
    strlist_sort(share);
    return str_join(arena, share, S(" "));
}

UNIT_TEST(gives_each_file_to_one_shard_in_any_order) {
    Arena *arena = *state;
    for (unsigned round = 1; round <= 200; round++) {
        unsigned seed = round;
        Timings timings = {.arena = arena};
        StrList paths = {0};
        StrList reversed = {0};
        for (unsigned i = next_random(&seed) % 40; i > 0; i--) {
            array_push(arena, &paths, str_format(arena, "%u.js", i));
            if (next_random(&seed) % 3)
                timings_set(&timings, array_last(&paths), next_random(&seed) % 4 * 500);
        }
        for (size_t i = paths.count; i > 0; i--) array_push(arena, &reversed, paths.items[i - 1]);
        StrList seen = {0};
        for (Shard shard = {1, 1 + (round % 9)}; shard.number <= shard.count; shard.number++) {
            assert_true(str_eq(share_of(arena, shard, paths, &timings),
                               share_of(arena, shard, reversed, &timings)));
            StrList share = shard_share(arena, shard, paths, &timings);
            for (size_t i = 0; i < share.count; i++) {
                assert_false(strlist_contains(seen, share.items[i]));
                array_push(arena, &seen, share.items[i]);
            }
        }
        assert_int_equal(seen.count, paths.count);
    }
}

UNIT_TEST(balances_by_time) {
    Str names[] = {S("a"), S("b"), S("c"), S("d"), S("new")};
    StrList paths = {names, COUNT_OF(names), COUNT_OF(names)};
    Timings timings = {.arena = *state};
    assert_true(str_is(share_of(*state, (Shard){1, 2}, paths, &timings), "a c new"));
    Str text = S("{\"version\":1,\"files\":{\"a\":9,\"b\":9,\"c\":9000,\"d\":9,\"gone\":99999}}");
    assert_int_equal(timings_parse(&timings, text).code, ERROR_NONE);
    assert_true(str_is(share_of(*state, (Shard){1, 2}, paths, &timings), "c"));
}

UNIT_TEST(reads_what_it_wrote_and_refuses_the_rest) {
    Timings written = {.arena = *state};
    timings_set(&written, S("a \"b\"\n.js"), 12.7);
    Timings read = {.arena = *state};
    assert_int_equal(timings_parse(&read, timings_text(*state, &written)).code, ERROR_NONE);
    assert_int_equal(timings_get(&read, S("a \"b\"\n.js")), 12);
    Str edited = S("// by hand\n{\"version\":1,\"files\":{\"c\":5,},}");
    assert_int_equal(timings_parse(&read, edited).code, ERROR_NONE);
    assert_int_equal(timings_get(&read, S("c")), 5);
    const char *bad[] = {"", "[]", "{\"files\":{}}", "{\"version\":2,\"files\":{}}",
                         "{\"version\":1,\"files\":{\"a\":\"1s\"}}"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(timings_parse(&read, str_from(bad[i])).code, ERROR_SYNTAX);
}

// Machines with other systems or other releases of jtr must agree, so the answers are fixed.
UNIT_TEST(places_a_found_file_by_its_path) {
    const char *paths[] = {"checks/a.js", "checks/b.js", "checks/c.js", "checks/d.js"};
    const unsigned owners[] = {1, 1, 2, 1};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        for (unsigned number = 1; number <= 3; number++)
            assert_int_equal(shard_has_path((Shard){number, 3}, str_from(paths[i])),
                             number == owners[i]);
    }
}
