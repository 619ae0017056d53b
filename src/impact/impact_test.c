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

WORKSPACE_TEST(picks_for_a_file_that_only_a_package_or_a_resolver_finds) {
    given(state, JEST("\"resolver\":\"./resolver.js\""), "resolver.js", "",
          TEST("a.test.js", "require('config')"), TEST("b.test.js", "require('@orm/knex')"),
          "node_modules/config/index.js", "", "node_modules/@orm/knex/index.js", "",
          "config/default.js", "", "knexfile.js", "", ".knexrc.json", "{}", "shims/knex.js", "",
          "eslint.config.js", "");
    expect("config/default.js", "a");
    expect("knexfile.js", "b");
    expect(".knexrc.json", "b");
    expect("shims/knex.js", "b");
    expect("eslint.config.js", "");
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
    expect("a.css", "");
    expect("shared/b.js", "b");
    expect("mods/c/index.js", "c");
}

WORKSPACE_TEST(heeds_aliases_and_conditions) {
    given(
        state,
        VITEST("import { mergeConfig } from 'vitest/config'; import base from './base.js';"
               "export default mergeConfig(base, { resolve: { conditions: ['own'], alias: [{ find: "
               "/^~(.*)/, replacement: '/src/$1' }] }, test: { setupFiles: 'second.js' } })"),
        "base.js",
        "import path from 'node:path'; export default { resolve: { alias: { '@': "
        "path.resolve(__dirname, 'src') } }, test: { setupFiles: ['./first'] } }",
        TEST("a.test.js", "import '@/a?raw'"), TEST("b.test.js", "import '~b'"),
        TEST("p/c.test.js", "import '#c'; import 'p/sub/d'"), "p/package.json",
        "{\"name\":\"p\",\"imports\":{\"#c\":{\"node\":\"./c.js\",\"default\":\"./"
        "c2.js\"}},\"exports\":"
        "{\"./sub/*\":{\"own\":\"./*.js\",\"default\":\"./other.js\"}}}",
        "src/a.js", "", "src/b.js", "", "p/c.js", "", "p/c2.js", "", "p/d.js", "", "p/other.js", "",
        "first.js", "import './used.js'", "second.js", "", "used.js", "");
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
          "src/__mocks__/a.js", "require('../fake')", "src/fake.js", "", "far/__mocks__/os.js", "",
          "__mocks__/axios.js", "", "node_modules/axios/index.js", "",
          "t/__snapshots__/a.test.js.snap", "");
    expect("src/fake.js", "a");
    expect("far/__mocks__/os.js", "b");
    expect("__mocks__/axios.js", "a b");
    expect("t/__snapshots__/a.test.js.snap", "a");
    expect("t/__snapshots__/b.test.js.snap", "b");
    expect("u/__snapshots__/a.test.js.snap", "");
}

WORKSPACE_TEST(follows_patterns_and_named_files) {
    given(state, VITEST("export default {}"),
          TEST("t/a.test.js", "import.meta.glob('../g/**/*.js')"),
          TEST("t/b.test.js", "import(`../l/${x}.js`)"),
          TEST("t/c.test.js", "new Worker('../w.js')"), "g/d/a.js", "", "g/a.txt", "", "l/en.js",
          "import '../shared.js'", "shared.js", "", "w.js", "import './job.js'", "job.js", "");
    expect("g/d/a.js", "a");
    expect("g/gone.js", "a");
    expect("g/a.txt", "");
    expect("shared.js", "b");
    expect("job.js", "c");
}

WORKSPACE_TEST(doubts_what_it_cannot_follow) {
    given(state, JEST(""), TEST("a.test.js", "require('./load')"), "load.js", "\nrequire(name)",
          TEST("b.test.js", "require('./b')"), "b.js", "", TEST("c.test.js", ""), "plugin.js", "");
    expect("plugin.js", "a");
    expect_reason("plugin.js", "imports load.js, which imports a computed path on line 2");
    expect("b.js", "a b");
    expect("c.test.js README.md", "c");
    given(state, JEST(""), TEST("a.test.js", "require('$lib/x')"),
          TEST("b.test.js", "require('./b')"), TEST("c.test.js", ""), "b.js", "", "lib/x.js", "");
    expect("b.js", "a b c");
    expect("lib/x.js", "a b c");
    expect("c.test.js README.md", "c");
    given(state, JEST(""), TEST("a.test.js", "require('@not/installed')"),
          TEST("b.test.js", "require('./b')"), TEST("c.test.js", ""), "b.js", "", "stray.js", "");
    expect("b.js", "a b c");
    expect("stray.js", "a b c");
    given(state, "p/" JEST(""), TEST("p/a.test.js", "require('by-resolver')"),
          TEST("p/b.test.js", "require('../q/src/missing')"),
          TEST("p/c.test.js", "require('../r')"), "q/" JEST(""),
          TEST("q/d.test.js", "require('./src/d')"), TEST("q/e.test.js", ""), "q/src/d.js", "",
          "r/package.json", "{}", "r/index.js", "", "s/package.json", "{}", "s/index.js", "");
    expect("s/index.js", "a");
    expect("r/index.js", "a b c");
    expect("q/src/d.js", "a b c d");
}

