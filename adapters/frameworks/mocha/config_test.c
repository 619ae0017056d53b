#include "project/workspace_testing.h"

static const char *tests_by(void **state, int major, const char *arguments) {
    given(state, "package.json",
          str_format(*state,
                     "{\"scripts\":{\"test\":\"mocha %s\"},\"devDependencies\":{\"mocha\":\"%d\"}}",
                     arguments, major)
              .ptr,
          "test/a.js", "", "test/x.js", "");
    return tests_among(state, "test/a.js test/x.js test/.h/b.js test/.c.js");
}

static void ignores_only_what_is_spelled_alike(void **state) {
    const char *both = "test/a.js test/x.js";
    assert_string_equal(tests_by(state, 12, "./test --exclude ./test/x.js"), both);
    assert_string_equal(tests_by(state, 12, "./test --exclude test/x.js"), "test/a.js");
    assert_string_equal(tests_by(state, 12, "./test/*.js --exclude ./test/x.js"), "test/a.js");
    assert_string_equal(tests_by(state, 12, "./test/*.js --exclude '**/x.js'"), both);
    assert_string_equal(tests_by(state, 12, "'./test/**/*.js' --exclude ./test/x.js"), both);
    assert_string_equal(tests_by(state, 10, "'./test/**/*.js' --exclude ./test/x.js"), "test/a.js");
    assert_string_equal(tests_by(state, 12, "/w/test --exclude test/a.js --exclude '**/x.js'"),
                        "test/a.js");
}

static void enters_hidden_folders(void **state) {
    assert_string_equal(tests_by(state, 12, "--recursive"), "test/a.js test/x.js test/.h/b.js");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(ignores_only_what_is_spelled_alike),
        workspace_test(enters_hidden_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
