#include "run/stream.h"

static void add_to_tail(OutputStream *stream, Str text) {
    size_t room = sizeof(stream->tail);
    if (stream->tail_length + text.len > room) stream->tail_is_cut = true;
    if (text.len > room) text = str_skip(text, text.len - room);
    size_t kept = stream->tail_length < room - text.len ? stream->tail_length : room - text.len;
    memmove(stream->tail, stream->tail + stream->tail_length - kept, kept);
    memcpy(stream->tail + kept, text.ptr, text.len);
    stream->tail_length = kept + text.len;
}

static void drop_handed_out(OutputStream *stream) {
    stream->pending_length -= stream->handed_out;
    memmove(stream->pending, stream->pending + stream->handed_out, stream->pending_length);
    stream->handed_out = 0;
}

static Str hand_out(OutputStream *stream, size_t length) {
    Str text = {stream->pending, length};
    stream->handed_out = length;
    add_to_tail(stream, text);
    return text;
}

Str stream_take(OutputStream *stream, Str *bytes) {
    drop_handed_out(stream);
    Str part = str_slice(*bytes, 0, sizeof(stream->pending) - stream->pending_length);
    *bytes = str_skip(*bytes, part.len);
    memcpy(stream->pending + stream->pending_length, part.ptr, part.len);
    stream->pending_length += part.len;
    size_t last_break = str_find_last(part, '\n');
    if (last_break != STR_NOT_FOUND) {
        return hand_out(stream, stream->pending_length - part.len + last_break + 1);
    }
    if (stream->pending_length < sizeof(stream->pending)) return S("");
    size_t cut = stream->pending_length - 1;
    for (int i = 0; i < 3 && ((unsigned char)stream->pending[cut] & 0xC0) == 0x80; i++) cut--;
    return hand_out(stream, cut);
}

Str stream_flush(OutputStream *stream) {
    drop_handed_out(stream);
    return hand_out(stream, stream->pending_length);
}

Str stream_tail(Arena *out, const OutputStream *stream) {
    Str tail = {stream->tail, stream->tail_length};
    if (!stream->tail_is_cut) return str_copy(out, tail);
    size_t first_break = str_find(str_slice(tail, 0, tail.len / 2), S("\n"), 0);
    return str_concat(out, S("…"),
                      first_break == STR_NOT_FOUND ? tail : str_skip(tail, first_break));
}
