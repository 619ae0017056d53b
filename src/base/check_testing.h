// cmocka for unit tests, with an arena for each test and a check for slices.
#pragma once

#include "base/str.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static inline int arena_test_start(void **state) {
    *state = calloc(1, sizeof(Arena));
    return *state ? 0 : -1;
}

static inline int arena_test_end(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}

// A test whose `*state` is an Arena.
#define arena_test(test) cmocka_unit_test_setup_teardown(test, arena_test_start, arena_test_end)

// Defines a test, which the `main` of check_testing.c runs. `start` makes its `*state`.
#define FIXTURE_TEST(name, start, end)                                                             \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        unit_test_add((struct CMUnitTest)cmocka_unit_test_setup_teardown(name, start, end));       \
    }                                                                                              \
    static void name(__attribute__((unused)) void **state)
#define UNIT_TEST(name) FIXTURE_TEST(name, arena_test_start, arena_test_end)
void unit_test_add(struct CMUnitTest test);

#define assert_str(state, actual, expected)                                                        \
    assert_string_equal(str_to_c(*(state), actual), expected)
