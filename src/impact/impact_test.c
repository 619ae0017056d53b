#include "base/path.h"
#include "discover/index.h"
#include "impact/impact.h"
#include "project/folder.h"
#include "project/workspace_testing.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the files' texts are joined from pieces

#define JEST(config) "package.json", "{\"scripts\":{\"test\":\"jest\"},\"jest\":{" config "}}"
#define SCRIPT(line) "package.json", "{\"scripts\":{\"test\":\"" line "\"}}"
#define VITEST(config) SCRIPT("vitest --globals"), "vitest.config.js", config
#define TEST(name, code) name, code ";test('t', () => {})"

// `paths` are below /w, and separated by spaces.
static Impact impact_for(void **state, const char *paths) {
    Fixture *fixture = *state;
    Arena *arena = &fixture->arena;
    const Host *host = fixture->workspace->host;
    Index *index = index_new(host, fixture->workspace, PARSE_ON_DEMAND);
    TestFileList found = index_scan(index, (StrList){&S("/w"), 1, 1}).files;
    ImpactQuery query = {host, .workspace = fixture->workspace};
    for (size_t i = 0; i < found.count; i++) {
        TestFile *file = arena_copy(arena, (TestFile){str_copy(arena, found.items[i]->path),
                                                      .project = found.items[i]->project});
        array_push(arena, &query.files, file);
    }
    index_delete(index);
    assert_true(query.files.count > 0);
    for (Str rest = str_from(paths); rest.len;)
        array_push(arena, &query.changed, path_resolve(arena, S("/w"), str_cut(&rest, ' ')));
    return impact_of(arena, query);
}

// The names of the picked files, up to the first dot.
static const char *picked(void **state, const char *paths) {
    Impact impact = impact_for(state, paths);
    StrList names = {0};
    for (size_t i = 0; i < impact.affected.count; i++) {
        Str name = path_name(impact.affected.items[i].file->path);
        array_push(*state, &names, str_cut(&name, '.'));
    }
    return str_to_c(*state, str_join(*state, names, S(" ")));
}

static const char *first_reason(void **state, const char *paths) {
    Impact impact = impact_for(state, paths);
    assert_true(impact.affected.count > 0);
    return str_to_c(*state, impact.affected.items[0].reason);
}

#define expect(paths, names) assert_string_equal(picked(state, paths), names)
#define expect_reason(paths, words) assert_string_equal(first_reason(state, paths), words)

WORKSPACE_TEST(follows_imports) {
    given(state, JEST(""),
          TEST("a.test.ts", "import './src/a.js'; import type { T } from './src/t'"),
          TEST("b.test.js", "require('./src/b'); require('fs-like'); require('path')"), "src/a.ts",
          "export * from './deep'", "src/deep/index.ts", "import '../a'; import '../d.json'",
          "src/d.json", "{}", "src/t.ts", "", "src/b.js", "", "src/b.ios.js", "", "src/lone.js", "",
          "node_modules/fs-like/index.js", "", "README.md", "", "link.js", "-> /w/src/b.js");
    expect("src/d.json", "a");
    expect_reason("src/d.json", "imports src/a.ts → src/deep/index.ts → src/d.json");
    expect("src/b.ios.js", "b");
    expect("link.js", "b");
    expect("src", "a b");
    expect_reason("b.test.js", "it changed");
    expect("src/t.ts src/lone.js README.md debug.log gone.test.js", "");
}

WORKSPACE_TEST(reads_installed_packages_for_their_reach) {
    given(state, JEST(""), TEST("a.test.js", "require('finder')"),
          TEST("b.test.js", "require('pure'); require('@jest/globals')"),
          TEST("c.test.js", "require('native')"), TEST("d.test.js", "require('mixed/pure')"),
          "node_modules/finder/index.js", "require('pure'); require('walker')",
          "node_modules/walker/package.json", "{\"exports\":{\"require\":\"./w.cjs\"}}",
          "node_modules/walker/w.cjs", "require('node:fs')", "node_modules/pure/index.js",
          "require('./part'); require('optional')", "node_modules/pure/part.js", "require('.')",
          "node_modules/native/index.js", "require('./a.node')", "node_modules/native/a.node", "",
          "node_modules/mixed/index.js", "require('fs')", "node_modules/mixed/pure.js", "",
          "node_modules/@jest/globals/index.js", "require('fs')", "src/found.js", "");
    expect("src/found.js", "a c");
    expect_reason("src/found.js",
                  "it imports 'finder', which works with files and so may see src/found.js");
    Impact impact = impact_for(state, "src/found.js a.test.js");
    assert_true(!impact.affected.items[0].is_unsure && impact.affected.items[1].is_unsure);
}

