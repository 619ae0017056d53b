#include "base/check_testing.h"
#include "server/framing.h"

// Each body in brackets, and `!` for a bad header.
static Str frames_of(Arena *out, Str bytes, size_t piece_size) {
    Framer framer = {0};
    StrBuf seen = {.arena = out};
    for (size_t at = 0; at < bytes.len; at += piece_size) {
        framer_add(&framer, str_slice(bytes, at, at + piece_size));
        Str body;
        for (FrameKind kind; (kind = framer_next(&framer, &body)) != FRAME_INCOMPLETE;) {
            if (kind == FRAME_MESSAGE)
                strbuf_format(&seen, "[%.*s]", STR_ARG(body));
            else
                strbuf_add(&seen, kind == FRAME_BAD_HEADER ? S("!") : S("?"));
        }
    }
    framer_free(&framer);
    return strbuf_str(&seen);
}

UNIT_TEST(gives_the_same_messages_wherever_the_bytes_are_cut) {
    Str bytes = S("Content-Length: 2\r\n\r\né"
                  "Content-Type: x\r\ncontent-length:0\r\n\r\n"
                  "Content-Length: 4\r\nContent-Type: x\r\n\r\n\r\n\r\n"
                  "Content-Length: -1\r\n\r\n{}\r\n\r\n"
                  "Content-Length: 99999999999999999999\r\n\r\n{}"
                  "Content-Length: 1\r\n\r\nz"
                  "Content-Length: 67108865\r\n\r\nContent-Length: 1\r\n\r\ny");
    for (size_t size = 1; size <= bytes.len; size++)
        assert_str(state, frames_of(*state, bytes, size), "[é][][\r\n\r\n]![z]?");
}

UNIT_TEST(reports_endless_junk_once_and_recovers) {
    Str junk = str_repeat(*state, S("junk "), 10000);
    Str bytes = str_concat(*state, junk, S("Content-Length: 1\r\n\r\nz"));
    assert_str(state, frames_of(*state, bytes, 1000), "![z]");
}
