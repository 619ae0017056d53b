// Literals and names, and the member accesses and calls that follow them.
#include "syntax/scanner.h"
#include "syntax/shortcut/reader.h"
#include "syntax/tokens.h"

// The text from the current token up to the next substitution or the template's end.
static Node *read_template_text(Reader *reader, bool *is_last) {
    uint32_t start = reader->token.end;
    size_t end = reader->has_given_up ? 0 : skip_template_text(reader->text, start);
    *is_last = end == 0 || reader->text.ptr[end - 1] == '`';
    Node *text = node_since(reader, NODE_STRING, start, NULL);
    if (end == 0) {
        give_up(reader);
        return text;
    }
    text->end = (uint32_t)end - (*is_last ? 1 : 2);
    text->text = literal_unescape(reader->out, str_slice(reader->text, start, text->end));
    reader->token.end = (uint32_t)end;
    reader_advance(reader);
    return text;
}

static Node *read_template(Reader *reader) {
    uint32_t start = reader->token.start;
    bool is_last;
    Node *first = read_template_text(reader, &is_last);
    for (Node *text = first; !is_last; text = text->next->next) {
        text->next = node_since(reader, NODE_SEQUENCE, text->end, read_expression(reader));
        text->next->end = reader->token.end;
        if (reader->token.kind != '}') give_up(reader);
        text->next->next = read_template_text(reader, &is_last);
    }
    return node_since(reader, NODE_TEMPLATE, start, first);
}

static Node *regex_part(Reader *reader, Field field, size_t start, size_t end) {
    Node *part = node_since(reader, NODE_IDENTIFIER, (uint32_t)start, NULL);
    part->end = (uint32_t)end;
    part->text = str_slice(reader->text, start, end);
    return as_field(field, part);
}

static Node *read_regex(Reader *reader) {
    uint32_t start = reader->token.start;
    size_t end = skip_regex(reader->text, start);
    if (end == 0) {
        give_up(reader);
        return node_since(reader, NODE_REGEX, start, NULL);
    }
    size_t slash = str_find_last(str_slice(reader->text, 0, end), '/');
    Node *pattern = regex_part(reader, FIELD_PATTERN, start + 1, slash);
    if (slash + 1 < end) pattern->next = regex_part(reader, FIELD_FLAGS, slash + 1, end);
    reader->token.end = (uint32_t)end;
    reader_advance(reader);
    return node_since(reader, NODE_REGEX, start, pattern);
}

static Node *read_item(Reader *reader) {
    uint32_t start = reader->token.start;
    if (!take(reader, TOKEN_SPREAD)) return read_expression(reader);
    return node_since(reader, NODE_SPREAD, start, read_expression(reader));
}

// Inside brackets, a `:` cannot belong to a `?` outside them.
static Node *read_bracketed(Reader *reader, NodeKind kind, char closer, Node *read_one(Reader *)) {
    uint32_t start = reader->token.start;
    bool in_consequence = reader->in_consequence;
    reader->in_consequence = false;
    reader_advance(reader);
    Node *first = read_list(reader, closer, read_one);
    reader->in_consequence = in_consequence;
    return node_since(reader, kind, start, first);
}

static Node *read_arguments(Reader *reader) {
    return as_field(FIELD_ARGUMENTS, read_bracketed(reader, NODE_GROUP, ')', read_item));
}

Node *read_key(Reader *reader) {
    if (reader->token.kind == TOKEN_WORD) return read_leaf(reader, NODE_IDENTIFIER);
    return reader->token.kind == TOKEN_NUMBER ? read_leaf(reader, NODE_NUMBER)
                                              : read_string(reader);
}

static Node *read_any_key(Reader *reader) {
    uint32_t start = reader->token.start;
    if (!take(reader, '[')) return read_key(reader);
    Node *key = read_expression(reader);
    expect(reader, ']');
    return node_since(reader, NODE_COMPUTED, start, key);
}

static uint16_t flag_of_modifier(Str word) {
    if (str_is(word, "async")) return FLAG_ASYNC;
    if (str_is(word, "get")) return FLAG_GET;
    return str_is(word, "set") ? FLAG_SET : 0;
}

static Node *read_method(Reader *reader, Node *key) {
    uint32_t start = key->start;
    uint16_t flags = 0;
    if (reader->token.kind != '(') {
        flags = key->kind == NODE_IDENTIFIER ? flag_of_modifier(key->text) : 0;
        if (flags == 0 || reader->token.starts_line) give_up(reader);
        key = read_any_key(reader);
    }
    as_field(FIELD_NAME, key)->next = read_signature(reader);
    key->next->next = as_field(FIELD_BODY, read_block(reader));
    Node *method = node_since(reader, NODE_METHOD, start, key);
    method->flags = flags;
    return method;
}

