#include "run/frames.h"

struct PartialFrame {
    Arena arena;
    PartialFrame *next;
    Str writer;
    StrBuf text;
    bool is_too_large;
};

static PartialFrame **find_partial(FrameDecoder *decoder, Str writer) {
    PartialFrame **link = &decoder->partials;
    while (*link && !str_eq((*link)->writer, writer)) link = &(*link)->next;
    if (*link) return link;
    Arena arena = {0};
    PartialFrame *partial = arena_new(&arena, PartialFrame);
    partial->arena = arena;
    partial->writer = str_copy(&partial->arena, writer);
    partial->text.arena = &partial->arena;
    *link = partial;
    return link;
}

static void drop_partial(PartialFrame **link) {
    Arena arena = (*link)->arena;
    *link = (*link)->next;
    arena_free(&arena);
}

static void add_piece(FrameDecoder *decoder, Str line, bool is_last) {
    Str piece = str_skip(line, 1);
    PartialFrame **link = find_partial(decoder, str_cut(&piece, ' '));
    PartialFrame *partial = *link;
    if (!partial->is_too_large && partial->text.len + piece.len > FRAME_LIMIT) {
        partial->is_too_large = true;
        decoder->on_fault(decoder->context, S("a report of more than 64 MiB"));
    }
    if (!partial->is_too_large) strbuf_add(&partial->text, piece);
    if (!is_last) return;
    if (!partial->is_too_large) decoder->on_frame(decoder->context, strbuf_str(&partial->text));
    drop_partial(link);
}

static void end_line(FrameDecoder *decoder) {
    Str line = {decoder->line, decoder->line_length};
    bool is_piece = str_starts_with(line, S("+")) || str_starts_with(line, S("="));
    if (decoder->line_is_too_long || !(is_piece || str_starts_with(line, S("{")))) {
        decoder->on_fault(decoder->context, S("text that is not a report"));
    } else if (is_piece) {
        add_piece(decoder, line, line.ptr[0] == '=');
    } else {
        decoder->on_frame(decoder->context, line);
    }
    decoder->line_length = 0;
    decoder->line_is_too_long = false;
}

void frame_decoder_add(FrameDecoder *decoder, Str bytes) {
    while (bytes.len > 0) {
        size_t available = bytes.len;
        Str part = str_cut(&bytes, '\n');
        if (part.len > sizeof(decoder->line) - decoder->line_length) {
            decoder->line_is_too_long = true;
        } else {
            memcpy(decoder->line + decoder->line_length, part.ptr, part.len);
            decoder->line_length += part.len;
        }
        if (part.len < available) end_line(decoder);
    }
}

void frame_decoder_free(FrameDecoder *decoder) {
    while (decoder->partials) drop_partial(&decoder->partials);
}
