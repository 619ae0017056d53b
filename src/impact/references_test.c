#include "base/check_testing.h"
#include "impact/references.h"

#include <stdlib.h>

// Each reference once, after a letter for its kind; then `?` for a computed path, and R, B and P
// for reading, building paths and starting processes.
static const char *summary(Arena *arena, const char *path, const char *text) {
    References found = references_scan(arena, str_from(path), str_from(text));
    StrList words = {0};
    for (size_t i = 0; i < found.list.count; i++) {
        Reference one = found.list.items[i];
        Str word = str_format(arena, "%c:%.*s", "itmnpg"[one.kind], STR_ARG(one.text));
        if (!strlist_contains(words, word)) array_push(arena, &words, word);
    }
    if (found.computed_line)
        array_push(arena, &words, str_format(arena, "?%u", found.computed_line));
    if (found.reads_files) array_push(arena, &words, S("R"));
    if (found.builds_paths) array_push(arena, &words, S("B"));
    if (found.starts_processes) array_push(arena, &words, S("P"));
    return str_to_c(arena, str_join(arena, words, S(" ")));
}

UNIT_TEST(finds_every_form) {
    static const char *const cases[][2] = {
        {"import a, { b as from, 'x y' as c } from './a'; import './b'", "i:./a i:./b"},
        {"\xC2\xA0import\xC2\xA0'./a' // b\xE2\x80\xA8import './c'", "i:./a i:./c"},
        {"import * as a from \"a\" with { type: 'json' }", "i:a"},
        {"export * from './a'; export { b }\nexport * as c from './c'", "i:./a i:./c"},
        {"export { b }\nimport type X from './x'", "t:./x"},
        {"import type from './a'; import type, { b } from './b'", "i:./a i:./b"},
        {"export type { A } from './a'; import { type B } from './b'", "t:./a i:./b"},
        {"let a: import('./a').A = await import(/* c */ `./b`)", "t:./a i:./b"},
        {"import a = require('a'); f(...require('b')); x.require('c')", "i:a i:b"},
        {"`${require('a')} require('b') ${`${require('c')}`}`", "i:a i:c"},
        {"// require('a')\n/* import 'b' */ x = /require('c')/; \"import 'd'\"", ""},
        {"a = b / c; require('a'); d = e / f", "i:a"},
        {"t.mock('a'); t.mock(import('./b')); t.requireActual<B>('c')", "m:a m:./b i:./b i:c"},
        {"require.resolve('a'); new Worker('./w.js'); f('..', './')", "n:a n:./w.js"},
        {"import(`./l/${x}.js`); require('./p' + x)", "p:./l/ p:./p"},
        {"import.meta.glob(['./a/*.ts', '!./a/b.ts']); require.context('./c', true)",
         "g:./a/*.ts p:./c/"},
        {"const p = 'a'; import(p); t.mock(p, f); log(p)", "i:a m:a"},
        {"const p = 'a'; function f(p) { import(p) }", "?1"},
        {"const p = 'a'; all.map(p => import(p))", "?1"},
        {"const p = 'a' + b; import(p)", "?1"},
        {"let p = 'a'; import(p)", "?1"},
        {"process.getBuiltinModule('fs'); const r = createRequire(import.meta.url)", "i:fs R"},
        {"\nrequire(name)", "?2"},
        {"import('a' + b)", "?1"},
        {"function require(id) {} class A { import(x: X): Y {} }", ""},
        {"/// <reference path='a.d.ts' />", "t:./a.d.ts"},
        {"import fs from 'node:fs'; fs.readdirSync(x)", "i:node:fs R"},
        {"new URL(x, import.meta.url); require('child_process')", "i:child_process B P"},
        {"const load = m.createRequire(u); load('a'); x.load('b'); load(c)", "i:a ?1"},
        {"f() /** @jest-environment ./env.js*/ // @jest-environment-options b", "n:./env.js"},
        {"// @jsxImportSource ./ui\n<a/>", "n:./ui/jsx-runtime n:./ui/jsx-dev-runtime"},
        {"const load = require\nload('a'); require.main.require('b')", "i:a i:b"},
        {"names.map(require)", "?1"},
        {"define(function (a, require) {}); f((require) => typeof require); x === require;", ""},
        {"createRequire(f(u))('a'); createRequire(u).resolve('b')", "i:a n:b"},
        {"const own = createRequire(u); own.resolve('a'); other.resolve('b')", "n:a"},
        {"const require = createRequire(u); const b = createRequire(v); b('a')", "i:a"},
        {"export const load = createRequire(u)", "?1"},
        {"eval('1'); new Function('a', 'b');\nnew Function('n', 'return import(n)')", "?2"},
        {"import.meta.glob('./*.ts', { base: './b' }); f({ base: 'c' })", "g:./b/./*.ts n:./b"},
        {"z.file(); Bun.spawn(x)", "P"},
        {"if (a) /'/.test(b); c++ / require('d') / 2; new /`/.e(require('f'))", "i:d i:f"},
        {"f(() => own('a')); const own = createRequire(u); require?.('b')", "i:a i:b"},
        {"f<typeof import('a').b>(import('c').then(g)); class D extends require(e) {}",
         "t:a i:c ?1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(summary(*state, "a.ts", cases[i][0]), cases[i][1]);
}

UNIT_TEST(is_not_misled_by_prose) {
    static const char *const cases[][3] = {
        {"a.jsx", "x = <p a='./b'>it's {require('c')}, isn't it a/*</p>", "n:./b i:c"},
        {"a.jsx", "x = <p>it's {require('a')}", "n:a"},
        {"a.vue", "<p :a=\"require('b')\">`</p><script>import c from 'c'</script>", "n:b n:c"},
        {"a.mdx", "The end.\n\nimport a from 'a'", "i:a"},
        {"a.gql", "#import './a.gql'", "n:./a.gql"},
        {"a.scss", "@use 'a'; @import 'b';", "n:a n:b"},
        {"a.less",
         "@charset 'x'; @import (less) 'a', 'b'; @import url(c.css);"
         ".x { composes: y from './d.css'; background: url(e.png) }",
         "n:a n:b n:c.css n:./d.css n:e.png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(summary(*state, cases[i][0], cases[i][1]), cases[i][2]);
}

UNIT_TEST(survives_every_cut) {
    Str text = S("import a, {b} from 'a'; /* c */ `${import(`./${x}`)}`; join(a, 'b', 'c'); "
                 "import.meta.glob<A>(['./a']); require.context('./a'); t.mock(import('a'))");
    for (size_t length = 0; length <= text.len; length++) {
        char *exact = malloc(length + !length);
        memcpy(exact, text.ptr, length);
        References found = references_scan(*state, S("a.tsx"), (Str){exact, length});
        assert_true(found.list.count > 0 || length < strlen("import a, {b} from 'a'"));
        free(exact);
    }
}
