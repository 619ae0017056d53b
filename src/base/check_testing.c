// The program around the tests of one file, unless that file has a `main` of its own.
#include "base/check_testing.h"

static Arena arena;
static Array(struct CMUnitTest) tests;

void unit_test_add(struct CMUnitTest test) {
    array_push(&arena, &tests, test);
}

int main(void) {
    return tests.count == 0 ||
           _cmocka_run_group_tests("tests", tests.items, tests.count, NULL, NULL);
}
