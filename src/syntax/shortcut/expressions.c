// Operators.
#include "syntax/shortcut/reader.h"

static Node *operation(Reader *reader, NodeKind kind, uint32_t start, Str sign, Node *first) {
    Node *node = node_since(reader, kind, start, first);
    node->text = sign;
    return node;
}

static Node *left_and_right(Node *left, Node *right) {
    as_field(FIELD_LEFT, left)->next = as_field(FIELD_RIGHT, right);
    return left;
}

// NODE_OPAQUE if the token is no prefix.
static NodeKind kind_of_prefix(Token token) {
    if (token.kind == '!' || token.kind == '-' || token.kind == '+' || token.kind == '~')
        return NODE_UNARY;
    if (token.kind == TOKEN_UPDATE) return NODE_UPDATE;
    if (token.keyword == KEYWORD_AWAIT) return NODE_AWAIT;
    bool is_unary = token.keyword == KEYWORD_TYPEOF || token.keyword == KEYWORD_VOID ||
                    token.keyword == KEYWORD_DELETE;
    return is_unary ? NODE_UNARY : NODE_OPAQUE;
}

static Node *read_unary(Reader *reader) {
    uint32_t start = reader->token.start;
    NodeKind kind = kind_of_prefix(reader->token);
    if (kind == NODE_OPAQUE) {
        Node *operand = read_operand(reader);
        Str sign = token_text(reader);
        if (reader->token.starts_line || !take(reader, TOKEN_UPDATE)) return operand;
        return operation(reader, NODE_UPDATE, start, sign, operand);
    }
    Str sign = kind == NODE_AWAIT ? (Str){0} : token_text(reader);
    descend(reader);
    reader_advance(reader);
    Node *operand = read_unary(reader);
    reader->depth--;
    return operation(reader, kind, start, sign, operand);
}

static Node *read_binary(Reader *reader, uint8_t loosest) {
    uint32_t start = reader->token.start;
    Node *left = read_unary(reader);
    for (int links = 0; reader->token.precedence >= loosest; links++) {
        Token token = reader->token;
        Str sign = token_text(reader);
        reader->has_less_than |= token.kind == '<';
        if (links == LONGEST_CHAIN || (reader->has_less_than && sign.ptr[0] == '>'))
            give_up(reader);
        descend(reader);
        reader_advance(reader);
        Node *right = read_binary(reader, token.precedence + 1);
        reader->depth--;
        left = operation(reader, NODE_BINARY, start, sign, left_and_right(left, right));
    }
    return left;
}

static void skip_casts(Reader *reader, const Node *value) {
    while (!reader->token.starts_line &&
           (take_keyword(reader, KEYWORD_AS) || take_keyword(reader, KEYWORD_SATISFIES))) {
        if (value->kind == NODE_BINARY || !reader->has_types) give_up(reader);
        if (!take_keyword(reader, KEYWORD_CONST)) skip_type(reader);
    }
}

static Node *read_ternary(Reader *reader, uint32_t start, Node *condition) {
    bool in_consequence = reader->in_consequence;
    reader->in_consequence = true;
    Node *consequence = as_field(FIELD_CONSEQUENCE, read_expression(reader));
    reader->in_consequence = in_consequence;
    expect(reader, ':');
    consequence->next = as_field(FIELD_ALTERNATIVE, read_expression(reader));
    as_field(FIELD_CONDITION, condition)->next = consequence;
    return node_since(reader, NODE_TERNARY, start, condition);
}

static Node *read_assignment(Reader *reader, uint32_t start, Node *target) {
    if (target->kind != NODE_IDENTIFIER && target->kind != NODE_MEMBER &&
        target->kind != NODE_SUBSCRIPT)
        give_up(reader);
    Str sign = reader->token.kind == '=' ? (Str){0} : token_text(reader);
    reader_advance(reader);
    Node *value = read_expression(reader);
    return operation(reader, NODE_ASSIGN, start, sign, left_and_right(target, value));
}

static Node *read_operations(Reader *reader) {
    uint32_t start = reader->token.start;
    Node *value = read_binary(reader, 1);
    if (reader->token.kind == '=' || reader->token.kind == TOKEN_COMPOUND)
        return read_assignment(reader, start, value);
    skip_casts(reader, value);
    return take(reader, '?') ? read_ternary(reader, start, value) : value;
}

Node *read_expression(Reader *reader) {
    reader->expressions++;
    descend(reader);
    Node *arrow = read_arrow(reader);
    Node *expression = arrow ? arrow : read_operations(reader);
    reader->depth--;
    return expression;
}
