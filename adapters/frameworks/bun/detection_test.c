#include "project/workspace_testing.h"

static const char *tests_of(void **state, const char *script) {
    given(state, "package.json", str_format(*state, "{\"scripts\":{\"test\":\"%s\"}}", script).ptr,
          "unit/a.test.ts", "", "unit/plain.ts", "");
    return tests_among(state,
                       "unit/a.test.ts unit/plain.ts e2e/b_spec.js e2e/unit.test.js test.ts");
}

WORKSPACE_TEST(arguments_are_filters_or_paths) {
    assert_string_equal(tests_of(state, "bun test"),
                        "unit/a.test.ts e2e/b_spec.js e2e/unit.test.js");
    assert_string_equal(tests_of(state, "bun test unit"), "unit/a.test.ts e2e/unit.test.js");
    assert_string_equal(tests_of(state, "bun test ./unit"), "unit/a.test.ts");
    assert_string_equal(tests_of(state, "bun test ./unit/plain.ts"), "unit/plain.ts");
    assert_string_equal(tests_of(state, "bun test e2e/*.test.js"), "e2e/unit.test.js");
}

WORKSPACE_TEST(a_flag_can_name_the_folder) {
    assert_string_equal(tests_of(state, "bun test --cwd unit"), "unit/a.test.ts");
    assert_string_equal(tests_of(state, "bun --cwd=unit test ./plain.ts"), "unit/plain.ts");
    assert_string_equal(owner_of(state, "unit/plain.ts"), "bun unit");
    assert_string_equal(launch_of(state, "unit/plain.ts"), "");
}

WORKSPACE_TEST(a_package_manager_is_not_the_framework) {
    assert_string_equal(tests_of(state, "bun --filter '*' test"), "");
    given(state, "package.json", "{\"scripts\":{\"test\":\"bun run vitest\"}}", "bunfig.toml",
          "[install]\nexact = true");
    assert_contains(owner_of(state, "a.test.ts < vitest"), "vitest");
}
