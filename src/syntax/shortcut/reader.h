// The shortcut's state, shared by its files. Once it has given up, the token stays TOKEN_END, so
// every rule runs out by itself, and returns a node that nobody will read.
#pragma once

#include "syntax/keyword.h"
#include "syntax/prescan.h"

// A sign of one byte that is not listed here is its own kind.
typedef enum {
    TOKEN_END = 0,
    TOKEN_WORD = 256,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_BLOCK, // one that the pre-scan hid
    TOKEN_JSX,
    TOKEN_ARROW,
    TOKEN_SPREAD,
    TOKEN_OPTIONAL, // ?.
    TOKEN_UPDATE,   // ++ or --
    TOKEN_COMPOUND, // an assignment such as +=
    TOKEN_OPERATOR, // a binary one of several bytes
} TokenKind;

typedef struct {
    uint16_t kind;
    uint8_t keyword;
    uint8_t precedence; // 0 unless it is a binary operator
    bool starts_line;
    uint32_t start;
    uint32_t end;
} Token;

typedef struct {
    Arena *out;
    Str text;
    const Edit *edits; // those not yet passed
    size_t edit_count;
    Block *block; // of a TOKEN_BLOCK
    Token token;
    uint32_t taken_end; // of the previous token
    uint32_t depth;
    uint32_t expressions; // how many were read
    bool has_types;
    bool in_consequence; // after a `?`, whose `:` could be taken for a return type's
    bool has_less_than;  // which a later `>` could turn into type arguments
    bool has_given_up;
} Reader;

// These limits keep a tree within the depth that parser.c allows.
enum { DEEPEST_RULE = 60, LONGEST_CHAIN = 40 };

// tokens.c
void reader_advance(Reader *reader);
void give_up(Reader *reader);
// Gives up past DEEPEST_RULE. The caller takes `depth` down again.
void descend(Reader *reader);
// The next token, without moving.
Token reader_peek(const Reader *reader);
// A node that ends with the previous token.
Node *node_since(Reader *reader, NodeKind kind, uint32_t start, Node *first);
// Takes the token, as a node with its text.
Node *read_leaf(Reader *reader, NodeKind kind);
Node *read_string(Reader *reader);
// A word that can name a variable.
Node *read_name(Reader *reader);
// Items with commas between them, up to and including `closer`.
Node *read_list(Reader *reader, char closer, Node *read_item(Reader *));

static inline bool take(Reader *reader, int kind) {
    if (reader->token.kind != kind) return false;
    reader_advance(reader);
    return true;
}

static inline bool take_keyword(Reader *reader, Keyword keyword) {
    return reader->token.keyword == keyword && take(reader, TOKEN_WORD);
}

static inline void expect(Reader *reader, int kind) {
    if (!take(reader, kind)) give_up(reader);
}

static inline Str token_text(const Reader *reader) {
    return (Str){reader->text.ptr + reader->token.start, reader->token.end - reader->token.start};
}

static inline bool is_name(Token token) {
    return token.kind == TOKEN_WORD && token.keyword < KEYWORD_FIRST_RESERVED;
}

static inline Node *as_field(Field field, Node *node) {
    node->field = (uint8_t)field;
    return node;
}

// types.c
void skip_type(Reader *reader);
// From an opening bracket of any kind to after its match.
void skip_brackets(Reader *reader);
// These do nothing unless a `:` or a `<` comes next.
void skip_annotation(Reader *reader);
void skip_return_type(Reader *reader);
void skip_type_parameters(Reader *reader);

// functions.c
Node *read_pattern(Reader *reader);
Node *read_block(Reader *reader);
// The parameters, with the types around them.
Node *read_signature(Reader *reader);
// At `function` or `async function`. `kind` is NODE_FUNCTION or NODE_FUNCTION_DECLARATION; only
// the second gives NULL, for the signature of an overload.
Node *read_function(Reader *reader, NodeKind kind);
bool is_at_function(const Reader *reader);
// NULL, without moving, if no arrow function starts here.
Node *read_arrow(Reader *reader);

// operands.c
// A property's name, which is a word, a string or a number.
Node *read_key(Reader *reader);
// With the member accesses and calls that follow it.
Node *read_operand(Reader *reader);

// expressions.c
// Without the comma operator.
Node *read_expression(Reader *reader);
