#include "project/workspace_testing.h"

#include "base/json.h"

// The launch of a.test.js under the script, with a few others and an env file at hand.
static const char *launch_by(void **state, const char *script) {
    StrBuf manifest = {.arena = *state};
    strbuf_add_c(&manifest, "{\"scripts\":{\"unit\":\"U=1 jest -i\",\"loop\":\"npm run loop && npm "
                            "run loop\",\"test\":");
    json_add_string(&manifest, str_from(script));
    strbuf_add_c(&manifest, "}}");
    given(state, "package.json", strbuf_str(&manifest).ptr, ".env", "A=env\nSET=env", ".env.test",
          "A=test\nB=${A}b", "$SET", "outer");
    return launch_of(state, strstr(script, "--test ") ? "a.test.js < node:test" : "a.test.js");
}

static CoverageLaunch coverage_by(void **state, const char *script) {
    (void)launch_by(state, script);
    return fixture_assign(state, "a.test.js").project->launch.coverage;
}

WORKSPACE_TEST(keeps_what_is_measured_apart) {
    CoverageLaunch own = coverage_by(
        state, "jest --coverage --collect-coverage-from src/a.js --coverageDirectory out");
    assert_str(state, str_join(*state, own.args, S(" ")), "--collectCoverageFrom=src/a.js");
    assert_int_equal(own.wrapper.len, 0);
    CoverageLaunch wrapped = coverage_by(state, "c8 --lines 90 -x lib --all -r lcov jest");
    assert_str(state, wrapped.wrapper, "c8");
    assert_str(state, str_join(*state, wrapped.wrapper_args, S(" ")),
               "--lines=90 --exclude=lib --all");
    wrapped = coverage_by(state, "nyc -i ts-node/register -c -t raw -r lcov --lines 90 jest");
    assert_str(state, wrapped.wrapper, "nyc");
    assert_str(state, str_join(*state, wrapped.wrapper_args, S(" ")),
               "-i=ts-node/register -c --lines=90");
}

WORKSPACE_TEST(keeps_the_flags_that_matter) {
    assert_string_equal(
        launch_by(state, "jest --watch --coverage --bail 2 -t x --reporters a b --ci -w 2"),
        "--bail=2 --testNamePattern=x --reporters=a --reporters=b --ci --maxWorkers=2");
    assert_string_equal(
        launch_by(state, "jest --setup-files a b --env=jsdom --watchAll false 2>&1 | tee log"),
        "--setupFiles=a --setupFiles=b --env=jsdom");
    assert_string_equal(
        launch_by(state, "vitest --mode ci run --coverage.provider v8 --reporter dot --globals"),
        "--mode=ci --reporter=dot --globals");
    assert_string_equal(
        launch_by(state, "node --import tsx --test --test-reporter spec --env-file=.env"),
        "--import=tsx --test-reporter=spec --env-file=.env");
    assert_string_equal(launch_by(state, "tsx --test *.test.js"), "--import=tsx");
    assert_string_equal(
        launch_by(state,
                  "node --expose-gc --inspect-brk -r ./s.js node_modules/jest/bin/jest.js -i"),
        "--expose-gc -r ./s.js -i");
    assert_string_equal(launch_by(state, "yarn node --experimental-vm-modules $(yarn bin jest)"),
                        "--experimental-vm-modules");
}

WORKSPACE_TEST(follows_an_entry_in_the_workspace) {
    given(state, "package.json",
          ("{\"devDependencies\":{\"jest\":\"workspace:*\"},"
           "\"scripts\":{\"test\":\"node --expose-gc ./packages/cli/bin/jest.js --ci\"}}"),
          "packages/cli/package.json", "{\"name\":\"jest-cli\"}");
    assert_string_equal(launch_of(state, "a.test.js"), "--expose-gc --ci");
}

WORKSPACE_TEST(collects_variables) {
    assert_string_equal(launch_by(state, "A='x y' B=\"$SET ${NO:-z}\" C=$PWD/c jest"),
                        "A=x y B=outer z C=/w/c");
    assert_string_equal(
        launch_by(state, "A=1 tsc && export B=2; npx cross-env C=3 c8 -r lcov jest"), "B=2 C=3");
    assert_string_equal(launch_by(state, "cross-env-shell A=1 \"jest --ci\""), "A=1 --ci");
    assert_string_equal(launch_by(state, "(export A=1; tsc) && jest"), "");
}

