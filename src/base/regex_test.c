#include "base/check_testing.h"
#include "base/regex.h"

static Str first_match(Arena *out, const char *const parts[4]) {
    RegexResult compiled = regex_compile(out, str_from(parts[0]), str_from(parts[1]));
    if (!compiled.regex) return S("(error)");
    RegexMatch match = regex_search(out, compiled.regex, str_from(parts[2]), 0);
    assert_int_equal(match.outcome, regex_test(compiled.regex, str_from(parts[2])));
    return match.outcome == REGEX_MATCH ? match.groups.items[0] : S("(none)");
}

// The pattern, the flags, the subject, and what JavaScript finds.
static const char *const cases[][4] = {
    {"", "", "a", ""},
    {"[\\w-.]+", "", "a-b.c!", "a-b.c"},
    {"[.-\\d]+", "", "/.-1", ".-1"},
    {"[a-c-]+", "", "db-", "b-"},
    {"\\v", "", "\n\v", "\v"},
    {"\\h\\Q\\A\\z\\e\\k\\p{L}", "", "hQAzekp{L}", "hQAzekp{L}"},
    {"a{,2}", "", "a{,2}", "a{,2}"},
    {"a{1,2}?b{2}", "", "aabb", "aabb"},
    {"[[:alpha:]]", "", "xa]", "a]"},
    {"\\p{Letter}\\P{gc=Number}\\p{Script=Greek}", "u", "1éxβ", "éxβ"},
    {".+", "", "a\rb", "a"},
    {".+", "s", "a\nb", "a\nb"},
    {"a$", "", "a\n", "(none)"},
    {"^b$", "m", "a\u2028b\rc", "b"},
    {"\\s[^\\S]\\S", "", "\u00A0\uFEFFé", "\u00A0\uFEFFé"},
    {"\\w", "", "é", "(none)"},
    {"[^]", "", "\n", "\n"},
    {"[]", "", "a", "(none)"},
    {"\\ud83d\\ude00\\x41\\101\\cJ\\8", "", "😀AA\n8", "😀AA\n8"},
    {"\\u{1F600}", "u", "😀", "😀"},
    {"\\u{2}", "", "uu", "uu"},
    {"[\\ud800-\\udfff]|\\c", "", "\\c", "\\c"},
    {"(a)?\\1b", "", "b", "b"},
    {"(?<$é>.)\\k<$é>", "", "abb", "bb"},
    {"(?<=a)b(?!c)", "", "abcabd", "b"},
    {"É", "i", "é", "é"},
    {"k", "i", "\u212A", "(none)"},
    {"k", "iu", "\u212A", "\u212A"},
    {"(?i:a)a", "", "AAa", "Aa"},
    {"[\\w--[a-c]]+", "v", "abde", "de"},
    {"a*+", "", "", "(error)"},
    {"(?>a)", "", "", "(error)"},
    {"(*ANY)", "", "", "(error)"},
    {"(a", "", "", "(error)"},
    {"a)", "", "", "(error)"},
    {"[a", "", "", "(error)"},
    {"[b-a]", "", "", "(error)"},
    {"a\\", "", "", "(error)"},
    {"\\-", "u", "", "(error)"},
    {"\\p{", "u", "", "(error)"},
    {"a", "gg", "", "(error)"},
    {"a", "x", "", "(error)"},
};

UNIT_TEST(matches_as_javascript_does) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str found = first_match(*state, cases[i]);
        if (!str_is(found, cases[i][3])) fail_msg("/%s/ gave %.*s", cases[i][0], STR_ARG(found));
    }
}

UNIT_TEST(gives_groups) {
    const Regex *regex = regex_compile(*state, S("(x)?(b)(y)?()"), S("g")).regex;
    Str subject = S("b\xFF-b");
    StrList groups = regex_search(*state, regex, subject, 1).groups;
    assert_int_equal(groups.count, 5);
    assert_null(groups.items[1].ptr);
    assert_ptr_equal(groups.items[2].ptr, subject.ptr + 3);
    assert_non_null(groups.items[4].ptr);
}

UNIT_TEST(gives_up_on_runaway_backtracking) {
    const Regex *regex = regex_compile(*state, S("^(a+)+$"), S("")).regex;
    assert_int_equal(regex_test(regex, S("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!")),
                     REGEX_GAVE_UP);
}

UNIT_TEST(quotes_any_text) {
    StrBuf text = {.arena = *state};
    for (int byte = 0; byte < 0x80; byte++) strbuf_add_byte(&text, (char)byte);
    strbuf_add(&text, S("é\u2028😀"));
    StrBuf pattern = {.arena = *state};
    regex_add_literal(&pattern, strbuf_str(&text));
    assert_false(str_contains(strbuf_str(&pattern), S("\n")));
    for (size_t flags = 0; flags <= 1; flags++) {
        const Regex *regex = regex_compile(*state, strbuf_str(&pattern), (Str){"u", flags}).regex;
        assert_int_equal(regex_test(regex, strbuf_str(&text)), REGEX_MATCH);
    }
}

UNIT_TEST(matches_either_normal_form) {
    Str source = regex_in_any_normal_form(*state, S("^e\u0301+\\[\uD558[u\u0308]$"));
    const Regex *regex = regex_compile(*state, source, S("")).regex;
    assert_int_equal(regex_test(regex, S("\u00E9e\u0301[\u1112\u1161\u00FC")), REGEX_MATCH);
    assert_int_equal(regex_test(regex, S("e[\uD558\u00FC")), REGEX_NO_MATCH);
}
