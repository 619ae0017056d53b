// Globs and regexes. The first line is the pattern, and the last what it is matched against.
#include "base/glob.h"
#include "base/regex.h"
#include "base/utf8.h"
#include "targets.h"

#include <assert.h>

bool fuzz_globs(Arena *arena, Str input) {
    Str pattern = str_cut(&input, '\n');
    for (unsigned flags = 0; flags <= (GLOB_DOT | GLOB_PICOMATCH | GLOB_IGNORE_CASE); flags++) {
        GlobResult compiled = glob_compile(arena, pattern, flags);
        assert(!compiled.glob != !compiled.error.code);
        if (!compiled.glob) continue;
        bool matches = glob_matches(compiled.glob, input);
        if (glob_is_negated(pattern) || str_starts_with(pattern, S("("))) continue;
        const Glob *opposite = glob_compile(arena, str_concat(arena, S("!"), pattern), flags).glob;
        assert(!opposite || !(matches && glob_matches(opposite, input)));
    }
    return true;
}

static void check_literal(Arena *arena, Str text, Str flags) {
    StrBuf pattern = {.arena = arena};
    regex_add_literal(&pattern, text);
    const Regex *regex = regex_compile(arena, strbuf_str(&pattern), flags).regex;
    assert(regex);
    RegexMatch match = regex_search(arena, regex, text, 0);
    assert(match.outcome == REGEX_MATCH && str_eq(match.groups.items[0], text));
}

// The flags are on a line between the two.
bool fuzz_regexes(Arena *arena, Str input) {
    Str source = str_cut(&input, '\n');
    Str flags = str_cut(&input, '\n');
    check_literal(arena, utf8_repair(arena, source), input.len % 2 ? S("u") : S(""));
    RegexResult compiled = regex_compile(arena, source, flags);
    assert(!compiled.regex != !compiled.error.code);
    if (!compiled.regex) return true;
    RegexMatch match = regex_search(arena, compiled.regex, input, 0);
    for (size_t i = 0; match.outcome == REGEX_MATCH && i < match.groups.count; i++) {
        Str group = match.groups.items[i];
        assert(!group.ptr || (group.ptr >= input.ptr && group.len <= input.len &&
                              group.ptr + group.len <= input.ptr + input.len));
    }
    return true;
}
