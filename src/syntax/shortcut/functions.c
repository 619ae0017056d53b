// Functions, and the patterns of their parameters and of declarations.
#include "syntax/shortcut/reader.h"

static Node *with_default(Reader *reader, Node *pattern) {
    if (!take(reader, '=')) return pattern;
    as_field(FIELD_LEFT, pattern)->next = as_field(FIELD_RIGHT, read_expression(reader));
    return node_since(reader, NODE_DEFAULT, pattern->start, pattern);
}

static Node *read_rest(Reader *reader) {
    uint32_t start = reader->token.start;
    expect(reader, TOKEN_SPREAD);
    return node_since(reader, NODE_SPREAD, start, read_name(reader));
}

static Node *read_element(Reader *reader) {
    if (reader->token.kind == TOKEN_SPREAD) return read_rest(reader);
    return with_default(reader, read_pattern(reader));
}

static Node *read_property_pattern(Reader *reader) {
    if (reader->token.kind == TOKEN_SPREAD) return read_rest(reader);
    bool may_stand_alone = is_name(reader->token);
    Node *key = read_key(reader);
    if (may_stand_alone && reader->token.kind != ':') return with_default(reader, key);
    expect(reader, ':');
    as_field(FIELD_KEY, key)->next =
        as_field(FIELD_VALUE, with_default(reader, read_pattern(reader)));
    return node_since(reader, NODE_PAIR, key->start, key);
}

Node *read_pattern(Reader *reader) {
    uint32_t start = reader->token.start;
    bool is_object = take(reader, '{');
    if (!is_object && !take(reader, '[')) return read_name(reader);
    descend(reader);
    Node *first = is_object ? read_list(reader, '}', read_property_pattern)
                            : read_list(reader, ']', read_element);
    reader->depth--;
    return node_since(reader, is_object ? NODE_OBJECT_PATTERN : NODE_ARRAY_PATTERN, start, first);
}

static Node *read_parameter_pattern(Reader *reader) {
    if (reader->token.keyword == KEYWORD_THIS) return read_leaf(reader, NODE_THIS);
    return reader->token.kind == TOKEN_SPREAD ? read_rest(reader) : read_pattern(reader);
}

static Node *read_typed_parameter(Reader *reader) {
    Node *pattern = read_parameter_pattern(reader);
    take(reader, '?');
    skip_annotation(reader);
    if (take(reader, '=')) pattern->next = as_field(FIELD_VALUE, read_expression(reader));
    return node_since(reader, NODE_PARAMETER, pattern->start, as_field(FIELD_PATTERN, pattern));
}

static Node *read_parameters(Reader *reader) {
    uint32_t start = reader->token.start;
    expect(reader, '(');
    Node *first = read_list(reader, ')', reader->has_types ? read_typed_parameter : read_element);
    return as_field(FIELD_PARAMETERS, node_since(reader, NODE_GROUP, start, first));
}

Node *read_block(Reader *reader) {
    uint32_t start = reader->token.start;
    Block *block = reader->block;
    expect(reader, TOKEN_BLOCK);
    Node *node = node_since(reader, NODE_BLOCK, start, NULL);
    node->block = block;
    return node;
}

Node *read_signature(Reader *reader) {
    skip_type_parameters(reader);
    Node *parameters = read_parameters(reader);
    skip_return_type(reader);
    return parameters;
}

bool is_at_function(const Reader *reader) {
    if (reader->token.keyword != KEYWORD_ASYNC) return reader->token.keyword == KEYWORD_FUNCTION;
    Token next = reader_peek(reader);
    return next.keyword == KEYWORD_FUNCTION && !next.starts_line;
}

Node *read_function(Reader *reader, NodeKind kind) {
    uint32_t start = reader->token.start;
    uint16_t flags = take_keyword(reader, KEYWORD_ASYNC) ? FLAG_ASYNC : 0;
    reader_advance(reader);
    if (take(reader, '*')) flags |= FLAG_STAR;
    Node *first = NULL;
    Node **tail = &first;
    if (kind == NODE_FUNCTION_DECLARATION || reader->token.kind == TOKEN_WORD) {
        first = as_field(FIELD_NAME, read_name(reader));
        tail = &first->next;
    }
    *tail = read_signature(reader);
    if (kind == NODE_FUNCTION_DECLARATION && reader->has_types && take(reader, ';')) return NULL;
    (*tail)->next = as_field(FIELD_BODY, read_block(reader));
    Node *function = node_since(reader, kind, start, first);
    function->flags = flags;
    return function;
}

static Node *read_arrow_head(Reader *reader) {
    if (reader->token.kind != '(') return as_field(FIELD_PARAMETER, read_name(reader));
    Node *parameters = read_parameters(reader);
    if (!reader->in_consequence) skip_return_type(reader);
    return parameters;
}

// This quick test saves trying to read most names as an arrow's parameter.
static bool is_followed_by_arrow(const Reader *reader) {
    Str after = str_skip(reader->text, reader->token.end);
    return str_starts_with(after, S(" =>")) || str_starts_with(after, S("=>"));
}

Node *read_arrow(Reader *reader) {
    bool may_start = reader->token.kind == '(' || reader->token.keyword == KEYWORD_ASYNC ||
                     (is_name(reader->token) && is_followed_by_arrow(reader));
    if (!may_start) return NULL;
    Reader before = *reader;
    bool is_async = take_keyword(reader, KEYWORD_ASYNC);
    if (is_async && reader->token.starts_line) give_up(reader);
    Node *head = read_arrow_head(reader);
    if (reader->token.starts_line || !take(reader, TOKEN_ARROW)) {
        // To read default values a second time could take exponential time.
        if (reader->expressions == before.expressions)
            *reader = before;
        else
            give_up(reader);
        return NULL;
    }
    if (reader->token.kind == '{') give_up(reader);
    head->next = as_field(FIELD_BODY, reader->token.kind == TOKEN_BLOCK ? read_block(reader)
                                                                        : read_expression(reader));
    Node *arrow = node_since(reader, NODE_ARROW, before.token.start, head);
    arrow->flags = is_async ? FLAG_ASYNC : 0;
    return arrow;
}
