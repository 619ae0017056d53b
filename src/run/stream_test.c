#include "base/check_testing.h"
#include "base/utf8.h"
#include "run/stream.h"

UNIT_TEST(text_comes_in_whole_lines) {
    OutputStream *stream = arena_new(*state, OutputStream);
    assert_str(state, stream_take(stream, &S("a\nb")), "a\n");
    assert_str(state, stream_take(stream, &S("c")), "");
    assert_str(state, stream_take(stream, &S("\nd")), "bc\n");
    assert_str(state, stream_flush(stream), "d");
    assert_str(state, stream_tail(*state, stream), "a\nbc\nd");
}

UNIT_TEST(an_endless_line_is_cut_between_characters) {
    OutputStream *stream = arena_new(*state, OutputStream);
    StrBuf line = {.arena = *state};
    while (line.len < 3 * sizeof(stream->pending)) strbuf_add(&line, S("a😀"));
    size_t total = 0;
    for (Str rest = strbuf_str(&line); rest.len > 0;) {
        Str part = stream_take(stream, &rest);
        assert_true(utf8_is_valid(part));
        total += part.len;
    }
    assert_int_equal(total + stream_flush(stream).len, line.len);
    assert_true(stream_tail(*state, stream).len <= sizeof(stream->tail) + S("…").len);
}
