#include "base/check_testing.h"
#include "impact/bodies.h"

static const char file[] = "import { helper } from './helper';\n"
                           "const limit: number = TOP;\n"
                           "export function plain(a: number, b = DEFAULT) { PLAIN; return a; }\n"
                           "export const arrow = async (a) => ARROW;\n"
                           "export class Box {\n"
                           "  size = FIELD;\n"
                           "  static { STATIC; }\n"
                           "  get area(): { w: number } { METHOD; return this; }\n"
                           "}\n"
                           "if (limit) { BRANCH; }\n"
                           "export const table = { run() { SHORT; }, value: VALUE };\n";

// Each case is a mark in the file, and its replacement.
static void check(Arena *arena, const char *const (*cases)[2], size_t count, bool expected) {
    for (size_t i = 0; i < count; i++) {
        const char *mark = strstr(file, cases[i][0]);
        assert_non_null(mark);
        Str after = str_format(arena, "%.*s%s%s", (int)(mark - file), file, cases[i][1],
                               mark + strlen(cases[i][0]));
        if (edit_is_in_bodies(S("/w/a.ts"), str_from(file), after) != expected)
            fail_msg("%s as %s", cases[i][0], cases[i][1]);
    }
}

UNIT_TEST(accepts_edits_inside_functions) {
    static const char *const cases[][2] = {
        {"PLAIN", "throw new Error('}')"},
        {"PLAIN", "let limit = 1; limit++; a = 2; var v; var v"},
        {"PLAIN", "for (const x of a) { if (x) continue; break; }\n\n"},
        {"PLAIN", "const { x, y: z = x } = a; { const x = (a ?? b) || z; }"},
        {"PLAIN", "function inner() {} const f = async () => await inner()"},
        {"ARROW", "await a"},
        {"ARROW", "{ return 1; }"},
        {"METHOD", "this.size = 2"},
        {"SHORT", ""},
    };
    check(*state, cases, COUNT_OF(cases), true);
}

UNIT_TEST(refuses_what_runs_on_loading) {
    static const char *const cases[][2] = {
        {"TOP", "2"},
        {"DEFAULT", "2"},
        {"FIELD", "2"},
        {"STATIC", "2"},
        {"BRANCH", "2"},
        {"VALUE", "2"},
        {"async ", ""},
        {"plain", "renamed"},
        {"PLAIN", "} boom(); function other() {"},
        {"ARROW", "1, b = boom()"},
        {"PLAIN", "PLAIN"},
    };
    check(*state, cases, COUNT_OF(cases), false);
}

UNIT_TEST(refuses_what_a_compiler_would) {
    static const char *const cases[][2] = {
        {"PLAIN", "if (a) {"},
        {"PLAIN", "a +* 2"},
        {"PLAIN", "if (a) { f(a b); }"},
        {"PLAIN", "'open"},
        {"PLAIN", "await a"},
        {"PLAIN", "yield a"},
        {"PLAIN", "const x = 1; const x = 2"},
        {"PLAIN", "const a = 1"},
        {"PLAIN", "const x"},
        {"PLAIN", "limit = 2"},
        {"PLAIN", "helper = 2"},
        {"PLAIN", "break"},
        {"PLAIN", "try {}"},
        {"PLAIN", "a ?? b || c"},
        {"PLAIN", "export const x = 1"},
        {"PLAIN", "require('./other')"},
        {"PLAIN", "import('./other')"},
        {"PLAIN", "vi.mock('./helper')"},
        {"PLAIN", "vi.hoisted(boom)"},
    };
    check(*state, cases, COUNT_OF(cases), false);
}
