#include "project/workspace_testing.h"

static void the_value_of_a_flag_is_no_path(void **state) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"node --test --cpu-prof-dir out --disable-proto throw\"}}");
    assert_string_equal(launch_of(state, "a.test.js < node:test"),
                        "--cpu-prof-dir=out --disable-proto=throw");
}

static void borp_has_its_own_flags(void **state) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"borp -C -r tap -t 500 --expose-gc --lines 90\"}}");
    assert_string_equal(launch_of(state, "a.test.js < node:test"),
                        "--reporter=tap --timeout=500 --expose-gc");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(the_value_of_a_flag_is_no_path),
        workspace_test(borp_has_its_own_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
