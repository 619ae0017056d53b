#include "syntax/tokens.h"

// These limits keep a reader linear if it looks ahead from every token.
enum { LONGEST_STATEMENT = 2048, MOST_BRACKETED_TOKENS = 256 };

Tokens tokens_of_statement(Arena *out, Str text, size_t at) {
    Str rest = str_slice(text, at, at + LONGEST_STATEMENT);
    return prescan_tokens(out, str_cut(&rest, ';'), DIALECT_TYPESCRIPT);
}

size_t tokens_closer(const Tokens *tokens, size_t open) {
    bool is_round = tokens_is(tokens, open, "(");
    if (!is_round && !tokens_is(tokens, open, "<")) return open;
    for (size_t at = open, depth = 0; at < open + MOST_BRACKETED_TOKENS; at++) {
        depth += tokens_is(tokens, at, is_round ? "(" : "<");
        if (tokens_is(tokens, at, is_round ? ")" : ">") && --depth == 0) return at;
    }
    return open;
}

Literal tokens_literal(Arena *out, const Tokens *tokens, size_t index) {
    Str text = tokens_text(tokens, index);
    if (text.len < 2 || !byte_is_one_of(text.ptr[0], "'\"`")) return (Literal){0};
    bool is_whole = text.ptr[text.len - 1] == text.ptr[0];
    Str raw = str_slice(text, 1, text.len - (is_whole ? 1 : 2));
    return (Literal){memchr(raw.ptr, '\\', raw.len) ? literal_unescape(out, raw) : raw, is_whole};
}
