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

WORKSPACE_TEST(ignores_only_what_is_spelled_alike) {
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

WORKSPACE_TEST(enters_hidden_folders) {
    assert_string_equal(tests_by(state, 12, "--recursive"), "test/a.js test/x.js test/.h/b.js");
}

static const char *tests_with_variable(void **state, const char *script, const char *options) {
    given(state, "package.json", str_format(*state, "{\"scripts\":{\"test\":\"%s\"}}", script).ptr,
          "$MOCHA_OPTIONS", options, "test/a.js", "", "test/in/b.js", "", "my lib/c.js", "");
    return str_format(*state, "%s%s", tests_among(state, "test/a.js test/in/b.js"),
                      fixture_assign(state, "my lib/c.js").project ? "+c" : "")
        .ptr;
}

WORKSPACE_TEST(reads_the_options_variable) {
    assert_string_equal(tests_with_variable(state, "mocha", "--recursive --exclude=test/a.js"),
                        "test/in/b.js");
    assert_string_equal(tests_with_variable(state, "mocha --no-recursive", "--recursive"),
                        "test/a.js");
    assert_string_equal(tests_with_variable(state, "mocha", "--spec 'my lib'"), "+c");
    assert_string_equal(tests_with_variable(state, "mocha test/a.js", "'my lib'"), "test/a.js+c");
    assert_string_equal(tests_with_variable(state, "MOCHA_OPTIONS=--recursive mocha", "'my lib'"),
                        "test/a.js test/in/b.js");
    assert_string_equal(launch_of(state, "test/a.js"), "MOCHA_OPTIONS=--recursive");
}

static const char *tests_with_opts(void **state, int major, const char *opts) {
    given(state, "package.json",
          str_format(*state,
                     "{\"scripts\":{\"test\":\"mocha\"},\"devDependencies\":{\"mocha\":\"%d\"}}",
                     major)
              .ptr,
          "test/mocha.opts", opts, "test/a.js", "", "test/in/b.js", "");
    return tests_among(state, "test/a.js test/in/b.js");
}

WORKSPACE_TEST(reads_the_opts_file_until_8) {
    assert_string_equal(tests_with_opts(state, 7, "# notes\n-R dot\r\n--recursive  --slow=5\n"),
                        "test/a.js test/in/b.js");
    assert_string_equal(tests_with_opts(state, 5, "test/in"), "test/in/b.js");
    assert_string_equal(tests_with_opts(state, 8, "test/in"), "test/a.js");
}