WORKSPACE_TEST(loads_env_files) {
    assert_string_equal(launch_by(state, "dotenv jest"), "A=env!");
    assert_string_equal(launch_by(state, "dotenv -c test -v V=1 -- jest"), "A=test! B=testb! V=1");
    assert_string_equal(launch_by(state, "set -a; . ./.env; X=$A jest"), "A=env! SET=env! X=env!");
}

WORKSPACE_TEST(reads_env_files_as_people_save_them) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"dotenv -- jest\"}}", ".env",
          ("\xEF\xBB\xBF"
           "A=1 # note\r\n# B=2\r\n\r\nexport C = 'x # y'\r\nD=\"a\\nb\r\nc\"\r\nno "
           "value\r\nE=\rF=\"open"));
    assert_string_equal(launch_of(state, "a.test.js"), "A=1! C=x # y! D=a\nb\nc! E=! F=\"open!");
}

WORKSPACE_TEST(follows_chains) {
    assert_string_equal(launch_by(state, "npm run lint && A=1 npm run -s unit -- --ci"),
                        "A=1 U=1 -i --ci");
    assert_string_equal(launch_by(state, "pnpm unit --ci"), "U=1 -i --ci");
    assert_string_equal(launch_by(state, "A=1 node --run unit"), "A=1 U=1 -i");
    assert_string_equal(launch_by(state, "A=1 run-s loop un*"), "A=1 U=1 -i");
    assert_string_equal(launch_by(state, "A=1 concurrently npm:unit 'tsc -w'"), "A=1 U=1 -i");
    assert_string_equal(launch_by(state, "A=1 pnpm --reporter silent unit"), "A=1 U=1 -i");
    assert_string_equal(launch_by(state, "A=1 nr unit --ci"), "A=1 U=1 -i --ci");
    assert_string_equal(launch_by(state, "yarn jest --ci"), "--ci");
    assert_string_equal(launch_by(state, "A=1 pnpm -r unit; B=1 eslint jest; C=1 vitest bench"),
                        "U=1 -i");
}