WORKSPACE_TEST(picks_a_package_for_data_that_nothing_explains) {
    given(state, "p/" JEST(""), TEST("p/a.test.js", "require('./known.json')"),
          TEST("p/b.test.js", ""), "q/" JEST(""), TEST("q/c.test.js", ""), "p/known.json", "{}",
          "p/rates.csv", "", "p/env/.env.test", "", "p/theme.config.js", "", "p/unused.js", "",
          "p/fixtures/one/package.json", "{}", "p/fixtures/one/in.txt", "", "p/notes.md", "");
    expect("p/known.json", "a");
    expect("p/rates.csv", "a b");
    expect("p/env/.env.test", "a b");
    expect("p/theme.config.js", "a b");
    expect("p/fixtures/one/in.txt", "a b");
    expect("p/unused.js p/notes.md p/out.log", "");
}

WORKSPACE_TEST(doubts_where_a_resolver_can_redirect_a_name) {
    static const char *const cases[][3] = {
        {"export default {}", "b", ""},
        {"import p from 'p'; export default { plugins: [p()] }", "b", "a"},
        {"import p from './own.js'; export default { plugins: [p] }", "a b c", "a b c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        given(state, VITEST(cases[i][0]), TEST("a.test.js", "import 'lib'"),
              TEST("b.test.js", "import './b'"), TEST("c.test.js", ""), "b.js", "", "shim.js", "",
              "own.js", "export default { resolveId(id) {} }", "node_modules/lib/index.js", "");
        expect("b.js", cases[i][1]);
        expect("shim.js", cases[i][2]);
    }
    given(state, JEST("\"resolver\":\"./resolver.js\""), "resolver.js", "", TEST("a.test.js", ""),
          "shim.js", "");
    expect("shim.js", "a");
}

WORKSPACE_TEST(a_sibling_hides_no_folder) {
    given(state, JEST(""), TEST("a.test.js", "require('./Button')"), TEST("b.test.js", ""),
          "Button.scss", "", "Button.ios.js", "", "Button/index.js", "");
    expect_reason("Button/index.js", "imports Button/index.js");
    expect("Button/index.js", "a");
}

WORKSPACE_TEST(heeds_triggers_and_the_folder_of_env_files) {
    given(state, "p/" SCRIPT("vitest --globals"), "p/vitest.config.js",
          "export default { envDir: '../q', test: { forceRerunTriggers: ['**/server/**', "
          "'./gen/*.js'], projects: [{ extends: true }] } }",
          TEST("p/a.test.js", ""), "q/package.json", "{}", "q/.env.test", "", "q/x.js", "",
          "q/server/main.js", "", "p/gen/a.js", "");
    expect("q/.env.test", "a");
    expect("q/server/main.js", "a");
    expect("p/gen/a.js", "a");
    expect("q/x.js", "");
}

