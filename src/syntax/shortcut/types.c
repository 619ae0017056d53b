// Types leave no nodes, so only their ends are looked for.
#include "syntax/shortcut/reader.h"

void skip_brackets(Reader *reader) {
    size_t open = 0;
    do {
        switch (reader->token.kind) {
        case '(':
        case '[':
        case '{':
        case '<': open++; break;
        case ')':
        case ']':
        case '}':
        case '>': open--; break;
        case '`':
        case '/':
        case TOKEN_JSX:
        case TOKEN_COMPOUND:
        case TOKEN_OPERATOR:
        case TOKEN_END: give_up(reader); return;
        default: break;
        }
        reader_advance(reader);
    } while (open > 0);
}

static bool continues_line_with(const Reader *reader, int kind) {
    return reader->token.kind == kind && !reader->token.starts_line;
}

static void skip_type_name(Reader *reader) {
    if (str_is(token_text(reader), "keyof") || str_is(token_text(reader), "readonly")) {
        reader_advance(reader);
        skip_type(reader);
        return;
    }
    take_keyword(reader, KEYWORD_TYPEOF);
    switch (reader->token.keyword) {
    case KEYWORD_FALSE:
    case KEYWORD_NULL:
    case KEYWORD_THIS:
    case KEYWORD_TRUE:
    case KEYWORD_UNDEFINED:
    case KEYWORD_VOID: break;
    default:
        if (!is_name(reader->token)) give_up(reader);
    }
    do expect(reader, TOKEN_WORD);
    while (take(reader, '.'));
    if (continues_line_with(reader, '<')) skip_brackets(reader);
}

static void skip_simple_type(Reader *reader) {
    switch (reader->token.kind) {
    case TOKEN_STRING:
    case TOKEN_NUMBER:
    case TOKEN_BLOCK: reader_advance(reader); break;
    case '[':
    case '{': skip_brackets(reader); break;
    case '(':
        skip_brackets(reader);
        if (take(reader, TOKEN_ARROW)) skip_type(reader);
        break;
    default: skip_type_name(reader);
    }
    while (continues_line_with(reader, '[')) skip_brackets(reader);
}

void skip_type(Reader *reader) {
    if (!reader->has_types) give_up(reader);
    if (reader->has_given_up) return;
    descend(reader);
    take(reader, '|');
    do skip_simple_type(reader);
    while (take(reader, '|') || take(reader, '&'));
    if (!reader->token.starts_line && take_keyword(reader, KEYWORD_EXTENDS)) {
        skip_type(reader);
        expect(reader, '?');
        skip_type(reader);
        expect(reader, ':');
        skip_type(reader);
    }
    reader->depth--;
}

void skip_annotation(Reader *reader) {
    if (take(reader, ':')) skip_type(reader);
}

void skip_return_type(Reader *reader) {
    if (!take(reader, ':')) return;
    skip_type(reader);
    if (reader->token.starts_line || !str_is(token_text(reader), "is")) return;
    reader_advance(reader);
    skip_type(reader);
}

void skip_type_parameters(Reader *reader) {
    if (reader->has_types && reader->token.kind == '<') skip_brackets(reader);
}
