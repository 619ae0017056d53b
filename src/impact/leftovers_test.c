#include "base/check_testing.h"
#include "impact/references.h"

// Each leftover as NAME/WORD, then =VALUE for a literal, and ~ if it is loose.
static const char *summary(Arena *arena, const char *text) {
    LeftoverList found = references_scan(arena, S("a.ts"), str_from(text)).leftovers;
    StrList words = {0};
    for (size_t i = 0; i < found.count; i++) {
        Leftover one = found.items[i];
        array_push(arena, &words,
                   str_format(arena, "%.*s/%.*s%s%.*s%s", STR_ARG(one.name), STR_ARG(one.word),
                              one.value.len ? "=" : "", STR_ARG(one.value),
                              one.is_loose ? "~" : ""));
    }
    return str_to_c(arena, str_join(arena, words, S(" ")));
}

UNIT_TEST(finds_what_a_module_leaves) {
    static const char *const cases[][2] = {
        {"global.a = f(); globalThis['b'] ||= 1", "global.a/a globalThis.b/b=1"},
        {"(global as any).a.b = 'x' + y", "global.a.b/a"},
        {"process.env.A = 'x'\nprocess.env.TZ = z", "process.env.A/A='x' process.env.TZ/"},
        {"process.env = {}; process.env[k] = v", "process.env/ process.env/~"},
        {"Array.prototype.last = f; Date.now = () => 0", "Array.prototype.last/last Date.now/now"},
        {"Object.defineProperty(window, 'a', {}); Object.assign(global, b)", "window.a/a global/~"},
        {"import a, { b } from 'a'; a.x = 1; b.y.z = f; c.x = 1; a[k] = 1",
         "a.x/x=1~ b.y.z/z~ a/=1~"},
        {"const { a } = require('a'), b = {}; a.x = f; b.x = f", "a.x/x~"},
        {"before(f); describe('a', () => { before(f) }); function after(a) {}", "a root hook/~"},
        {"if (a) { before(f) } function g() { after(f) }", "a root hook/~"},
        {"mock.module('./a', f)", "a mock of './a'/"},
        {"(global as unknown as { a: B<C> }).a = 1; (<any>global).b = 1",
         "global.a/a=1 global.b/b=1"},
        {"let g = globalThis as any; const { env } = process; g.a = 1; env.B = 1; g = 0",
         "globalThis.a/a=1 process.env.B/B=1"},
        {"process.argv[1] = 'a'", "process.argv/argv"},
        {"Runtime.env.A = 1; options.env.B = 1", "process.env.A/A=1"},
        {"db = {}; let a; a = 1; exports = 1", "global.db/db"},
        {"require('a').b = f; var c = 0, d = require('d'); d.e++; c.e++", "'a'.b/b~ d.e/e~"},
        {"const { default: a } = await import('a'); Object.assign(a, b)", "a/~"},
        {"const app = require('a')(); app.b = 1", ""},
        {"global.a === 1; global.a == 1; f(global.a, b => 1); x.global.a = 1; '' + global.a", ""},
        {"exports.a = 1; this.a = 1; // global.a = 1", ""},
    };
    ScopedArena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(summary(&arena, cases[i][0]), cases[i][1]);
}

UNIT_TEST(passes_over_what_is_put_back) {
    static const char *const cases[][2] = {
        {"process.env.A = 1; delete process.env.A", ""},
        {"f(() => { afterEach(() => { Date.now = real }); Date.now = g; global.b = 1 })",
         "global.b/b=1"},
        {"try { global.a = 1 } finally { global.a = 0 } global.b = 1", "global.b/b=1"},
        {"const old = console.log; console.log = f; console.log = old", ""},
        {"delete process.env.A; process.env.A = 1", "process.env.A/A=1"},
        {"const old = process.env; f(() => after(() => { process.env = old })); old.A = 1",
         "process.env.A/A=1"},
        {"const old = console.log; console.log = f", "console.log/log"},
        {"f(() => { process.env.A = 1; t.after(() => { process.env = saved }) })", ""},
    };
    ScopedArena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(summary(&arena, cases[i][0]), cases[i][1]);
}