WORKSPACE_TEST(follows_patterns_of_script_names) {
    static const char *const pairs[][2] = {
        {"pnpm run '/^test:[a-z]+$/' --ci", "A=1 --ci"},
        {"pnpm /:deep$/", "A=2"},
        {"run-s test:*", "A=1"},
        {"run-s test:**", "A=2"},
        {"run-p *:unit", "A=1"},
        {"concurrently npm:test:*", "A=2"},
        {"concurrently 'npm:test:*(!deep)'", "A=1"},
        {"concurrently npm:*:unit", "A=1"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Str manifest =
            str_format(*state,
                       "{\"scripts\":{\"test:unit:deep\":\"A=2 jest\",\"test:lint\":\"eslint\","
                       "\"test:unit\":\"A=1 jest\",\"test\":\"%s\"}}",
                       pairs[i][0]);
        given(state, "package.json", str_to_c(*state, manifest));
        assert_string_equal(launch_of(state, "a.test.js"), pairs[i][1]);
    }
}

// The steps of a.test.js, and then in brackets the line that its shell is given.
static const char *steps_by(void **state, const char *script) {
    (void)launch_by(state, script);
    const Launch *launch = &fixture_assign(state, "a.test.js").project->launch;
    StrBuf text = {.arena = *state};
    for (size_t i = 0; i < launch->steps.count; i++)
        strbuf_format(&text, "%.*s%s; ", STR_ARG(launch->steps.items[i].line),
                      launch->steps.items[i].may_fail ? " (may fail)" : "");
    if (launch->script) strbuf_format(&text, "[%.*s]", STR_ARG(launch->script->step.line));
    return str_to_c(*state, strbuf_str(&text));
}

WORKSPACE_TEST(sorts_steps_from_what_needs_a_shell) {
    static const char *const pairs[][2] = {
        {"cross-env A=1 npx jest | tee log", ""},
        {"echo go && eslint . && tsc --noEmit && prettier -c . || exit 1 && jest && deploy", ""},
        {"tsc -b && echo x > y && jest", "tsc -b; echo x > y; "},
        {"clean; make 2>&1 | tee log && jest", "clean (may fail); make 2>&1 | tee log; "},
        {"a && b || c && jest", "a && b || c; "},
        {"(cd gen && make) && jest --clearCache && jest", "make; jest --clearCache; "},
        {"pnpm --filter test-utils build && jest", "pnpm --filter test-utils build; "},
        {"pnpm --color -r run unit && jest", "pnpm --color -r run unit; "},
        {"pnpm --parallel unit && jest", "pnpm --parallel unit; "},
        {"if test -d x; then a; b; fi && jest", "if test -d x; then a; b; fi; "},
        {"make && env-cmd jest && deploy", "make; [env-cmd jest]"},
        {"set X=1&& xo && make && jest; deploy", "[set X=1&& true && make && jest]"},
        {"serve & jest", "[serve & jest]"},
        {"concurrently serve 'jest -i'", "[concurrently serve 'jest -i']"},
        {"xvfb-run npm run unit", "[xvfb-run npm run unit]"},
        {"npm run unit --db=pg", "[npm run unit --db=pg]"},
        {"npm run -s unit --if-present", ""},
        {"run-s 'unit -- -t {1:-a}'", "[run-s 'unit -- -t {1:-a}']"},
        {"jest $(ls)", "[jest $(ls)]"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(steps_by(state, pairs[i][0]), pairs[i][1]);
    assert_contains(problems_of(state, "a.test.js"), "$(ls) in the script \"test\"");
}

WORKSPACE_TEST(reads_more_of_the_shell) {
    static const char *const pairs[][2] = {
        {"A=1; B=2; export A; C=$B jest", "A=1 C=2"},
        {"if true; then A=1 timeout 60 jest; fi", "A=1"},
        {"A=${NO:-${SET}x} jest ${SET:+--ci} ${NO:+-i}", "A=outerx --ci"},
        {"cross-env A=\\\"b\\\" jest --newTimeout 500", "A=b --newTimeout=500"},
        {"env $(cat .env | xargs) jest -i", "-i"},
        {"jest -iw2", "-i --maxWorkers=2"},
        {"bash -lc 'A=$npm_lifecycle_event jest'", "A=test"},
        {"run-s 'unit -- --ci'", "U=1 -i --ci"},
        {"D=$(mktemp); jest --cacheDirectory $D/x $1 --ci", "--ci"},
        {"glob -c 'node --import tsx --test ' '*.test.js'", "--import=tsx"},
        {"tsx --tsconfig t.json --test *.test.js", "TSX_TSCONFIG_PATH=t.json --import=tsx"},
        {"vitest --silent passed-only --globals", "--globals"},
        {"vault run -- jest --ci", "--ci"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(launch_by(state, pairs[i][0]), pairs[i][1]);
}

WORKSPACE_TEST(follows_shell_scripts) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"sh bin/t.sh --ci\"}}", "bin/t.sh",
          "#!/bin/sh\ncd \"$(dirname \"$0\")/..\"\nexport A=1\nexec jest \\\n  -i \"$@\"\n");
    assert_string_equal(launch_of(state, "a.test.js"), "A=1 -i --ci");
}

WORKSPACE_TEST(follows_a_test_file_that_is_run_directly) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"A=1 node --import tsx a.test.ts\"}}",
          "a.test.ts", "import 'node:test'");
    assert_string_equal(launch_of(state, "a.test.ts < node:test"), "A=1 --import=tsx");
    assert_string_equal(owner_of(state, "b.test.ts < node:test"), "node .");
}

WORKSPACE_TEST(changes_folder) {
    given(state, "package.json", "{\"scripts\":{\"test\":\"cd app && jest\"}}", "app/package.json",
          "{}");
    assert_string_equal(owner_of(state, "app/a.test.js"), "jest app");
}
