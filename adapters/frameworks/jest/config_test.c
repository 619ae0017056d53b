#include "project/workspace_testing.h"

static const char *tests_by(void **state, const char *name, const char *config, const char *files) {
    given(state, "package.json", "{\"devDependencies\":{\"jest\":\"30\"}}", name, config,
          "base.json", "{\"testMatch\":[\"**/*.base.js\"]}", "tsconfig.json",
          "{\"compilerOptions\":{\"paths\":{}}}", "node_modules/@co/jest-config/package.json",
          "{\"main\":\"index.js\"}", "node_modules/@co/jest-config/index.js",
          "module.exports = require('./jest-preset.js')",
          "node_modules/@co/jest-config/jest-preset.js",
          "module.exports = { testRegex: 'co.js$' }");
    return tests_among(state, files);
}

static void check(void **state, const char *config, const char *tests, const char *others) {
    assert_string_equal(
        tests_by(state, "jest.config.js", config, str_format(*state, "%s %s", tests, others).ptr),
        tests);
    assert_string_equal(
        problems_of(state, str_to_c(*state, str_cut(&(Str){tests, strlen(tests)}, ' '))), "");
}

WORKSPACE_TEST(defaults_follow_the_version) {
    const char *files = "a.test.js __tests__/b.tsx spec.ts a.test.mjs a-test.js .x/a.spec.js";
    given(state, "package.json", "{\"devDependencies\":{\"jest\":\"29\"}}");
    assert_string_equal(tests_among(state, files),
                        "a.test.js __tests__/b.tsx spec.ts .x/a.spec.js");
    given(state, "package.json", "{\"devDependencies\":{\"jest\":\"30\"}}");
    assert_string_equal(tests_among(state, files),
                        "a.test.js __tests__/b.tsx spec.ts a.test.mjs .x/a.spec.js");
}

WORKSPACE_TEST(reads_the_options) {
    check(state, "module.exports = { roots: ['t'], testMatch: [] }", "t/a.js t/b/c.ts",
          "a.test.js");
    check(state,
          "module.exports = { rootDir: 'src', testMatch: ['<rootDir>/**/*.js', '!**/util/**'] }",
          "src/a.js", "a.js src/util/a.js");
    check(state, "module.exports = { testMatch: [`${__dirname}/t/*.(a|b).js`, 'u/*.js'] }",
          "t/x.a.js", "t/x.c.js u/x.js");
    check(state,
          "module.exports = { roots: ['a', '<rootDir>/b'], modulePathIgnorePatterns: "
          "['<rootDir>/a/o'] }",
          "a/x.test.js b/x.test.js", "c/x.test.js a/o/x.test.js");
    check(state, "module.exports = { moduleFileExtensions: ['js'] }", "a.test.js", "a.test.ts");
    check(state,
          "module.exports = { projects: [{ testRegex: 'a.js' }, { rootDir: 'b' }, { runner: "
          "'jest-runner-eslint', testMatch: ['**'] }] }",
          "a.js b/x.test.js", "x.test.js");
    check(state, "module.exports = { testRegex: process.env.E2E ? 'e2e' : process.env.NODE_ENV }",
          "test/a.js", "e2e/a.js");
}

WORKSPACE_TEST(follows_presets_and_helpers) {
    check(state,
          "const fs = require('fs'); const folders = fs.readdirSync('node_modules').filter("
          "(name) => fs.statSync(`node_modules/${name}`).isDirectory());"
          "const files = fs.readdirSync('.', { withFileTypes: true }).filter((e) => e.isFile());"
          "module.exports = { roots: [...folders, files[0].name] }",
          "@co/a.test.js base.json/a.test.js", "a.test.js");
    check(state, "module.exports = { ...require('./base.json'), preset: 'ts-jest' }", "a.base.js",
          "a.test.js");
    check(state, "module.exports = { preset: '@co/jest-config' }", "co.js", "a.test.js");
    check(state, "module.exports = { ...require('@co/jest-config') }", "co.js", "a.test.js");
    check(state,
          "const { defaults } = require('jest-config'); module.exports = { testMatch: "
          "[...defaults.testMatch, '**/x.js'] }",
          "a.test.js x.js", "y.js");
    check(state,
          "import nextJest from 'next/jest.js'; export default nextJest({ dir: './' })({ "
          "testPathIgnorePatterns: ['e2e'] })",
          "a.test.js", ".next/a.test.js e2e/a.test.js");
    check(state,
          "const { createDefaultPreset, pathsToModuleNameMapper: map } = require('ts-jest'); "
          "module.exports = { ...createDefaultPreset(), moduleNameMapper: map({}), plugin: "
          "require('x')() }",
          "a.test.ts", "a.ts");
}

