#include "project/workspace_testing.h"

static const char *manifest(void **state, int major, const char *script) {
    return str_format(*state,
                      "{\"scripts\":{\"test\":\"%s\"},\"devDependencies\":{\"vitest\":\"%d\"}}",
                      script, major)
        .ptr;
}

static void check(void **state, int major, const char *config, const char *tests,
                  const char *others) {
    given(state, "package.json", manifest(state, major, "vitest"), "vitest.config.ts", config,
          "vite.config.ts",
          ("import { defineConfig } from 'vite'; import react from 'react-plugin'; export default "
           "defineConfig({ plugins: [react()], test: { include: ['*.vite.ts'] } })"));
    assert_string_equal(tests_among(state, str_format(*state, "%s %s", tests, others).ptr), tests);
    assert_string_equal(
        problems_of(state, str_to_c(*state, str_cut(&(Str){tests, strlen(tests)}, ' '))), "");
}

WORKSPACE_TEST(defaults_follow_the_version) {
    check(state, 3, "export default {}", "a.test.ts .x/a.spec.mjs", "dist/a.test.ts test.ts");
    check(state, 4, "export default {}", "a.test.ts dist/a.test.ts", "__tests__/a.ts");
}

WORKSPACE_TEST(reads_the_options) {
    check(state, 3, "export default { test: { typecheck: { enabled: true, only: true } } }",
          "a.test-d.ts", "a.test.ts dist/a.test-d.ts");
    check(state, 5, "export default {}", "a.test.ts", "a.test-d.ts");
    check(state, 5, "export default { test: { typecheck: { enabled: true, exclude: ['old'] } } }",
          "a.test.ts a.test-d.ts", "old/a.test-d.ts");
    check(state, 5,
          "export default { test: { include: ['./src/**/*.ts', '!**/*.d.ts'], exclude: ['src/old'] "
          "} }",
          "src/a.ts", "src/a.d.ts src/old/a.ts a.test.ts");
    check(state, 5,
          "import { fileURLToPath } from 'node:url'; export default { root: fileURLToPath(new "
          "URL('./app', import.meta.url)), test: { include: ['*.ts', '../e2e/*.ts'] } }",
          "app/a.ts e2e/a.ts", "a.ts");
    check(state, 5, "export default async ({ mode }) => ({ test: { dir: mode } })",
          "test/a.test.ts", "a.test.ts");
    check(state, 3,
          "import { mergeConfig, defineConfig, configDefaults } from 'vitest/config'; import base "
          "from './vite.config'; export default mergeConfig(base, defineConfig({ test: { include: "
          "['**/*.own.ts'], exclude: [...configDefaults.exclude, 'e2e/**'] } }))",
          "a.vite.ts a.own.ts", "e2e/a.own.ts dist/a.own.ts");
}

WORKSPACE_TEST(inline_projects_inherit_by_version) {
    const char *config = "export default { test: { include: ['*.root.ts'], projects: [{ test: { "
                         "include: ['*.own.ts'] } }, { extends: './vite.config.ts' }] } }";
    check(state, 4, config, "a.own.ts a.vite.ts", "a.root.ts");
    check(state, 5, config, "a.own.ts a.vite.ts a.root.ts", "a.test.ts");
}

WORKSPACE_TEST(reads_a_workspace_file) {
    given(state, "package.json", manifest(state, 3, "vitest"), "vitest.workspace.json", "[\"p/*\"]",
          "p/a/vite.config.js", "export default { test: { include: ['*.js'] } }");
    assert_string_equal(tests_among(state, "p/a/x.js x.test.js"), "p/a/x.js");
    assert_string_equal(owner_of(state, "p/a/x.js"), "vitest .");
}

WORKSPACE_TEST(a_script_narrows_the_files) {
    given(state, "package.json",
          manifest(state, 5, "vitest run --root app --exclude '**/slow.*' ./Unit"),
          "app/vitest.config.js", "export default { test: { include: ['**/*.js'] } }");
    assert_string_equal(owner_of(state, "app/unit/a.js"), "vitest . app/vitest.config.js");
    assert_string_equal(tests_among(state, "app/unit/slow.js app/other/a.js unit/a.test.js"), "");
}

WORKSPACE_TEST(flags_pick_projects) {
    static const struct {
        int major;
        const char *script;
        const char *tests;
    } cases[] = {
        {5, "vitest -p '*-ui'", "b/x.test.js"},
        {5, "vitest --project '!a' --project '!c'", "b/x.test.js"},
        {4, "vitest --project '!a'", "b/x.test.js c/x.test.js"},
        {4, "vitest --project '!a' --project '!c'", "a/x.test.js b/x.test.js c/x.test.js"},
        {4, "vitest --dir a --update new --diff d.js", "a/x.test.js b/x.test.js c/x.test.js"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        given(
            state, "package.json", manifest(state, cases[i].major, cases[i].script),
            "vitest.config.js",
            "export default { test: { projects: ['b', 'c', { test: { name: 'a', dir: 'a' } }] } }",
            "b/package.json", "{\"name\":\"@co/b-ui\"}", "c/package.json", "{}");
        assert_string_equal(tests_among(state, "a/x.test.js b/x.test.js c/x.test.js"),
                            cases[i].tests);
    }
}
