#include "server/framing.h"

enum { HEADER_LIMIT = 8192, KEPT_JUNK = 256 };

static Str unread(const Framer *framer) {
    return str_skip((Str){framer->bytes.ptr, framer->bytes.len}, framer->start);
}

void framer_add(Framer *framer, Str bytes) {
    if (framer->start > 0) {
        Arena old = framer->arena;
        Str rest = unread(framer);
        framer->arena = (Arena){0};
        framer->bytes = (StrBuf){.arena = &framer->arena};
        framer->start = 0;
        strbuf_add(&framer->bytes, rest);
        arena_free(&old);
    }
    framer->bytes.arena = &framer->arena;
    strbuf_add(&framer->bytes, bytes);
}

// What follows the name on its line. The last one counts, and need not start a line: the body of a
// bad message can come before it.
static Str value_after(Str header, Str name) {
    size_t at = header.len;
    while (at > 0 && !str_starts_in_any_case(str_skip(header, at - 1), name)) at--;
    Str rest = at > 0 ? str_skip(header, at - 1 + name.len) : S("");
    return str_trim(str_cut(&rest, '\n'));
}

static bool is_in_utf8(Str header) {
    Str charset = value_after(value_after(header, S("content-type:")), S("charset="));
    charset = str_skip(charset, str_starts_with(charset, S("\"")));
    return charset.len == 0 || str_starts_in_any_case(charset, S("utf-8")) ||
           str_starts_in_any_case(charset, S("utf8"));
}

static FrameKind report_junk(Framer *framer) {
    bool is_reported = framer->is_in_junk;
    framer->is_in_junk = true;
    return is_reported ? FRAME_INCOMPLETE : FRAME_BAD_HEADER;
}

// FRAME_MESSAGE stands for a good header.
static FrameKind read_header(Framer *framer) {
    Str header = {0};
    for (;;) {
        Str text = unread(framer);
        size_t end = str_find(text, S("\r\n\r\n"), 0);
        if (end == STR_NOT_FOUND) {
            if (text.len <= HEADER_LIMIT) return FRAME_INCOMPLETE;
            framer->start += text.len - KEPT_JUNK;
            return report_junk(framer);
        }
        framer->start += end + 4;
        header = str_slice(text, 0, end);
        int64_t length = str_to_count(value_after(header, S("content-length:")), UINT32_MAX);
        framer->body_length = (size_t)length;
        if (length >= 0) break;
        if (report_junk(framer) == FRAME_BAD_HEADER) return FRAME_BAD_HEADER;
    }
    framer->is_in_junk = false;
    bool fits = framer->body_length <= MESSAGE_LIMIT;
    framer->has_header = fits && is_in_utf8(header);
    if (framer->has_header) return FRAME_MESSAGE;
    framer->to_skip = framer->body_length;
    return fits ? FRAME_BAD_CHARSET : FRAME_TOO_LARGE;
}

FrameKind framer_next(Framer *framer, Str *body) {
    size_t skipped = str_slice(unread(framer), 0, framer->to_skip).len;
    framer->start += skipped;
    framer->to_skip -= skipped;
    FrameKind kind = framer->has_header ? FRAME_MESSAGE : read_header(framer);
    if (kind != FRAME_MESSAGE) return kind;
    if (unread(framer).len < framer->body_length) return FRAME_INCOMPLETE;
    *body = str_slice(unread(framer), 0, framer->body_length);
    framer->start += body->len;
    framer->has_header = false;
    return FRAME_MESSAGE;
}

void framer_free(Framer *framer) {
    arena_free(&framer->arena);
    *framer = (Framer){0};
}