WORKSPACE_TEST(guesses_around_what_is_unknown) {
    const char *files = "a.test.js a.own.js";
    assert_string_equal(
        tests_by(state, "jest.config.js",
                 "module.exports = require('merge')({}, { testRegex: 'own' }, { bail: 1 })", files),
        "a.own.js");
    assert_string_equal(
        tests_by(state, "jest.config.js",
                 "module.exports = { projects: [...require('x')(), { testRegex: 'own' }] }", files),
        files);
    assert_string_equal(tests_by(state, "jest.config.js",
                                 "module.exports = {\n...require('x')(),\ntestRegex: 'own' }",
                                 files),
                        "a.own.js");
    assert_string_equal(problems_of(state, "a.own.js"),
                        "/w/jest.config.js:2 part of the config cannot be worked out without "
                        "running code, so Jest's default is assumed\n");
    assert_string_equal(tests_by(state, "jest.config.js",
                                 "module.exports = { testRegex: require('x')() }", "a.own.js"),
                        "");
    assert_int_equal(
        workspace_unseen_problems(((Fixture *)*state)->workspace, *state, S("/w")).count, 1);
}

WORKSPACE_TEST(says_what_it_cannot_know) {
    const char *files = "a.test.js a.own.js";
    assert_string_equal(tests_by(state, "jest.config.js",
                                 "module.exports = {\n  testMatch: require('x').list,\n}", files),
                        "a.test.js");
    assert_contains(problems_of(state, "a.test.js"),
                    "testMatch cannot be worked out without running code");
    assert_string_equal(
        tests_by(state, "jest.config.ts",
                 "import { a, b } from 'x';\nexport default a(b({ testRegex: 'own' }))", files),
        "a.own.js");
    assert_contains(problems_of(state, "a.own.js"),
                    "/w/jest.config.ts:2 this call cannot be worked out");
    assert_string_equal(tests_by(state, "jest.config.json", "{\n  \"testRegex\" 1", files),
                        "a.test.js");
    assert_contains(problems_of(state, "a.test.js"), "/w/jest.config.json:2 ");
    assert_string_equal(tests_by(state, "jest.config.json",
                                 "{\"testPathIgnorePatterns\":[\"(\"],\"preset\":\"gone\"}", files),
                        "a.test.js");
    assert_contains(problems_of(state, "a.test.js"),
                    "the pattern ( (testPathIgnorePatterns in jest.config.json) is left out");
    assert_contains(problems_of(state, "a.test.js"), "the preset gone was not found");
}

WORKSPACE_TEST(says_when_a_list_depends_on_the_unknown) {
    const char *files = "a.one.js a.two.js";
    assert_string_equal(
        tests_by(state, "jest.config.js",
                 "module.exports = {\ntestRegex: require('x') ? ['one'] : ['two'] }", files),
        files);
    assert_contains(problems_of(state, "a.one.js"), "/w/jest.config.js:2 testRegex depends on");
    assert_string_equal(
        tests_by(state, "jest.config.js",
                 "module.exports = { testRegex: process.platform === 'aix' ? ['one'] : ['two'] }",
                 files),
        "a.two.js");
}

WORKSPACE_TEST(sees_the_env_files_that_are_loaded_first) {
    static const char *const ways[][2] = {
        {"{\"scripts\":{\"test\":\"node --env-file=.env node_modules/.bin/jest\"}}",
         "module.exports = { testRegex: process.env.KIND }"},
        {"{}", "require('dotenv').config(); module.exports = { testRegex: process.env.KIND }"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        given(state, "package.json", ways[i][0], "jest.config.js", ways[i][1], ".env", "KIND=own");
        assert_string_equal(tests_among(state, "a.test.js a.own.js"), "a.own.js");
    }
}

WORKSPACE_TEST(takes_any_file_for_a_project) {
    given(state, "jest.config.json", "{\"projects\":[\"cfg/unit.json\",\"p/*/package.json\"]}",
          "cfg/unit.json", "{\"rootDir\":\"../src\"}", "p/a/package.json", "{}");
    assert_string_equal(tests_among(state, "a.test.js src/b.test.js p/a/c.test.js"),
                        "src/b.test.js p/a/c.test.js");
}

WORKSPACE_TEST(reads_the_script) {
    const char *files = "src/a.test.js lib/src/b.test.js c.test.js";
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"jest --bail ./src\"},\"devDependencies\":{\"jest\":\"30\"}}");
    assert_string_equal(tests_among(state, files), "src/a.test.js");
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"jest --bail ./src\"},\"devDependencies\":{\"jest\":\"29\"}}");
    assert_string_equal(tests_among(state, files), "src/a.test.js lib/src/b.test.js");
    given(state, "package.json", "{\"scripts\":{\"test\":\"jest --clearCache && jest\"}}");
    assert_string_equal(launch_of(state, "a.test.js"), "");
}

WORKSPACE_TEST(takes_projects_from_a_preset) {
    given(state, "jest.config.js", "module.exports = { preset: './all.js' }", "all.js",
          "module.exports = { projects: ['ios', 'web'].map((os) => ({ testRegex: os })) }");
    assert_string_equal(tests_among(state, "a.ios.js a.web.js a.test.js"), "a.ios.js a.web.js");
}
