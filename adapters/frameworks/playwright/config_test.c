#include "project/workspace_testing.h"

WORKSPACE_TEST(follows_gitignore_unless_there_is_a_test_folder) {
    const char *files =
        "a.spec.js dist/b.spec.js src/dist/c.spec.js out/d.spec.js src/out/e.spec.js";
    const char *ignored = "# built\r\ndist/\r\n/out\r\n";
    given(state, "playwright.config.js", "export default {}", ".gitignore", ignored);
    assert_string_equal(tests_among(state, files), "a.spec.js src/out/e.spec.js");
    given(state, "playwright.config.js", "export default { testDir: '.' }", ".gitignore", ignored);
    assert_string_equal(tests_among(state, files), files);
}

WORKSPACE_TEST(follows_nested_gitignore_files) {
    given(state, "playwright.config.js", "export default {}", ".gitignore", "*.gen.spec.js",
          "a/.gitignore", "/out\nold.spec.js\n!kept.gen.spec.js");
    assert_string_equal(tests_among(state, "a/out/x.spec.js a/b/out/x.spec.js a/b/old.spec.js "
                                           "old.spec.js a/kept.gen.spec.js b/kept.gen.spec.js"),
                        "a/b/out/x.spec.js old.spec.js a/kept.gen.spec.js");
    assert_contains(owner_of(state, "a/out/x.spec.js"), "excluded by /out (a/.gitignore)");
}

WORKSPACE_TEST(an_ignored_file_can_belong_to_another_project) {
    given(state, "playwright.config.js", "export default { projects: [{}, { testDir: 'a' }] }",
          ".gitignore", "a\nb");
    assert_string_equal(tests_among(state, "a/x.spec.js b/x.spec.js"), "a/x.spec.js");
}

WORKSPACE_TEST(adds_the_projects_that_a_selected_one_needs) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"playwright test --project=c\"}}",
          "playwright.config.js",
          ("export default { projects: [{ name: 'a', testDir: 'a' }, { name: 'b', testDir: 'b', "
           "teardown: 'a' }, { name: 'c', testDir: 'c', dependencies: ['b'] }, { name: 'd' }] }"));
    assert_string_equal(tests_among(state, "a/x.spec.js b/x.spec.js c/x.spec.js d/x.spec.js"),
                        "a/x.spec.js b/x.spec.js c/x.spec.js");
}

WORKSPACE_TEST(can_leave_out_what_a_project_needs) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"playwright test --no-deps --project '*(B)'\"}}",
          "playwright.config.js",
          ("export default { projects: [{ name: 'a', testDir: 'a' }, { name: 'ui/x (b)', testDir: "
           "'b', dependencies: ['a'] }] }"));
    assert_string_equal(tests_among(state, "a/x.spec.js b/x.spec.js"), "b/x.spec.js");
}
