#include "project/workspace_testing.h"

static const char uses_jest[] = "{\"devDependencies\":{\"jest\":\"^30\"}}";
static const char uses_vitest[] = "{\"devDependencies\":{\"vitest\":\"^5\"}}";

WORKSPACE_TEST(imports_come_first) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"jest\"}}");
    assert_string_equal(owner_of(state, "a.test.js"), "jest .");
    assert_string_equal(owner_of(state, "a.test.js < vitest"), "vitest .");
    assert_string_equal(owner_of(state, "a.spec.ts < node:test"), "node .");
    assert_string_equal(tests_among(state, "setup.js<vitest test/helper.js<vitest a.test.md"), "");
}

WORKSPACE_TEST(nothing_claims_a_file_without_a_sign) {
    given(state, "package.json", "{}", "vite.config.js", "export default { build: {} }");
    assert_contains(owner_of(state, "a.test.js"), "imports no test framework");
    assert_string_equal(owner_of(state, "a.test.js < vitest"), "vitest . vite.config.js");
}

WORKSPACE_TEST(the_nearest_package_wins) {
    given(state, "package.json", uses_jest, "jest.config.js", "module.exports = {}",
          "web/package.json", uses_vitest, "web/vite.config.ts",
          "export default { test: { globals: true } }", "lib/package.json", "{}",
          "api/package.json", uses_jest);
    assert_string_equal(owner_of(state, "web/src/a.test.ts"), "vitest web web/vite.config.ts");
    assert_string_equal(owner_of(state, "lib/a.test.ts"), "jest . jest.config.js");
    assert_string_equal(owner_of(state, "api/a.test.ts"), "jest . jest.config.js");
}

WORKSPACE_TEST(a_file_without_imports_prefers_globals) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"vitest\",\"test:old\":\"jest\"}}");
    assert_string_equal(owner_of(state, "a.test.js"), "jest .");
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"vitest --globals\",\"test:old\":\"jest\"}}");
    assert_string_equal(owner_of(state, "a.test.js"), "vitest .");
}

WORKSPACE_TEST(a_shared_base_does_not_take_what_was_left_out) {
    given(state, "jest.config.js", "module.exports = {}", "a/package.json", "{}",
          "a/jest.config.js", "module.exports = { testPathIgnorePatterns: ['/dist/'] }");
    assert_string_equal(owner_of(state, "a/dist/x.test.js"),
                        "Jest does not run it: it is excluded by /dist/ (testPathIgnorePatterns in "
                        "jest.config.js)");
}

WORKSPACE_TEST(the_test_script_wins_over_a_config_that_nothing_starts) {
    given(state, "package.json", "{\"workspaces\":[\"lib\"],\"scripts\":{\"test\":\"jest\"}}",
          "jest.config.js", "module.exports = { testPathIgnorePatterns: ['slow'] }",
          "flows/package.json", "{\"jest\":{}}", "lib/package.json", "{\"jest\":{}}");
    assert_string_equal(owner_of(state, "flows/a.test.js"), "jest . jest.config.js");
    assert_string_equal(owner_of(state, "flows/slow.test.js"), "jest flows");
    assert_string_equal(owner_of(state, "lib/a.test.js"), "jest lib");
}

WORKSPACE_TEST(scripts_share_out_the_files) {
    given(state, "package.json",
          "{\"scripts\":{\"test:db\":\"DB=1 jest db/\",\"test\":\"jest src\"}}");
    assert_string_equal(launch_of(state, "db/a.test.js"), "DB=1");
    assert_string_equal(launch_of(state, "src/a.test.js"), "");
    assert_contains(owner_of(state, "dist/a.test.js"), "only these are run");
    given(state, "package.json",
          "{\"scripts\":{\"smoke\":\"jest smoke\"},\"devDependencies\":{\"jest\":\"30\"}}");
    assert_string_equal(owner_of(state, "src/a.test.js"), "jest .");
}

WORKSPACE_TEST(a_bare_shortcut_adds_no_files_to_the_test_script) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"jest src\",\"testone\":\"jest\",\"jest\":\"A=1 jest\","
          "\"test:watch\":\"jest --watch\",\"db:watch\":\"jest --watch db/\"}}");
    assert_string_equal(tests_among(state, "src/a.test.js db/a.test.js dist/a.test.js"),
                        "src/a.test.js db/a.test.js");
    given(state, "package.json", "{\"scripts\":{\"test\":\"jest src\",\"test:all\":\"jest\"}}");
    assert_string_equal(owner_of(state, "db/a.test.js"), "jest .");
    given(state, "package.json", "{\"scripts\":{\"test\":\"mocha src\",\"jest\":\"jest\"}}");
    assert_string_equal(owner_of(state, "db/a.test.js"), "jest .");
}

WORKSPACE_TEST(a_config_that_a_script_names_runs_from_the_script) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"jest -c test/jest.config.js\"}}",
          "test/jest.config.js", "module.exports = { rootDir: '..' }");
    assert_string_equal(owner_of(state, "test/a.test.js"), "jest . test/jest.config.js");
    assert_string_equal(owner_of(state, "src/a.test.js"), "jest . test/jest.config.js");
}

