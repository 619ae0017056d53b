#include "project/workspace_testing.h"

static void the_value_of_a_flag_is_no_path(void **state) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"node --test --cpu-prof-dir out --disable-proto throw\"}}");
    assert_string_equal(launch_of(state, "a.test.js < node:test"),
                        "--cpu-prof-dir=out --disable-proto=throw");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(the_value_of_a_flag_is_no_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
