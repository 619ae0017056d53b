#include "project/workspace_testing.h"

static void follows_gitignore_unless_there_is_a_test_folder(void **state) {
    const char *files =
        "a.spec.js dist/b.spec.js src/dist/c.spec.js out/d.spec.js src/out/e.spec.js";
    const char *ignored = "# built\r\ndist/\r\n/out\r\n";
    given(state, "playwright.config.js", "export default {}", ".gitignore", ignored);
    assert_string_equal(tests_among(state, files), "a.spec.js src/out/e.spec.js");
    given(state, "playwright.config.js", "export default { testDir: '.' }", ".gitignore", ignored);
    assert_string_equal(tests_among(state, files), files);
}

static void adds_the_projects_that_a_selected_one_needs(void **state) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"playwright test --project=c\"}}",
          "playwright.config.js",
          ("export default { projects: [{ name: 'a', testDir: 'a' }, { name: 'b', testDir: 'b', "
           "teardown: 'a' }, { name: 'c', testDir: 'c', dependencies: ['b'] }, { name: 'd' }] }"));
    assert_string_equal(tests_among(state, "a/x.spec.js b/x.spec.js c/x.spec.js d/x.spec.js"),
                        "a/x.spec.js b/x.spec.js c/x.spec.js");
}

static void can_leave_out_what_a_project_needs(void **state) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"playwright test --no-deps --project '*(B)'\"}}",
          "playwright.config.js",
          ("export default { projects: [{ name: 'a', testDir: 'a' }, { name: 'ui/x (b)', testDir: "
           "'b', dependencies: ['a'] }] }"));
    assert_string_equal(tests_among(state, "a/x.spec.js b/x.spec.js"), "b/x.spec.js");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(follows_gitignore_unless_there_is_a_test_folder),
        workspace_test(adds_the_projects_that_a_selected_one_needs),
        workspace_test(can_leave_out_what_a_project_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
