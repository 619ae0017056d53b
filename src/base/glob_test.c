#include "base/glob.h"

#include "base/check_testing.h"

typedef struct {
    const char *pattern;
    const char *matching; // paths, separated by spaces
    const char *others;
} Example;

static void check_paths(const Glob *glob, const char *pattern, const char *paths, bool expected) {
    for (Str rest = str_from(paths); rest.len;) {
        Str path = str_cut(&rest, ' ');
        if (glob_matches(glob, path) != expected)
            fail_msg("%s should %smatch %.*s", pattern, expected ? "" : "not ", STR_ARG(path));
    }
}

static void check(void **state, unsigned flags, const Example *examples) {
    for (; examples->pattern; examples++) {
        const Glob *glob = glob_compile(*state, str_from(examples->pattern), flags).glob;
        assert_non_null(glob);
        check_paths(glob, examples->pattern, examples->matching, true);
        check_paths(glob, examples->pattern, examples->others, false);
    }
}

UNIT_TEST(matches_the_common_syntax) {
    static const Example examples[] = {
        {"*.js", "a.js ü.js", "a/b.js a.jsx a.JS"},
        {"./a/?.js", "a/b.js a/ü.js", "a/bc.js a/.js"},
        {"**/*.js", "a.js a/b/c.js /a/b.js", "a.ts"},
        {"a/**", "a/b a/b/c", "ab/c"},
        {"a/**/**/b", "a/b a/x/y/b", "a/xb"},
        {"a/**.js", "a/b.js", "a/b/c.js"},
        {"{a,b/{c,d}}/*.{js,}", "a/x.js b/d/x.js a/x.", "b/x.js"},
        {"{**/,}a", "a x/a x/y/a", "xa"},
        {"v{1..3}{a..c}{08..10}", "v1a08 v3c10", "v4a08 v1a8"},
        {"[a-c][!a-c][[:digit:]]", "ad1", "da1 aa1 a/1 adx"},
        {"**/?(*.)+(spec|test).[jt]s?(x)", "test.js a/b.spec.tsx", "atest.js a.test.mjs"},
        {"@(a|b)*(c).js", "a.js bcc.js", "ab.js"},
        {"src/!(*.d).ts", "src/a.ts", "src/a.d.ts"},
        {"!(old)/a", "new/a", "old/a"},
        {"!**/*.js", "a.ts", "a/b.js"},
        {"\\*.js", "*.js", "a.js"},
        {"a{b}(c[d+$", "a{b}(c[d+$", "ab"},
        {0},
    };
    check(state, 0, examples);
    check(state, GLOB_DOT | GLOB_PICOMATCH, examples);
}

UNIT_TEST(wildcards_skip_dots_unless_asked) {
    check(state, 0,
          (const Example[]){{"**/*.js", "a/b.js", ".a/b.js a/.b.js"},
                            {".a/**/.*", ".a/b/.c", ".a/.b/.c"},
                            {"{*,b}/c", "a/c", ".a/c"},
                            {0}});
    check(state, GLOB_DOT, (const Example[]){{"**/*.js", ".a/b.js a/.b.js", "a"}, {0}});
}

UNIT_TEST(the_dialects_differ) {
    check(state, GLOB_PICOMATCH,
          (const Example[]){{"*.(test|spec).ts(x)?", "a.test.ts a.spec.tsx", "a.ts"},
                            {"(unit/**/*.js|**/t/*.js)", "unit/a/b.js x/t/a.js", "x/a.js"},
                            {"[id]/a", "i/a [id]/a", "x/a"},
                            {"**.js", "a.js a/b.js", "a.ts"},
                            {"!(old).js", "new.js", "old.js older.js"},
                            {0}});
    check(state, 0,
          (const Example[]){{"(shop)/a", "(shop)/a", "shop/a"},
                            {"[id]/a", "i/a", "[id]/a"},
                            {"!(old).js", "new.js older.js", "old.js"},
                            {0}});
    check(state, GLOB_IGNORE_CASE, (const Example[]){{"src/*.js", "SRC/a.JS", "lib/a.js"}, {0}});
}

UNIT_TEST(is_bounded) {
    Str nested =
        str_concat(*state, str_repeat(*state, S("@("), 200), str_repeat(*state, S(")"), 200));
    Str hard[] = {nested, str_repeat(*state, S("!(a)"), 60), S("{1..99999999}"),
                  str_repeat(*state, S("a"), 5000)};
    for (size_t i = 0; i < COUNT_OF(hard); i++)
        assert_int_equal(glob_compile(*state, hard[i], 0).error.code, ERROR_TOO_LARGE);
    const Glob *glob = glob_compile(*state, S("+(+(a|aa))+(a)b"), 0).glob;
    assert_false(glob_matches(glob, str_concat(*state, str_repeat(*state, S("a"), 200), S("cb"))));
}
