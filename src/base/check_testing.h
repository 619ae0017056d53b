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

#define assert_str(state, actual, expected)                                                        \
    assert_string_equal(str_to_c(*(state), actual), expected)
