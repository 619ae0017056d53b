#include "base/check_testing.h"
#include "base/utf8.h"

UNIT_TEST(reads_back_what_it_writes) {
    static const uint32_t edges[] = {0, 0x7F, 0x80, 0x7FF, 0x800, 0xFFFD, 0x10000, 0x10FFFF};
    StrBuf buffer = {.arena = *state};
    for (size_t i = 0; i < COUNT_OF(edges); i++) utf8_add(&buffer, edges[i]);
    Str text = strbuf_str(&buffer);
    assert_int_equal(text.len, 20);
    assert_true(utf8_is_valid(text));
    size_t at = 0;
    for (size_t i = 0; i < COUNT_OF(edges); i++) assert_int_equal(utf8_next(text, &at), edges[i]);
}

UNIT_TEST(rejects_and_repairs_bad_bytes) {
    static const char *const broken[] = {
        "\x80", "\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\xFF"};
    for (size_t i = 0; i < COUNT_OF(broken); i++) assert_false(utf8_is_valid(str_from(broken[i])));
    assert_str(state, utf8_repair(*state, S("é\xE2\x82!")), "é\uFFFD\uFFFD!");
}

UNIT_TEST(counts_as_javascript_does) {
    Str text = S("é😀x");
    assert_int_equal(utf16_length(text), 4);
    static const size_t offsets[] = {0, 2, 2, 6, 7, 7};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        assert_int_equal(utf16_offset(text, i), offsets[i]);
    assert_str(state, utf8_compose(*state, S("e\u0301 \u1112\u1161")), "\u00E9 \uD558");
    assert_str(state, utf8_decompose(*state, S("\u00E9")), "e\u0301");
    assert_str(state, utf8_compose(*state, S("\xFF")), "\xFF");
    assert_str(state, utf8_trim(S("\u00A0\n a b\uFEFF")), "a b");
}