static Node *read_property(Reader *reader) {
    if (reader->token.kind == TOKEN_SPREAD) return read_item(reader);
    bool may_stand_alone = is_name(reader->token);
    Node *key = read_any_key(reader);
    if (take(reader, ':')) {
        as_field(FIELD_KEY, key)->next = as_field(FIELD_VALUE, read_expression(reader));
        return node_since(reader, NODE_PAIR, key->start, key);
    }
    bool is_alone = reader->token.kind == ',' || reader->token.kind == '}';
    return is_alone && may_stand_alone ? key : read_method(reader, key);
}

static Node *read_member(Reader *reader, uint32_t start, Node *object) {
    if (reader->token.kind != TOKEN_WORD) give_up(reader);
    as_field(FIELD_OBJECT, object)->next = as_field(FIELD_KEY, read_leaf(reader, NODE_IDENTIFIER));
    return node_since(reader, NODE_MEMBER, start, object);
}

// Only `new name.name(…)`.
static Node *read_new(Reader *reader) {
    uint32_t start = reader->token.start;
    reader_advance(reader);
    Node *callee = read_name(reader);
    for (int links = 0; links < LONGEST_CHAIN && take(reader, '.'); links++)
        callee = read_member(reader, callee->start, callee);
    if (reader->token.kind != '(') give_up(reader);
    as_field(FIELD_CALLEE, callee)->next = read_arguments(reader);
    return node_since(reader, NODE_NEW, start, callee);
}

// `import(…)` or `import.meta`.
static Node *read_import_use(Reader *reader) {
    Node *import = read_leaf(reader, NODE_IMPORT_KEYWORD);
    if (reader->token.kind == '(') return import;
    expect(reader, '.');
    Str whole = str_slice(reader->text, import->start, reader->token.end);
    if (!str_is(whole, "import.meta")) give_up(reader);
    reader_advance(reader);
    Node *meta = node_since(reader, NODE_META, import->start, NULL);
    meta->text = whole;
    return meta;
}

static Node *read_word(Reader *reader) {
    switch (reader->token.keyword) {
    case KEYWORD_THIS: return read_leaf(reader, NODE_THIS);
    case KEYWORD_NULL: return read_leaf(reader, NODE_NULL);
    case KEYWORD_TRUE: return read_leaf(reader, NODE_TRUE);
    case KEYWORD_FALSE: return read_leaf(reader, NODE_FALSE);
    case KEYWORD_UNDEFINED: return read_leaf(reader, NODE_UNDEFINED);
    case KEYWORD_NEW: return read_new(reader);
    case KEYWORD_IMPORT: return read_import_use(reader);
    default: break;
    }
    return is_at_function(reader) ? read_function(reader, NODE_FUNCTION) : read_name(reader);
}

static Node *read_jsx(Reader *reader) {
    Node *name = read_leaf(reader, NODE_IDENTIFIER);
    name->text = str_trim(S(JSX_STAND_IN));
    return name;
}

static Node *read_enclosed(Reader *reader, char closer) {
    reader_advance(reader);
    Node *inner = read_expression(reader);
    expect(reader, closer);
    return inner;
}

static Node *read_primary(Reader *reader) {
    switch (reader->token.kind) {
    case TOKEN_NUMBER: return read_leaf(reader, NODE_NUMBER);
    case TOKEN_STRING: return read_string(reader);
    case TOKEN_JSX: return read_jsx(reader);
    case '`': return read_template(reader);
    case '/': return read_regex(reader);
    case '[': return read_bracketed(reader, NODE_ARRAY, ']', read_item);
    case '{': return read_bracketed(reader, NODE_OBJECT, '}', read_property);
    case '(': return read_enclosed(reader, ')');
    default: return read_word(reader);
    }
}

// One member access or call; NULL if none follows.
static Node *read_link(Reader *reader, uint32_t start, Node *base) {
    switch (reader->token.kind) {
    case '.': reader_advance(reader); return read_member(reader, start, base);
    case '[':
        as_field(FIELD_OBJECT, base)->next = as_field(FIELD_KEY, read_enclosed(reader, ']'));
        return node_since(reader, NODE_SUBSCRIPT, start, base);
    case '(': base->next = read_arguments(reader); break;
    case '`': base->next = as_field(FIELD_ARGUMENTS, read_template(reader)); break;
    default: return NULL;
    }
    return node_since(reader, NODE_CALL, start, as_field(FIELD_CALLEE, base));
}

static Node *read_optional_link(Reader *reader, uint32_t start, Node *base) {
    bool is_bracket = reader->token.kind == '(' || reader->token.kind == '[';
    Node *link = is_bracket ? read_link(reader, start, base) : read_member(reader, start, base);
    link->flags = FLAG_OPTIONAL;
    return link;
}

Node *read_operand(Reader *reader) {
    uint32_t start = reader->token.start;
    Node *operand = read_primary(reader);
    for (int links = 0; links < LONGEST_CHAIN; links++) {
        if (reader->has_types && !reader->token.starts_line) take(reader, '!');
        Node *link = take(reader, TOKEN_OPTIONAL) ? read_optional_link(reader, start, operand)
                                                  : read_link(reader, start, operand);
        if (!link) return operand;
        operand = link;
    }
    give_up(reader);
    return operand;
}
