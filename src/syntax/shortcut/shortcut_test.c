// The shortcut must give the nodes that tree-sitter gives for the whole file. Given paths, this
// program compares the two on those files instead, and prints the first difference in each.
#include "base/check_testing.h"
#include "os/text.h"
#include "syntax/comparison_testing.h"
#include "syntax/shortcut/shortcut.h"

#include <stdio.h>

static Str first_difference(Arena *arena, Str path, Str text) {
    Parser *parser = parser_new();
    Str difference = trees_first_difference(arena, parser, path, text);
    parser_delete(parser);
    return difference;
}

static bool is_taken(Arena *arena, const char *code, Dialect dialect) {
    Block root = prescan_text(arena, str_from(code), dialect).root;
    return shortcut_parse(arena, str_from(code), 0, dialect, root.edits.items, root.edits.count)
        .is_taken;
}

static void check(Arena *arena, const char *const *codes, Dialect dialect, bool must_be_taken) {
    static const char *const names[DIALECT_COUNT] = {"a.js", "a.ts", "a.tsx"};
    for (; *codes; codes++) {
        if (is_taken(arena, *codes, dialect) != must_be_taken)
            fail_msg("%s in %s: %s", must_be_taken ? "not taken" : "taken", names[dialect], *codes);
        Str difference = first_difference(arena, str_from(names[dialect]), str_from(*codes));
        if (difference.len) fail_msg("%s\n%s", *codes, difference.ptr);
    }
}

static const char *const EVERYDAY[] = {
    "'use strict'\nconst { a, b: [c, ...d], e = 1, 'f': g = 2, ...h } = require('x'), i = 0",
    "import a, { b, c as d } from 'x'; import * as e from \"y\"\nimport 'z'",
    "export * from 'x'; export * as a from 'y'; export { b, c as d }; export { e } from 'z'",
    "export const a = 1; export async function b() {} export default { a }",
    "it('a\\n\\u{1F600}\\ud83d\\ude00', async (t, { a } = {}, ...b) => { await t.test(`x`) })",
    "test.each`a ${1} | ${`b${c}`}`('t', async x => x, function* named() {}, async function () {})",
    "a = b ? (c) : d => e; a.b += 1; a[0] ||= -1.5; a++\nb = --c",
    "x = a + b * c - d % 2 < 3 && e !== f || g in h && i instanceof J; y = k ?? l",
    "x = a | b ^ c & d << 1; y = a >= b == c > d; z = 1_000n / 2",
    "x = !typeof a.b; delete a[b]; y = await z + ~1; (await import('x')).a(import.meta.url)",
    "a?.b?.[c]?.(d).default; new A.B(...c).d(this, null, undefined, true, false)",
    "x = { a, b: 1, [c]: 2, 3: 4, 'd': 5, ...e, f() {}, async g() {}, get h() {}, get: 1, if: 2, }",
    "x = [/[/]\\//gi.test(a), /b/]; (function () {})(); (() => {})()",
    "if (a) b(); else if (c) { d() } else return\nfor (const [a, b] of c) d(a)",
    "for (var a in b) { throw new Error(a) } try { a() } catch ({ b }) {} finally { c() }",
    "try {} catch {} function a(b = 1) { return (\nb) }",
    "a /* b */ . c( // d\n  e, /* f\n */ g) // h\r\ni()\n;[1].forEach(j)",
    "a\n.\nb()",
    "export default function () {}",
    "export default async function a() {}",
    "type = 1; module.exports = { type, of: from, async: as }",
    NULL,
};

