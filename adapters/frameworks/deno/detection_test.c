#include "project/workspace_testing.h"

WORKSPACE_TEST(a_task_narrows_the_files) {
    const char *config =
        "\xEF\xBB\xBF{ // tasks\r\n\"tasks\": {\"test\": \"deno test -R=. --watch src "
        "--ignore=src/old,src/[id]\",},}";
    given(state, "deno.jsonc", config, "src/a_test.ts", "");
    assert_string_equal(
        tests_among(state,
                    "src/a_test.ts src/old/b_test.ts src/[id]/c_test.ts src/i/test.js d_test.ts"),
        "src/a_test.ts src/i/test.js");
    assert_string_equal(launch_of(state, "src/a_test.ts"),
                        "--allow-read=. --ignore=src/old,src/[id]");
}

WORKSPACE_TEST(a_package_for_node_keeps_its_tests) {
    given(state, "package.json", "{}", "deno.json", "{\"name\":\"@co/published\"}");
    assert_string_equal(owner_of(state, "a.test.js < node:test"), "node .");
    given(state, "deno.json", "{}");
    assert_string_equal(owner_of(state, "a.test.js < node:test"), "deno . deno.json");
}
