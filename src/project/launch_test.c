#include "project/workspace_testing.h"

static const char runs_jest[] =
    "{\"scripts\":{\"test\":\"jest\"},\"devDependencies\":{\"jest\":\"^29.1.0\"}}";
static const char jest_manifest[] = "{\"version\":\"30.2.1\",\"bin\":{\"jest\":\"./bin/jest.js\"}}";

static const Launch *launch(void **state, const char *file) {
    const Project *project = fixture_assign(state, file).project;
    assert_non_null(project);
    return &project->launch;
}

WORKSPACE_TEST(finds_a_hoisted_package) {
    given(state, "node_modules/jest/package.json", jest_manifest, "a/package.json", runs_jest);
    const Launch *found = launch(state, "a/x.test.js");
    assert_str(state, found->entry, "/w/node_modules/jest/bin/jest.js");
    assert_str(state, found->runtime, "/usr/bin/node");
    assert_str(state, found->path_folders.items[0], "/w/node_modules/.bin");
    assert_int_equal(found->version.major, 30);
    assert_int_equal(found->problem.code, ERROR_NONE);
}

WORKSPACE_TEST(says_how_to_install) {
    given(state, "package.json", runs_jest, "pnpm-lock.yaml", "");
    assert_str(state, launch(state, "a.test.js")->problem.message,
               "Jest is not installed. Run `pnpm install` in /w");
    assert_int_equal(launch(state, "a.test.js")->version.major, 29);
    assert_str(state, launch(state, "a.test.js < vitest")->problem.message,
               "Vitest is not installed. Run `pnpm add -D vitest` in /w");
}

WORKSPACE_TEST(starts_a_wrapper) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"craco test --config c.js\"}}",
          "node_modules/@craco/craco/package.json", "{\"bin\":{\"craco\":\"cli.js\"}}",
          "node_modules/jest/package.json", jest_manifest);
    assert_str(state, launch(state, "src/a.test.js")->entry, "/w/node_modules/@craco/craco/cli.js");
    assert_string_equal(launch_of(state, "src/a.test.js"), "test --config=c.js --watchAll=false");
    assert_string_equal(tests_among(state, "src/a.test.js a.test.js"), "src/a.test.js");
}

WORKSPACE_TEST(leaves_a_builder_of_jest_to_its_script) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"ng test\"}}", "angular.json",
          "{\"builder\":\"@angular-builders/jest:run\"}", "node_modules/jest/package.json",
          jest_manifest);
    assert_int_equal(launch(state, "src/a.spec.ts")->problem.code, ERROR_NONE);
    assert_str(state, launch(state, "src/a.spec.ts")->script->step.line, "ng test");
}

WORKSPACE_TEST(starts_the_copy_of_a_carrier) {
    const char *script = "{\"scripts\":{\"test\":\"vp test\"}}";
    given(state, "a/package.json", script, "b/package.json", script,
          "node_modules/vitest/package.json", "{}", "a/node_modules/vite-plus/package.json", "{}",
          "a/node_modules/vite-plus/node_modules/vitest/package.json", "{}");
    assert_str(state, launch(state, "a/a.test.js < vite-plus/test")->entry,
               "/w/a/node_modules/vite-plus/node_modules/vitest/vitest.mjs");
    assert_contains(
        str_to_c(*state, launch(state, "b/a.test.js < vite-plus/test")->problem.message),
        "vite-plus is not installed");
}

static const Launch *pinned(void **state, const char *path, const char *name, const char *text) {
    given(state, "$PATH", path, "$HOME", "/h", "/h/.nvm/versions/node/v20.9.0/bin/node", "",
          "/h/.nvm/versions/node/v20.11.1/bin/node", "",
          "/h/.volta/tools/image/node/22.1.0/bin/node", "", name, text);
    return launch(state, "a.test.js < node:test");
}

WORKSPACE_TEST(honours_a_pinned_node) {
    const Launch *found = pinned(state, "/usr/bin", ".nvmrc", "\xEF\xBB\xBFv20\r\n");
    assert_str(state, found->runtime, "/h/.nvm/versions/node/v20.11.1/bin/node");
    assert_str(state, found->path_folders.items[0], "/h/.nvm/versions/node/v20.11.1/bin");
    assert_int_equal(pinned(state, "/usr/bin", ".node-version", "20.9")->version.minor, 9);
    assert_int_equal(pinned(state, "/usr/bin", ".nvmrc", "lts/jod")->version.major, 22);
    assert_int_equal(pinned(state, "/usr/bin", "package.json", "{\"volta\":{\"node\":\"22.1.0\"}}")
                         ->version.major,
                     22);
    assert_int_equal(pinned(state, "/usr/bin", ".nvmrc", "18")->version.major, 24);
}

WORKSPACE_TEST(looks_for_node_beyond_the_path) {
    assert_int_equal(pinned(state, "/none", "x", "")->version.major, 22);
    given(state, "$PATH", "/none", "$HOME", "/h");
    assert_contains(str_to_c(*state, launch(state, "a.test.js < node:test")->problem.message),
                    "node was not found on PATH, nor in /h/.nvm/versions/node, ");
}
