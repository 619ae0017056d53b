#include "project/workspace_testing.h"

WORKSPACE_TEST(the_value_of_a_flag_is_no_path) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"node --test --cpu-prof-dir out --disable-proto throw\"}}");
    assert_string_equal(launch_of(state, "a.test.js < node:test"),
                        "--cpu-prof-dir=out --disable-proto=throw");
}

WORKSPACE_TEST(borp_has_its_own_flags) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"borp -C -r tap -t 500 --expose-gc --lines 90\"}}");
    assert_string_equal(launch_of(state, "a.test.js < node:test"),
                        "--reporter=tap --timeout=500 --expose-gc");
}
