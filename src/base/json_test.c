#include "base/check_testing.h"
#include "base/json.h"

// The document written again, or the place of its error.
static Str rewrite(Arena *out, const char *text, JsonDialect dialect) {
    JsonResult result = json_parse(out, str_from(text), dialect);
    if (result.root) return json_to_text(out, result.root);
    return str_format(out, "%u:%u", result.error.where.line, result.error.where.column);
}

UNIT_TEST(reads_documents) {
    static const char *const cases[][2] = {
        {"-0.5e+1", "-5"},
        {"1e999", "null"},
        {" true ", "true"},
        {" [ [] , {} , null,\"\" ] ", "[[],{},null,\"\"]"},
        {"\"\\u00e9\\ud83d\\ude00\\ud83d\\n\\/\\\\\\u0000\"", "\"é😀\uFFFD\\n/\\\\\\u0000\""},
        {"{\"a\":1,\"b\":{\"c\":[2]},\"a\":3}", "{\"a\":3,\"b\":{\"c\":[2]}}"},
        {"{\"a\":1,\"b\":1,\"a\":2,\"a\":3,\"a\":4,\"a\":5,\"a\":6,\"b\":7,\"a\":8}",
         "{\"a\":8,\"b\":7}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, rewrite(*state, cases[i][0], JSON_STRICT), cases[i][1]);
}

UNIT_TEST(points_at_errors) {
    static const char *const cases[][2] = {
        {"", "1:1"},          {"tru", "1:1"},       {"[1,,2]", "1:4"},   {"[1,]", "1:4"},
        {"[1 2]", "1:4"},     {"{\"a\"}", "1:5"},   {"{a:1}", "1:2"},    {"{} {}", "1:4"},
        {"[\n  01]", "2:3"},  {"1.", "1:1"},        {"1e", "1:1"},       {"0x1", "1:1"},
        {"[1}", "1:3"},       {"[\"a\":1]", "1:5"}, {"\"a\tb\"", "1:3"}, {"\"\\x\"", "1:1"},
        {"\"\\u12\"", "1:1"}, {"\"\xFF\"", "1:1"},  {"\"a", "1:1"},      {"{\"a\":1", "1:7"},
        {"// no\n1", "1:1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, rewrite(*state, cases[i][0], JSON_STRICT), cases[i][1]);
}

UNIT_TEST(allows_comments_when_asked) {
    static const char *const cases[][2] = {
        {"// \"\n{\"a/*\":[1/* ] */,],}// end", "{\"a/*\":[1]}"},
        {"/*\n*/ [,]", "2:5"},
        {"1 /* open", "1:3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, rewrite(*state, cases[i][0], JSON_WITH_COMMENTS), cases[i][1]);
}

static ErrorCode parse_nested(Arena *out, size_t depth) {
    Str text = str_concat(out, str_repeat(out, S("["), depth), str_repeat(out, S("]"), depth));
    return json_parse(out, text, JSON_STRICT).error.code;
}

UNIT_TEST(limits_nesting) {
    assert_int_equal(parse_nested(*state, 1000), ERROR_NONE);
    assert_int_equal(parse_nested(*state, 1001), ERROR_TOO_LARGE);
    assert_int_equal(parse_nested(*state, 1000000), ERROR_TOO_LARGE);
}

UNIT_TEST(chains_lookups) {
    const Json *root = json_parse(*state, S("{\"a\": {\"b\": \"c\"}}"), JSON_STRICT).root;
    assert_str(state, json_string(json_get(json_get(root, "a"), "b")), "c");
    assert_int_equal(json_get(json_get(root, "a"), "b")->offset, 7);
    assert_true(json_number(json_get(json_get(root, "x"), "y"), 4) == 4);
}

UNIT_TEST(writes_bad_bytes_as_replacements) {
    StrBuf buffer = {.arena = *state};
    json_add_string(&buffer, S("é\xFF\x1B\""));
    assert_str(state, strbuf_str(&buffer), "\"é\uFFFD\\u001b\\\"\"");
}