WORKSPACE_TEST(finds_the_runtime_of_jsx) {
    static const char *const cases[][3] = {
        {"vitest --globals", "vitest.config.js",
         "const source = './' + 'ui'; export default { esbuild: { jsxImportSource: source } }"},
        {"vitest --globals", "vitest.config.js",
         "import react from 'r'; export default { plugins: [react({ jsxImportSource: './ui' })] }"},
        {"jest", ".swcrc", "{\"jsc\":{\"transform\":{\"react\":{\"importSource\":\"./ui\"}}}}"},
        {"jest", "babel.config.js",
         "module.exports = { presets: [['r', { importSource: './ui' }]] }"},
        {"bun test", "bunfig.toml", "jsxImportSource = './ui'"},
        {"bun test --jsx-import-source ./ui", "other.txt", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str manifest = str_format(*state, "{\"scripts\":{\"test\":\"%s\"}}", cases[i][0]);
        given(state, "package.json", manifest.ptr, cases[i][1], cases[i][2],
              TEST("a.test.jsx", "x = <b/>"), TEST("b.test.js", ""), "ui/jsx-dev-runtime.js",
              "import './h.js'", "ui/h.js", "");
        expect("ui/h.js", "a");
        expect_reason("ui/h.js", "imports ui/jsx-dev-runtime.js → ui/h.js");
    }
}

WORKSPACE_TEST(heeds_a_mapper_in_a_flag) {
    given(state, SCRIPT("jest --moduleNameMapper='{\\\"^lib$\\\":\\\"<rootDir>/shim.js\\\"}'"),
          TEST("a.test.js", "require('lib')"), TEST("b.test.js", ""), "node_modules/lib/index.js",
          "", "shim.js", "");
    expect("shim.js", "a");
}

WORKSPACE_TEST(knows_virtual_modules_and_automatic_imports) {
    given(state,
          VITEST("import { sveltekit } from '@sveltejs/kit/vite'; export default { plugins: "
                 "[sveltekit()] }"),
          TEST("a.test.js", "import './a.js'"),
          TEST("b.test.js", "import '$app/environment'; import '$env/static/public'"),
          TEST("c.test.js", "import 'virtual:routes'"), TEST("d.test.js", ""), "a.js", "");
    expect("a.js", "a c");
    given(state,
          VITEST("import { defineVitestConfig } from '@nuxt/test-utils/config'; export default "
                 "defineVitestConfig({})"),
          TEST("a.test.js", "useCart()"), TEST("b.test.js", "import { x } from '#imports'"),
          TEST("c.nuxt.test.js", ""), TEST("d.test.js", ""), "composables/use-cart.js",
          "export default () => total", "utils/sum.js", "export const total = 1");
    expect("utils/sum.js", "a b c");
    given(state,
          VITEST("import { defineVitestConfig } from '@nuxt/test-utils/config'; export default "
                 "defineVitestConfig({ test: { environment: 'nuxt' } })"),
          TEST("a.test.js", ""), "plugins/start.js", "");
    expect("plugins/start.js", "a");
}

WORKSPACE_TEST(sees_deleted_and_shadowing_files) {
    given(state, JEST(""), TEST("a.test.js", "require('./gone')"),
          TEST("b.test.js", "require('./lib/x')"), TEST("c.test.js", "require('./c')"),
          "c/index.js", "");
    expect_reason("gone.js", "imports gone.js, which is gone");
    assert_contains(picked(state, "lib"), "b");
    expect("c.js gone.js lib/x.js", "a b c");
    assert_int_equal(impact_for(state, "gone.js c.js").unknown.count, 0);
    assert_int_equal(impact_for(state, "typo.js").unknown.count, 1);
}

WORKSPACE_TEST(heeds_mappers_and_module_folders) {
    given(
        state,
        JEST(
            "\"moduleNameMapper\":{\"\\\\.css$\":\"<rootDir>/stub.js\",\"^@/(.*)$\":[\"<rootDir>/x/"
            "$1\","
            "\"<rootDir>/src/$1\"]},\"modulePaths\":[\"shared\"],\"moduleDirectories\":[\"mods\"]"),
        TEST("a.test.js", "import '@/a'; import './a.css'"), TEST("b.test.js", "import 'b'"),
        TEST("t/c.test.js", "import 'c'"), "src/a.js", "", "a.css", "", "stub.js", "",
        "shared/b.js", "", "mods/c/index.js", "");
    expect("src/a.js", "a");
    expect("stub.js", "a");
    expect("shared/b.js", "b");
    expect("mods/c/index.js", "c");
}

WORKSPACE_TEST(heeds_aliases_and_conditions) {
    given(state,
          VITEST("import { mergeConfig } from 'vitest/config'; import base from './base.js';"
                 "export default mergeConfig(base, { ssr: { resolve: { conditions: ['own'] } }, "
                 "resolve: { conditions: ['own', 'node'], alias: [{ find: "
                 "/^~(.*)/, replacement: '/src/$1' }] }, test: { setupFiles: 'second.js' } })"),
          "base.js",
          "import path from 'node:path'; export default { resolve: { alias: { '@': "
          "path.resolve(__dirname, 'src') } }, test: { setupFiles: ['./first'] } }",
          TEST("a.test.js", "import '@/a?raw'"), TEST("b.test.js", "import '~b'"),
          TEST("p/c.test.js", "import '#c'; import 'p/sub/d'"), "p/package.json",
          "{\"name\":\"p\",\"imports\":{\"#c\":{\"node\":\"./c.js\",\"default\":\"./"
          "c2.js\"}},\"exports\":"
          "{\"./sub/*\":{\"own\":\"./*.js\",\"default\":\"./other.js\"}}}",
          "src/a.js", "", "src/b.js", "", "p/c.js", "", "p/c2.js", "", "p/d.js", "", "p/other.js",
          "", "first.js", "import './used.js'", "second.js", "", "used.js", "");
    expect("src/a.js", "a");
    expect("src/b.js", "b");
    expect("p/c.js", "c");
    expect("p/c2.js", "c");
    expect("p/d.js", "c");
    expect("p/other.js", "");
    expect("second.js", "a b c");
    expect_reason("used.js", "its set-up is first.js, which imports used.js");
    expect_reason("base.js", "its config is vitest.config.js, which imports base.js");
}

WORKSPACE_TEST(crosses_workspace_packages) {
    given(state, JEST(""), "tsconfig.json", "{\"extends\":\"./configs/base\"}", "configs/base.json",
          "{\"compilerOptions\":{\"paths\":{\"@p/*\":[\"../p/*/src\"]}}}",
          TEST("app/a.test.js", "import 'linked'"), TEST("app/b.test.js", "import 'built'"),
          TEST("app/c.test.js", "import '@p/mapped'"), TEST("app/d.test.js", "import 'unlinked'"),
          "node_modules/linked", "-> /w/p/linked", "node_modules/built", "-> /w/p/built",
          "p/linked/package.json", "{\"main\":\"main.js\"}", "p/linked/main.js", "",
          "p/linked/more.js", "", "p/built/package.json",
          "{\"main\":\"dist/index.js\",\"devDependencies\":{\"inner\":\"*\"}}",
          "p/built/src/index.ts", "", "p/inner/package.json", "{\"name\":\"inner\"}",
          "p/inner/x.js", "", "p/mapped/src/index.ts", "", "p/u/package.json",
          "{\"name\":\"unlinked\"}", "p/u/index.js", "");
    expect("p/linked/main.js", "a");
    expect("p/linked/more.js p/built/README.md", "");
    expect("p/linked/package.json", "a");
    expect("p/built/src/index.ts", "b");
    expect("p/inner/x.js", "b");
    expect("p/mapped/src/index.ts", "c");
    expect("p/u/index.js", "d");
    expect("configs/base.json", "a b c d");
    expect("yarn.lock", "a b c d");
}

WORKSPACE_TEST(takes_ignored_output_for_built) {
    given(state, JEST(""), ".gitignore", "/lib", TEST("a.test.js", "require('./lib/a')"),
          TEST("b.test.js", "require('./kept/b')"), TEST("c.test.js", "require('./dist/c')"),
          "lib/a.js", "", "kept/b.js", "", "src/a.ts", "");
    expect("src/a.ts", "a c");
}

WORKSPACE_TEST(finds_mocks_and_snapshots) {
    given(state, JEST(""), TEST("t/a.test.js", "jest.mock('../src/a')"),
          TEST("t/b.test.js", "require('../src/a'); require('os')"), "src/a.js", "",
          "src/__mocks__/a.js", "require('../fake')", "src/fake.js", "", "far/__mocks__/os.js",
          "require('../cpus')", "far/cpus.js", "", "__mocks__/axios.js", "",
          "node_modules/axios/index.js", "", "t/__snapshots__/a.test.js.snap", "");
    expect("src/fake.js", "a");
    expect("far/__mocks__/os.js", "b");
    expect("far/cpus.js", "b");
    expect("__mocks__/axios.js", "a b");
    expect("t/__snapshots__/a.test.js.snap", "a");
    expect("t/__snapshots__/b.test.js.snap", "b");
    expect("u/__snapshots__/a.test.js.snap", "");
}

WORKSPACE_TEST(follows_patterns_and_named_files) {
    given(state, VITEST("export default {}"),
          TEST("t/a.test.js", "import.meta.glob('../g/**/*.js')"),
          TEST("t/b.test.js", "import(`../l/${x}.js`)"),
          TEST("t/c.test.js", "const path = '../w.js'; import(path)"), "g/d/a.js", "", "g/a.ts", "",
          "l/en.js", "import '../shared.js'", "shared.js", "", "w.js", "import './job.js'",
          "job.js", "");
    expect("g/d/a.js", "a");
    expect("g/gone.js", "a");
    expect("g/a.ts", "");
    expect("shared.js", "b");
    expect("job.js", "c");
}

WORKSPACE_TEST(picks_what_has_reach_for_any_change) {
    static const char *const cases[] = {
        "require('node:fs')",
        "import('fs/promises')",
        "require('child_process')",
        "new Worker(url)",
        "require(name)",
        "require('$lib/x')",
        "require('./absent')",
        "import 'https://a.example/b.js'",
        "fetch(import.meta.url)",
        "Bun.file(name)",
        "import 'bun'",
        "Deno.stat(name)",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        given(state, "p/" JEST(""), TEST("p/a.test.js", "require('./far')"), "p/far.js", cases[i],
              TEST("p/b.test.js", "require('./b')"), TEST("p/c.test.js", "require('node:path')"),
              "p/b.js", "", "q/package.json", "{}", "q/README.md", "");
        expect("p/b.js", "a b");
        expect("p/c.test.js", "a c");
        expect("q/README.md", "a");
        assert_int_equal(impact_for(state, "p/gone.csv p/typo.js").unknown.count, 1);
    }
}

WORKSPACE_TEST(a_config_has_reach_if_it_opens_files) {
    given(state, SCRIPT("jest"), "jest.config.js",
          "require('ts-jest'); require('pure'); module.exports = { rootDir: __dirname }",
          "node_modules/ts-jest/index.js", "require('fs')", "node_modules/pure/index.js", "",
          TEST("a.test.js", ""), "version.js", "");
    expect("version.js", "");
    given(state, SCRIPT("jest"), "jest.config.js",
          "module.exports = { globals: { V: require('fs').readFileSync(name) } }",
          TEST("a.test.js", ""), "version.js", "");
    expect("version.js", "a");
}

WORKSPACE_TEST(an_installed_tool_has_reach_unless_it_is_known) {
    static const char *const cases[][4] = {
        {"jest", "jest.config.js", "require('tool')", "a b"},
        {"jest --setupFiles=tool", "other.txt", "", "a b"},
        {"TOOL=node_modules/tool/index.js jest", "other.txt", "", "a"},
        {"NODE_OPTIONS='-r tool' jest", "other.txt", "", "a b"},
        {"jest --setupFiles=pure", "other.txt", "", "a"},
        {"jest", ".babelrc", "{\"plugins\":[\"@s/own\"]}", "a b"},
        {"jest", ".babelrc", "{\"presets\":[\"@babel/preset-env\"]}", "a"},
        {"vitest --globals", ".babelrc", "{\"plugins\":[\"@s/own\"]}", "a"},
        {"vitest --globals", "vite.config.js", "f({ babel: ['@s/babel-plugin-own'] })", "a b"},
        {"vitest --globals", "vite.config.js", "import '@vitejs/plugin-react'", "a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str manifest = str_format(*state, "{\"scripts\":{\"test\":\"%s\"}}", cases[i][0]);
        given(state, "package.json", manifest.ptr, cases[i][1], cases[i][2],
              TEST("a.test.js", "require('./a')"), TEST("b.test.js", ""), "a.js", "",
              "node_modules/tool/index.js", "require('fs')", "node_modules/pure/index.js", "",
              "node_modules/@s/babel-plugin-own/index.js", "",
              "node_modules/@babel/preset-env/index.js", "require('fs')",
              "node_modules/@vitejs/plugin-react/index.js", "require('fs')");
        expect("a.js", cases[i][3]);
    }
}

WORKSPACE_TEST(follows_style_sheets) {
    given(state, VITEST("export default {}"), TEST("a.test.js", "import './a.scss?inline'"),
          TEST("b.test.js", "import './b.module.css'"), TEST("c.test.js", "import './c.scss'"),
          "a.scss", "@use 'sass:math'; @use 'theme';", "theme/_index.scss", "@forward './colors';",
          "theme/_colors.scss", "", "b.module.css", ".a { composes: b from 'base.css' }",
          "base.css", "", "c.scss", "@use 'on-load-path';", "far/_on-load-path.scss", "");
    expect("theme/_colors.scss", "a c");
    expect("base.css", "b c");
    expect("far/_on-load-path.scss", "c");
}

WORKSPACE_TEST(follows_installed_copies_and_patches) {
    given(state, "package.json",
          "{\"scripts\":{\"test\":\"jest\"},\"dependencies\":{\"copied\":\"file:p/c\","
          "\"injected\":\"workspace:*\",\"published\":\"1\"}}",
          TEST("a.test.js", "require('copied')"), TEST("b.test.js", "require('injected')"),
          TEST("c.test.js", "require('published')"), "node_modules/copied/index.js", "",
          "node_modules/injected/index.js", "", "node_modules/published/index.js", "",
          "p/c/index.js", "", "p/i/package.json", "{\"name\":\"injected\"}", "p/i/index.js", "",
          "p/p/package.json", "{\"name\":\"published\"}", "p/p/index.js", "",
          "patches/published+1.patch", "");
    expect("p/c/index.js", "a");
    expect("p/i/index.js", "b");
    expect("p/p/index.js", "");
    expect("patches/published+1.patch", "a b c");
}

WORKSPACE_TEST(reads_the_tsconfigs_that_one_refers_to) {
    given(state, JEST(""), "tsconfig.json", "{\"references\":[{\"path\":\"./c/app.json\"}]}",
          "c/app.json", "{\"compilerOptions\":{\"paths\":{\"~/*\":[\"../src/*\"]}}}",
          TEST("a.test.ts", "import '~/a'"), TEST("b.test.ts", ""), "src/a.ts", "");
    expect("src/a.ts", "a");
    expect("c/app.json", "a b");
}

WORKSPACE_TEST(follows_what_is_loaded_without_an_import) {
    given(state, JEST(""), ".babelrc", "{\"plugins\":[[\"p\",{\"alias\":{\"path\":\"./shim\"}}]]}",
          TEST("a.test.js", "/** @jest-environment ./env.js */"), TEST("b.test.tsx", ""),
          "tsconfig.json", "{\"compilerOptions\":{\"jsxImportSource\":\"ui\"}}", "q/package.json",
          "{\"name\":\"ui\"}", "q/jsx-runtime.js", "", "q/jsx-dev-runtime.js", "", "env.js",
          "require('./x')", "x.js", "", "shim.js", "", "test.env", "");
    expect("x.js", "a");
    expect("q/jsx-runtime.js", "b");
    expect("shim.js", "a b");
    expect("test.env", "a b");
}

WORKSPACE_TEST(resolves_imports_of_mere_declarations) {
    given(state, JEST(""), TEST("a.test.ts", "import { A } from './a'; import { E } from 'estree'"),
          TEST("b.test.ts", "import { test } from '@jest/globals'"), "a.d.ts", "",
          "node_modules/@types/estree/index.d.ts", "", "other.ts", "");
    expect("other.ts a.d.ts", "");
}

WORKSPACE_TEST(counts_types_where_they_are_checked) {
    given(state, JEST("\"preset\":\"ts-jest\""), TEST("a.test.ts", "import type { T } from './t'"),
          TEST("b.test.ts", ""), "t.ts", "", "globals.d.ts", "");
    expect("t.ts", "a");
    expect("globals.d.ts", "a b");
    given(state, JEST("\"preset\":\"ts-jest\""), TEST("a.test.ts", "import './g'"),
          TEST("b.test.ts", ""), "g.ts",
          "import type { T } from './t'; declare global { var g: T }", "t.ts", "");
    expect_reason("t.ts", "imports g.ts → t.ts");
    expect("t.ts", "a b");
    expect("g.ts", "a b");
    given(state, JEST("\"transform\":{\"ts\":[\"ts-jest\",{\"diagnostics\":false}]}"),
          TEST("a.test.ts", "import type { T } from './t'"), "t.ts", "");
    expect("t.ts globals.d.ts", "");
}

WORKSPACE_TEST(keeps_projects_apart) {
    given(state,
          JEST("\"globalSetup\":\"./"
               "global.js\",\"projects\":[{\"rootDir\":\"a\",\"setupFiles\":[\"<rootDir>/s.js\"]},"
               "\"b\"]"),
          "b/jest.config.js",
          "module.exports = { transform: { x: './t.js' }, setupFiles: pick('./maybe.js') }",
          TEST("a/a.test.js", ""), TEST("b/b.test.js", ""), "a/s.js", "", "b/t.js", "",
          "b/maybe.js", "", "global.js", "", "babel.config.js",
          "module.exports = { plugins: ['./plugin.js'] }", "plugin.js", "");
    expect("a/s.js", "a");
    expect("a/.env.test", "a");
    expect("a/jest.config.js", "a");
    expect("b/t.js", "b");
    expect("b/maybe.js", "b");
    expect("b/jest.config.js", "b");
    expect("global.js", "a b");
    expect("plugin.js", "a b");
}

WORKSPACE_TEST(knows_every_frameworks_preloads) {
    given(state,
          SCRIPT("NODE_OPTIONS='-r ./one' node --import=./two.js --env-file vars.txt --test"),
          TEST("a.test.js", "import test from 'node:test'"), "one.js", "", "two.js", "", "vars.txt",
          "");
    expect("one.js", "a");
    expect("two.js", "a");
    expect("vars.txt", "a");
    given(state, SCRIPT("mocha"), ".mocharc.yml", "require: hooks.js", "hooks.js", "", "test/a.js",
          "it('t', f)");
    expect("hooks.js", "a");
    given(state, SCRIPT("bun test"), "bunfig.toml",
          "preload = ['./one.ts']\n[test]\npreload = './two.ts'",
          TEST("a.test.ts", "import { test } from 'bun:test'"), "one.ts", "", "two.ts", "",
          "three.ts", "");
    expect("one.ts", "a");
    expect("two.ts", "a");
    expect("three.ts", "");
    given(state, SCRIPT("rstest"), "rstest.config.js",
          "export default { setupFiles: ['./s.js'], resolve: { alias: { x$: './src/x.js' } } }",
          TEST("a.test.js", "import { test } from '@rstest/core'"),
          "node_modules/@rstest/core/index.js", "",
          TEST("t/b.test.js", "import { test } from '@rstest/core'; import 'x'"), "s.js", "",
          "src/x.js", "");
    expect("s.js", "a b");
    expect("src/x.js", "b");
}

WORKSPACE_TEST(takes_files_that_share_a_process_for_set_up) {
    given(state, SCRIPT("mocha"), "test/_globals.js", "function context(a) {}\nrequire('../src/g')",
          "test/a.js", "before(() => require('../src/h'));\nit('t', f)", "test/b.js",
          "describe('s', () => {\n  before(() => require('../src/b')); it('t', f) })",
          "test/support/unused.js", "", "src/g.js", "", "src/h.js", "", "src/b.js", "");
    expect_reason("src/g.js", "its set-up is test/_globals.js, which imports src/g.js");
    expect("src/g.js", "a b");
    expect("src/h.js", "a b");
    expect("test/gone.js", "a b");
    expect("src/b.js", "b");
    expect("test/support/unused.js test/gone.spec.js", "");
}

WORKSPACE_TEST(follows_import_maps) {
    given(state, "deno.json",
          "{\"workspace\":[\"m\"],\"imports\":{\"@/\":\"./src/\",\"@std/assert\":\"jsr:@std/"
          "assert@1\"}}",
          "m/deno.json",
          "{\"name\":\"@w/m\",\"exports\":\"./mod.ts\",\"imports\":{\"own\":\"./own.ts\"}}",
          "a_test.ts", "import '@/a.ts'; import '@std/assert/equals'; Deno.test('t', f)",
          "b_test.ts", "import '@w/m'; Deno.test('t', f)", "src/a.ts", "", "m/mod.ts",
          "import 'own'", "m/own.ts", "");
    expect("src/a.ts", "a_test");
    expect("m/own.ts", "b_test");
    expect("m/deno.json", "b_test");
    expect("deno.lock", "a_test b_test");
}

WORKSPACE_TEST(runs_browser_tests_for_any_source) {
    given(state, SCRIPT("playwright test"), "node_modules/@playwright/test/index.js", "",
          "playwright.config.js",
          "export default { webServer: {}, projects: [{ name: 'login', testMatch: /setup/ }, { "
          "dependencies: ['login'] }] }",
          TEST("e2e/a.spec.js", "import { test } from '@playwright/test'; import './page'"),
          TEST("e2e/b.spec.js", "import { test } from '@playwright/test'"),
          TEST("e2e/c.setup.js", "import { test } from '@playwright/test'"), "e2e/page.js", "",
          "src/app.js", "");
    expect("src/app.js", "a b c");
    expect("e2e/page.js", "a");
    expect("e2e/b.spec.js-snapshots/x.png", "b");
    expect("e2e/c.setup.js", "a b c");
}

// NOLINTEND(bugprone-suspicious-missing-comma)