WORKSPACE_TEST(doubts_an_absent_package_where_anything_could_supply_it) {
    static const char *const cases[][2] = {
        {"export default {}", "a b"},
        {"import p from 'p'; export default { plugins: [p()] }", "a b c"},
        {"export default { test: { setupFiles: 'register' } }", "a b c"},
        {"import p from 'p'; export default { resolve: { alias: p } }", "a b c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        given(state, VITEST(cases[i][0]), TEST("a.test.js", "import 'absent'"),
              TEST("b.test.js", "import './b'"), TEST("c.test.js", ""), "b.js", "");
        expect("b.js", cases[i][1]);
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

WORKSPACE_TEST(follows_paths_in_any_string) {
    given(state, SCRIPT("jest"), "jest.config.js",
          "module.exports = { globals: { V: require('fs').readFileSync('VERSION') } }",
          TEST("p/a.test.js", "read(`${__dirname}/../q/data/${name}`)"),
          TEST("p/b.test.js", "load('q/user.proto')"),
          TEST("p/c.test.js", "new Worker(new URL('task.js', base))"), TEST("p/d.test.tsx", ""),
          "p/package.json", "{}", "p/task.js", "require('../q/job')", "p/tsconfig.json",
          "{\"compilerOptions\":{\"jsxImportSource\":\"ui\"}}", "q/package.json",
          "{\"name\":\"ui\"}", "q/data/x.csv", "", "q/user.proto", "", "q/job.js", "",
          "q/jsx-runtime.js", "", "q/jsx-dev-runtime.js", "", "VERSION", "");
    expect("q/data/x.csv", "a");
    expect("q/user.proto", "b");
    expect("q/job.js", "c");
    expect("q/jsx-runtime.js", "d");
    expect("VERSION", "a b c d");
}

WORKSPACE_TEST(follows_paths_from_the_current_folder) {
    given(state, "p/" JEST(""), TEST("p/t/u/a.test.js", "fs.readFileSync('../docs/' + name)"),
          TEST("p/t/b.test.js", "require('child_process').exec('node \"../tools/cli.js\" -v')"),
          TEST("p/t/c.test.js", "Bun.spawn('make', { cwd: '../gen' })"), "docs/a.md", "",
          "tools/package.json", "{}", "tools/cli.js", "require('./part')", "tools/part.js", "",
          "gen/package.json", "{}", "gen/Makefile", "");
    expect("docs/a.md", "a");
    expect("tools/part.js", "b");
    expect("gen/Makefile", "c");
}

WORKSPACE_TEST(doubts_a_package_whose_place_is_asked_for) {
    given(state, "p/" JEST(""),
          TEST("p/a.test.js", "fs.readdirSync(dirname(require.resolve('q')) + '/sql')"),
          TEST("p/b.test.js", "require.resolve('q')"), "q/package.json", "{\"name\":\"q\"}",
          "q/index.js", "", "q/sql/1.sql", "");
    expect("q/sql/1.sql", "a");
    expect("q/index.js", "a b");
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
          TEST("a.test.js", "/** @jest-environment ./env.js */"),
          TEST("b.test.js", "require('./run')"), TEST("c.test.js", "fs.readdirSync('docs')"),
          "env.js", "require('./x')", "x.js", "", "run.js",
          "require('child_process').fork(__dirname + '/child')", "child.js", "require('./y')",
          "y.js", "", "docs/page.md", "", "shim.js", "", "test.env", "");
    expect("x.js", "a");
    expect("y.js", "b");
    expect("docs/page.md", "c");
    expect("shim.js", "a b c");
    expect("test.env", "a b c");
    given(state, VITEST("export default { plugins: [{ resolveId: () => '/shim.js' }] }"),
          TEST("a.test.js", "import 'path'"), "shim.js", "");
    expect("shim.js", "a");
}

WORKSPACE_TEST(doubts_files_near_readers) {
    given(state, JEST(""), TEST("p/t/a.test.js", "require('./read')"), "p/package.json", "{}",
          "p/t/read.js", "require('fs')", TEST("p/t/b.test.js", "require('../src/b')"),
          "p/src/b.js", "",
          TEST("q/c.test.js", "fs.readFileSync(join(__dirname, '..', 'p', 'README.md'))"),
          "q/package.json", "{}", TEST("q/d.test.js", "require('child_process')"), "q/bin/cli", "",
          "p/data/x.csv", "", "p/fixtures/one/package.json", "{}", "p/fixtures/one/in.js", "",
          "p/README.md", "", "p/src/new.js", "");
    expect("p/data/x.csv", "a");
    expect("p/fixtures/one/in.js", "a");
    expect("p/src/b.js", "b");
    expect("p/src/new.js p/out.log p/CHANGELOG.md", "");
    expect("p/README.md", "c");
    expect("q/bin/cli", "c d");
}

WORKSPACE_TEST(follows_folders_that_libraries_load) {
    given(state, JEST(""), TEST("t/a.test.js", "require('../src/app')"), TEST("t/b.test.js", ""),
          "src/app.js", "load(join(__dirname, 'routes'), join(__dirname, '..'))", "src/routes/r.js",
          "require('../service')", "src/service.js", "", "src/other.js", "");
    expect("src/routes/r.js", "a");
    expect("src/service.js", "a");
    expect("src/other.js", "");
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
