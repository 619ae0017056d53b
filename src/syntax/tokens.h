// The pre-scan's tokens as a list, for readers that need no tree. Comments are left out. A template
// is one token for each run of text. Of JSX, only the strings and the code in braces are tokens of
// their own, and they come before the token of the whole element.
#pragma once

#include "syntax/prescan.h"

typedef struct {
    uint32_t start;
    uint32_t end;
} TokenSpan;

typedef struct {
    Str text;
    Array(TokenSpan) list;
    bool is_unreliable; // some code may have been taken for a string, a regex or a comment
} Tokens;

Tokens prescan_tokens(Arena *out, Str text, Dialect dialect);
// The tokens from offset `at` to the next semicolon, whatever comes before them.
Tokens tokens_of_statement(Arena *out, Str text, size_t at);

// The token's text, or nothing for an index that is out of range.
static inline Str tokens_text(const Tokens *tokens, size_t index) {
    if (index >= tokens->list.count) return S("");
    TokenSpan token = tokens->list.items[index];
    return (Str){tokens->text.ptr + token.start, token.end - token.start};
}

static inline bool tokens_is(const Tokens *tokens, size_t index, const char *text) {
    return str_is(tokens_text(tokens, index), text);
}

// The index of the token that closes the `(` or `<` at `open`. It is `open` if none does so nearby.
size_t tokens_closer(const Tokens *tokens, size_t open);

typedef struct {
    Str value;     // empty for other tokens; of a template, the text before its first hole
    bool is_whole; // the token is a string, or a template without holes
} Literal;

Literal tokens_literal(Arena *out, const Tokens *tokens, size_t index);
// literal.c: resolves escapes and line ends in the text between the quotes of a string or a
// template. The result is valid UTF-8.
Str literal_unescape(Arena *out, Str raw);
