#include "syntax/tokens.h"
#include "syntax/scanner.h"
#include "syntax/shortcut/reader.h"

enum {
    BINDS_NULLISH = 1,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_RELATION,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
};

typedef struct {
    char text[5];
    uint8_t precedence;
    uint16_t kind;
} Sign;

#define SIGNS(...) ((const Sign[]){__VA_ARGS__})
#define BINARY(text, level)                                                                        \
    { text, BINDS_##level, TOKEN_OPERATOR }
#define COMPOUND(text)                                                                             \
    { text, 0, TOKEN_COMPOUND }

// The signs that start with each byte, longest first, down to that byte alone.
static const Sign *const signs[128] = {
    ['='] = SIGNS({"=>", 0, TOKEN_ARROW}, BINARY("===", EQUALITY), BINARY("==", EQUALITY),
                  {"=", 0, '='}),
    ['!'] = SIGNS(BINARY("!==", EQUALITY), BINARY("!=", EQUALITY), {"!", 0, '!'}),
    ['.'] = SIGNS({"...", 0, TOKEN_SPREAD}, {".", 0, '.'}),
    ['?'] =
        SIGNS({"?.", 0, TOKEN_OPTIONAL}, COMPOUND("?\?="), BINARY("??", NULLISH), {"?", 0, '?'}),
    ['|'] = SIGNS(COMPOUND("||="), BINARY("||", OR), COMPOUND("|="), {"|", BINDS_BIT_OR, '|'}),
    ['&'] = SIGNS(COMPOUND("&&="), BINARY("&&", AND), COMPOUND("&="), {"&", BINDS_BIT_AND, '&'}),
    ['^'] = SIGNS(COMPOUND("^="), {"^", BINDS_BIT_XOR, '^'}),
    ['<'] = SIGNS(COMPOUND("<<="), BINARY("<<", SHIFT), BINARY("<=", RELATION),
                  {"<", BINDS_RELATION, '<'}),
    // A `>` stays alone, as it may close type arguments; no rule reads `>>`.
    ['>'] = SIGNS(BINARY(">=", RELATION), {">", BINDS_RELATION, '>'}),
    ['+'] = SIGNS({"++", 0, TOKEN_UPDATE}, COMPOUND("+="), {"+", BINDS_SUM, '+'}),
    ['-'] = SIGNS({"--", 0, TOKEN_UPDATE}, COMPOUND("-="), {"-", BINDS_SUM, '-'}),
    ['*'] = SIGNS(COMPOUND("*="), {"*", BINDS_PRODUCT, '*'}),
    ['/'] = SIGNS(COMPOUND("/="), {"/", BINDS_PRODUCT, '/'}),
    ['%'] = SIGNS(COMPOUND("%="), {"%", BINDS_PRODUCT, '%'}),
};

void give_up(Reader *reader) {
    reader->has_given_up = true;
    reader->token = (Token){TOKEN_END, .start = reader->taken_end, .end = reader->taken_end};
}

void descend(Reader *reader) {
    if (++reader->depth > DEEPEST_RULE) give_up(reader);
}

static size_t read_sign(Token *token, Str text, size_t at) {
    const Sign *sign = signs[(uint8_t)text.ptr[at]];
    token->kind = (uint8_t)text.ptr[at];
    for (; sign; sign++) {
        size_t length = 1;
        while (sign->text[length] && sign->text[length] == text_at(text, at + length)) length++;
        if (sign->text[length]) continue;
        token->kind = sign->kind;
        token->precedence = sign->precedence;
        return at + length;
    }
    return at + 1;
}

static size_t skip_digits(Str text, size_t at) {
    while (ascii_is_digit(text_at(text, at)) ||
           (text_at(text, at) == '_' && ascii_is_digit(text_at(text, at + 1))))
        at++;
    return at;
}

// Decimals without an exponent, and their BigInts.
static size_t skip_number(Str text, size_t at) {
    size_t end = text.ptr[at] == '0' ? at + 1 : skip_digits(text, at);
    if (text_at(text, end) == 'n')
        end++;
    else if (text_at(text, end) == '.' && ascii_is_digit(text_at(text, end + 1)))
        end = skip_digits(text, end + 1);
    return is_word_byte(text_at(text, end)) || text_at(text, end) == '.' ? 0 : end;
}

static Matches ends_ascii_name(Bytes bytes) {
    return ends_ascii_word(bytes) | (bytes == '#');
}

static size_t read_word(Token *token, Str text, size_t at) {
    size_t end = bytes_find(text, at, ends_ascii_name);
    if (is_word_byte(text_at(text, end))) return 0;
    token->kind = TOKEN_WORD;
    token->keyword = (uint8_t)keyword_of((Str){text.ptr + at, end - at});
    if (token->keyword == KEYWORD_IN || token->keyword == KEYWORD_INSTANCEOF)
        token->precedence = BINDS_RELATION;
    return end;
}

// Returns the token's end, or 0 if it is not one that the shortcut knows.
static size_t read_token(Token *token, Str text, size_t at) {
    char byte = text.ptr[at];
    if (ascii_is_digit(byte)) {
        token->kind = TOKEN_NUMBER;
        return skip_number(text, at);
    }
    if (is_word_byte(byte)) return read_word(token, text, at);
    if (byte == '"' || byte == '\'') {
        token->kind = TOKEN_STRING;
        return skip_string(text, at);
    }
    return byte < ' ' ? 0 : read_sign(token, text, at);
}

static size_t skip_spaces(Token *token, Str text, size_t at) {
    for (; at < text.len; at++) {
        char byte = text.ptr[at];
        if (byte == '\n') {
            token->starts_line = true;
            at = skip_blanks(text, at + 1) - 1;
        } else if (byte != ' ' && byte != '\t' && (byte != '\r' || text_at(text, at + 1) != '\n')) {
            break;
        }
    }
    return at;
}

// An edit is read as the text that tree-sitter would be shown. False if that is no token.
static bool read_edit(Reader *reader, const Edit *edit) {
    Token *token = &reader->token;
    token->end = edit->end;
    token->starts_line |= edit->text[0] == '\n';
    if (edit->block && !edit->block->is_inline) {
        token->kind = TOKEN_BLOCK;
        reader->block = edit->block;
    } else if (edit->text[0] == '\0' || edit->text[1] == '\0') {
        if ((uint8_t)edit->text[0] <= ' ') return false;
        give_up(reader);
    } else if (strcmp(edit->text, JSX_STAND_IN) == 0) {
        token->kind = TOKEN_JSX;
    } else {
        give_up(reader);
    }
    return true;
}

void reader_advance(Reader *reader) {
    if (reader->has_given_up) return;
    Token *token = &reader->token;
    reader->taken_end = token->end;
    *token = (Token){.end = token->end};
    for (;;) {
        token->start = (uint32_t)skip_spaces(token, reader->text, token->end);
        if (reader->edit_count == 0 || reader->edits->start > token->start) break;
        const Edit *edit = reader->edits++;
        reader->edit_count--;
        // An edit that starts inside a token means that the pre-scan saw other tokens.
        if (edit->start < token->start) give_up(reader);
        if (reader->has_given_up || read_edit(reader, edit)) return;
    }
    token->end = token->start;
    if (token->start == reader->text.len) return;
    token->end = (uint32_t)read_token(token, reader->text, token->start);
    if (token->end == 0) give_up(reader);
}

Token reader_peek(const Reader *reader) {
    Reader ahead = *reader;
    reader_advance(&ahead);
    return ahead.token;
}

Node *node_since(Reader *reader, NodeKind kind, uint32_t start, Node *first) {
    Node *node = arena_alloc_raw(reader->out, sizeof(Node));
    *node = (Node){(uint8_t)kind, .start = start, .end = reader->taken_end, .first = first};
    return node;
}

Node *read_leaf(Reader *reader, NodeKind kind) {
    uint32_t start = reader->token.start;
    Str text = token_text(reader);
    reader_advance(reader);
    Node *leaf = node_since(reader, kind, start, NULL);
    leaf->text = text;
    return leaf;
}

Node *read_string(Reader *reader) {
    if (reader->token.kind != TOKEN_STRING) give_up(reader);
    Node *string = read_leaf(reader, NODE_STRING);
    string->text = literal_unescape(reader->out, str_slice(string->text, 1, string->text.len - 1));
    return string;
}

Node *read_name(Reader *reader) {
    if (!is_name(reader->token)) give_up(reader);
    return read_leaf(reader, NODE_IDENTIFIER);
}

Node *read_list(Reader *reader, char closer, Node *read_item(Reader *)) {
    Node *first = NULL;
    for (Node **tail = &first; reader->token.kind != closer; tail = &(*tail)->next) {
        *tail = read_item(reader);
        if (!take(reader, ',')) break;
    }
    expect(reader, closer);
    return first;
}
