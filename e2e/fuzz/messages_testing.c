// JSON survives being written and read again, and messages do not depend on how bytes arrive.
#include "base/json.h"
#include "server/framing.h"
#include "targets.h"

#include <assert.h>

static void check_json(Arena *arena, Str text) {
    JsonResult strict = json_parse(arena, text, JSON_STRICT);
    JsonResult loose = json_parse(arena, text, JSON_WITH_COMMENTS);
    assert(loose.root || (!strict.root && loose.error.code));
    if (!loose.root) return;
    Str written = json_to_text(arena, loose.root);
    JsonResult again = json_parse(arena, written, JSON_STRICT);
    assert(again.root && str_eq(json_to_text(arena, again.root), written));
    assert(!strict.root || str_eq(json_to_text(arena, strict.root), written));
}

static Str messages_in(Arena *arena, Str input, size_t piece_size) {
    StrBuf bodies = {.arena = arena};
    Framer framer = {0};
    for (; input.len > 0; input = str_skip(input, piece_size)) {
        framer_add(&framer, str_slice(input, 0, piece_size));
        Str body = {0};
        for (FrameKind kind; (kind = framer_next(&framer, &body)) != FRAME_INCOMPLETE;) {
            if (kind != FRAME_MESSAGE) continue;
            check_json(arena, body);
            json_add_string(&bodies, body);
        }
    }
    framer_free(&framer);
    return strbuf_str(&bodies);
}

bool fuzz_messages(Arena *arena, Str input) {
    check_json(arena, input);
    assert(str_eq(messages_in(arena, input, input.len),
                  messages_in(arena, input, fuzz_piece_size(input))));
    return true;
}