static const char *const TYPED[] = {
    "import { type A, b } from 'x'; const c: Map<string, Array<[A, 1]>> = new Map<string, A>()",
    "function a<T extends { b: 1 }>(c?: T, d: (e: T) => void = f, ...g: readonly T[]): T | null {}",
    "x = (a: A.B<C>[], { b }: { b: typeof c }): Promise<void> => {}; y = a!.b! as unknown as C",
    "x = [1] as const; y = { a: 1 } satisfies A & keyof B; z = f<A>(b)",
    "type A<T> = | 'a' | B<T>\ntest('after a type', () => {})\nexport type C = () => { a: 1 }",
    "try {} catch (error: unknown) {}",
    "f<A extends B ? C : D>(e)",
    "type A<T> = T extends B<infer U> ? U : C<T>\nd()",
    "interface A<T> extends B<T>, C { d(): void }\n[1].forEach(e); export interface F {}",
    "import type { A } from 'x'; import type B from 'y'; export type { A };\n(() => {})()",
    "export function a(b: 1): 1; function a(this: A, b): b is 1 {}",
    NULL,
};

static const char *const UNUSUAL[] = {
    "class A {}",
    "outer:\nfor (const a of b) { continue outer }",
    "outer: // why\nfor (const a of b) { continue outer }",
    "x = a < b > c",
    "x = a ** b >> c",
    "x = 0x1F + 1e3 + .5",
    "x = (a, b)",
    "x = [, a]",
    "[a, b] = c",
    "x = (a = 1)",
    "caf\xC3\xA9()",
    "a\n++b",
    "new A",
    "do a()\nwhile (b)",
    "import { default as a } from 'x'",
    "{ a() }",
    NULL,
};

static void gives_the_nodes_of_tree_sitter(void **state) {
    for (Dialect dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        check(*state, EVERYDAY, dialect, true);
        if (dialect != DIALECT_JAVASCRIPT) check(*state, TYPED, dialect, true);
    }
    check(*state, (const char *const[]){"render(<A b={c}>it's</A>, 1)", NULL}, DIALECT_TSX, true);
}

static void leaves_the_unusual_to_tree_sitter(void **state) {
    check(*state, UNUSUAL, DIALECT_JAVASCRIPT, false);
    check(*state,
          (const char *const[]){"x = a + b as C", "x = <A>b", "x = a<b ? c : d>(e)", "enum A { B }",
                                NULL},
          DIALECT_TYPESCRIPT, false);
}

static void takes_nothing_broken(void **state) {
    static const char *const broken[] = {
        "a b",    "a(b c)", "const = 1", "x = {a b}",     "a.",         "1 = 2",    "if (a)",
        "x = `a", "x = 'a", "a ? b",     "x = (a)\n=> b", "x = { if }", "let a: B", "a as B"};
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        if (is_taken(*state, broken[i], DIALECT_JAVASCRIPT)) fail_msg("taken: %s", broken[i]);
    }
}

static void gives_up_on_great_depth(void **state) {
    static const char *const parts[][3] = {
        {"(", "a", ")"},    {"(a = ", "1", ")"},  {"[", "", "]"},     {"!", "a", ""},
        {"", "a", ".b"},    {"", "a", " + b"},    {"a => ", "b", ""}, {"if (a) ", "b", ""},
        {"`${", "a", "}`"}, {"a ? b : ", "c", ""}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Str start = str_repeat(*state, str_from(parts[i][0]), 500);
        Str end = str_repeat(*state, str_from(parts[i][2]), 500);
        Str code = str_format(*state, "%s%s%s", start.ptr, parts[i][1], end.ptr);
        assert_false(is_taken(*state, code.ptr, DIALECT_TYPESCRIPT));
    }
}

static int compare_files(char **paths) {
    int status = 0;
    for (; *paths; paths++) {
        ScopedArena arena = {0};
        FileResult file = host_read_text(&host_system, &arena, str_from(*paths));
        Str difference = file.error.code ? file.error.message
                                         : first_difference(&arena, str_from(*paths), file.text);
        if (difference.len > 0) printf("%s\n%.*s", *paths, STR_ARG(difference));
        status |= difference.len > 0;
    }
    return status;
}

int main(int argc, char **argv) {
    if (argc > 1) return compare_files(argv + 1);
    const struct CMUnitTest tests[] = {
        arena_test(gives_the_nodes_of_tree_sitter),
        arena_test(leaves_the_unusual_to_tree_sitter),
        arena_test(takes_nothing_broken),
        arena_test(gives_up_on_great_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
