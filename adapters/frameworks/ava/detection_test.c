#include "project/workspace_testing.h"

#define FILES                                                                                      \
    "test.js<ava test/a.js<ava test/_b.js<ava test/helpers/c.js<ava src/d.test.js<ava "            \
    "src/e.js<ava test/f.ts<ava"

static const char *tests_by(void **state, const char *arguments, const char *config) {
    const char *text = "import test from 'ava';";
    given(state, "package.json",
          str_format(*state, "{\"scripts\":{\"test\":\"ava %s\"},\"ava\":{%s}}", arguments, config)
              .ptr,
          "test.js", text, "test/a.js", text, "test/_b.js", text, "test/helpers/c.js", text,
          "src/d.test.js", text, "src/e.js", text, "test/f.ts", text);
    return tests_among(state, FILES);
}

WORKSPACE_TEST(reads_files_and_extensions) {
    assert_string_equal(tests_by(state, "", ""), "test.js test/a.js src/d.test.js");
    assert_string_equal(tests_by(state, "", "\"files\":[\"!src\"]"), "test.js test/a.js");
    assert_string_equal(tests_by(state, "", "\"files\":[\"test/**\"]"),
                        "test/a.js test/helpers/c.js");
    assert_string_equal(tests_by(state, "", "\"extensions\":{\"ts\":\"module\"}"), "test/f.ts");
    assert_string_equal(
        tests_by(state, "", "\"typescript\":{\"rewritePaths\":{\"test/\":\"src/\"}}"),
        "test.js test/a.js test/f.ts");
}

WORKSPACE_TEST(arguments_narrow_the_files_or_name_one) {
    assert_string_equal(tests_by(state, "test", ""), "test/a.js");
    assert_string_equal(tests_by(state, "-m x 'src/*'", ""), "src/d.test.js");
    assert_string_equal(tests_by(state, "src/e.js:3 test/_b.js", ""), "src/e.js");
}