WORKSPACE_TEST(sub_projects_share_one_launch) {
    given(state, "package.json", uses_vitest, "vitest.config.ts",
          "export default { test: { projects: ['libs/*', '!libs/off', 'configs/*.config.ts'] } }",
          "libs/a/vitest.config.ts", "export default { test: { include: ['*.unit.ts'] } }",
          "libs/b/package.json", uses_vitest, "libs/own/package.json",
          "{\"scripts\":{\"test\":\"vitest run\"}}", "libs/off/x", "",
          "configs/vitest.e2e.config.ts",
          "export default { test: { root: `${import.meta.dirname}/../e2e` } }");
    assert_string_equal(tests_among(state, "libs/a/x.unit.ts libs/a/x.test.ts libs/b/x.test.ts "
                                           "libs/off/x.test.ts x.test.ts e2e/x.test.ts"),
                        "libs/a/x.unit.ts libs/b/x.test.ts e2e/x.test.ts");
    assert_string_equal(owner_of(state, "libs/a/x.unit.ts"), "vitest . vitest.config.ts");
    assert_ptr_equal(fixture_assign(state, "libs/a/x.unit.ts").project,
                     fixture_assign(state, "libs/b/x.test.ts").project);
    assert_string_equal(owner_of(state, "libs/own/x.test.ts"), "vitest libs/own");
}

WORKSPACE_TEST(one_file_needs_no_other_package) {
    given(state, "jest.config.js", "module.exports = { projects: ['<rootDir>/p/*'] }",
          "p/a/package.json", "{}", "p/b/package.json", "{ broken");
    Workspace *workspace = ((Fixture *)*state)->workspace;
    assert_string_equal(owner_of(state, "p/a/x.test.js"), "jest . jest.config.js");
    assert_int_equal(workspace_warnings(workspace, *state).count, 0);
    assert_string_equal(owner_of(state, "p/b/x.test.js"), "jest . jest.config.js");
    assert_contains(problems_text(state, workspace_warnings(workspace, *state)),
                    "/w/p/b/package.json:1 ");
}

WORKSPACE_TEST(node_runs_the_globs_of_its_script) {
    const char *files =
        "t/a.js<node:test t/x/a.js<node:test t/x/y/a.js<node:test b.test.js<node:test";
    given(state, "package.json", "{\"scripts\":{\"test\":\"node --test 't/**/*.js'\"}}", "t/x/a.js",
          "");
    assert_string_equal(tests_among(state, files), "t/a.js t/x/a.js t/x/y/a.js");
    // Without quotes, sh expands the glob first.
    given(state, "package.json", "{\"scripts\":{\"test\":\"node --test t/**/*.js\"}}", "t/x/a.js",
          "");
    assert_string_equal(tests_among(state, files), "t/x/a.js");
    given(state, "package.json", "{\"scripts\":{\"test\":\"node --test\"}}");
    assert_string_equal(tests_among(state, "a_test.ts<node:test test/a.js<node:test test/helper.js "
                                           "a.spec.js<node:test .x/a.test.js<node:test"),
                        "a_test.ts test/a.js");
}

WORKSPACE_TEST(nx_projects_run_as_their_targets) {
    given(state, "nx.json", "{}", "package.json", uses_jest, ".env", "A=root\nB=root",
          "apps/a/.env", "A=own", "jest.config.ts",
          ("import { getJestProjectsAsync } from '@nx/jest'; export default async () => ({ "
           "projects: await getJestProjectsAsync() })"),
          "jest.preset.js",
          "const preset = require('@nx/jest/preset').default; module.exports = { ...preset }",
          "apps/a/project.json",
          ("{\"targets\":{\"test\":{\"executor\":\"@nx/"
           "jest:jest\",\"options\":{\"jestConfig\":\"{projectRoot}/jest.config.ts\"}}}}"),
          "apps/a/jest.config.ts", "export default { preset: '../../jest.preset.js' }",
          "apps/b/jest.config.ts", "export default { preset: '../../jest.preset.js' }");
    assert_string_equal(owner_of(state, "apps/a/src/x.spec.ts"), "jest . apps/a/jest.config.ts");
    assert_string_equal(launch_of(state, "apps/a/src/x.spec.ts"), "A=own! B=root!");
    assert_string_equal(owner_of(state, "apps/b/src/x.spec.ts"),
                        "jest apps/b apps/b/jest.config.ts");
    assert_string_equal(problems_of(state, "apps/b/src/x.spec.ts"), "");
    assert_string_equal(tests_among(state, "apps/b/__tests__/helper.ts tools/x.spec.ts"), "");
}

WORKSPACE_TEST(leaves_a_package_to_its_own_script) {
    given(state, "package.json", "{\"devDependencies\":{\"jest\":\"30\"}}", "a/package.json",
          "{\"scripts\":{\"test\":\"vitest --globals --root .. a/src\"}}");
    assert_string_equal(tests_among(state, "a/src/b.test.js a/dist/b.test.js c.test.js"),
                        "a/src/b.test.js c.test.js");
    assert_string_equal(owner_of(state, "a/src/b.test.js"), "vitest a");
}

WORKSPACE_TEST(a_config_reaches_beside_its_folder) {
    given(state, "package.json", uses_jest, "config/jest.config.js",
          "module.exports = { rootDir: '../src' }", "e2e/playwright.config.js",
          "export default { testDir: '../flows' }", "api/package.json",
          "{\"scripts\":{\"test\":\"mocha ../test/api\"}}", "test/api/a.js", "");
    assert_string_equal(owner_of(state, "src/a.test.js"), "jest config config/jest.config.js");
    assert_string_equal(owner_of(state, "lib/a.test.js"), "jest .");
    assert_string_equal(owner_of(state, "flows/a.spec.js < @playwright/test"),
                        "playwright e2e e2e/playwright.config.js");
    assert_string_equal(owner_of(state, "test/api/a.js"), "mocha api");
}
