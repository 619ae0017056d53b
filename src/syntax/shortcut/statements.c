#include "syntax/shortcut/reader.h"
#include "syntax/shortcut/shortcut.h"

// NULL for a statement that leaves no node.
static Node *read_statement(Reader *reader);

// A line break ends a statement only before a word that cannot continue it.
static void end_statement(Reader *reader) {
    if (take(reader, ';') || reader->token.kind == TOKEN_END) return;
    Token next = reader->token;
    if (!next.starts_line || next.kind != TOKEN_WORD || next.precedence ||
        next.keyword == KEYWORD_AS || next.keyword == KEYWORD_SATISFIES)
        give_up(reader);
}

static Node *finish(Reader *reader, NodeKind kind, uint32_t start, Node *first, uint16_t flags) {
    end_statement(reader);
    Node *statement = node_since(reader, kind, start, first);
    statement->flags = flags;
    return statement;
}

// 0 if the token starts no declaration.
static uint16_t flag_of_declaration(Token token) {
    if (token.keyword == KEYWORD_CONST) return FLAG_CONST;
    if (token.keyword == KEYWORD_LET) return FLAG_LET;
    return token.keyword == KEYWORD_VAR ? FLAG_VAR : 0;
}

static Node *read_declarator(Reader *reader) {
    Node *name = as_field(FIELD_NAME, read_pattern(reader));
    skip_annotation(reader);
    if (take(reader, '=')) name->next = as_field(FIELD_VALUE, read_expression(reader));
    return node_since(reader, NODE_DECLARATOR, name->start, name);
}

static Node *read_declaration(Reader *reader) {
    Token keyword = reader->token;
    reader_advance(reader);
    Node *first = read_declarator(reader);
    for (Node *last = first; take(reader, ','); last = last->next)
        last->next = read_declarator(reader);
    return finish(reader, NODE_DECLARATION, keyword.start, first, flag_of_declaration(keyword));
}

static Node *read_body(Reader *reader, Field field) {
    if (reader->token.kind == TOKEN_BLOCK) return as_field(field, read_block(reader));
    descend(reader);
    Node *body = reader->has_given_up ? NULL : read_statement(reader);
    reader->depth--;
    if (!body) give_up(reader);
    return as_field(field, body ? body : read_block(reader));
}

static Node *read_if(Reader *reader, uint32_t start) {
    expect(reader, '(');
    Node *condition = as_field(FIELD_CONDITION, read_expression(reader));
    expect(reader, ')');
    condition->next = read_body(reader, FIELD_CONSEQUENCE);
    if (take_keyword(reader, KEYWORD_ELSE))
        condition->next->next = read_body(reader, FIELD_ALTERNATIVE);
    return node_since(reader, NODE_IF, start, condition);
}

// Only `for (const … of …)` and its like.
static Node *read_for_each(Reader *reader, uint32_t start) {
    expect(reader, '(');
    uint16_t flags = flag_of_declaration(reader->token);
    if (flags == 0) give_up(reader);
    reader_advance(reader);
    Node *left = as_field(FIELD_LEFT, read_pattern(reader));
    Str sign = token_text(reader);
    if (!take_keyword(reader, KEYWORD_OF) && !take_keyword(reader, KEYWORD_IN)) give_up(reader);
    left->next = as_field(FIELD_RIGHT, read_expression(reader));
    expect(reader, ')');
    left->next->next = read_body(reader, FIELD_BODY);
    Node *loop = node_since(reader, NODE_FOR_EACH, start, left);
    loop->flags = flags;
    loop->text = sign;
    return loop;
}

static Node *read_catch(Reader *reader) {
    uint32_t start = reader->token.start;
    reader_advance(reader);
    Node *first = NULL;
    Node **tail = &first;
    if (take(reader, '(')) {
        first = as_field(FIELD_PARAMETER, read_pattern(reader));
        tail = &first->next;
        skip_annotation(reader);
        expect(reader, ')');
    }
    *tail = as_field(FIELD_BODY, read_block(reader));
    return as_field(FIELD_HANDLER, node_since(reader, NODE_CATCH, start, first));
}

static Node *read_try(Reader *reader, uint32_t start) {
    Node *body = as_field(FIELD_BODY, read_block(reader));
    Node *last = body;
    if (reader->token.keyword == KEYWORD_CATCH) last = last->next = read_catch(reader);
    if (take_keyword(reader, KEYWORD_FINALLY))
        last->next = as_field(FIELD_FINALIZER, read_block(reader));
    return node_since(reader, NODE_TRY, start, body);
}

static Node *read_exit(Reader *reader, NodeKind kind, uint32_t start) {
    Token next = reader->token;
    bool is_bare = next.kind == ';' || next.kind == TOKEN_END || next.starts_line;
    if (is_bare && kind == NODE_THROW) give_up(reader);
    return finish(reader, kind, start, is_bare ? NULL : read_expression(reader), 0);
}

// Whether TypeScript's `word` comes next, with a name after it.
static bool is_at_word(const Reader *reader, const char *word) {
    if (!reader->has_types || !str_is(token_text(reader), word)) return false;
    Token next = reader_peek(reader);
    return is_name(next) && !next.starts_line && next.keyword != KEYWORD_AS;
}

static Node *read_specifier(Reader *reader) {
    uint32_t start = reader->token.start;
    bool is_type = is_at_word(reader, "type") && take(reader, TOKEN_WORD);
    Node *name = as_field(FIELD_NAME, read_name(reader));
    if (take_keyword(reader, KEYWORD_AS)) name->next = as_field(FIELD_ALIAS, read_name(reader));
    Node *specifier = node_since(reader, NODE_SPECIFIER, start, name);
    specifier->flags = is_type ? FLAG_TYPE : 0;
    return specifier;
}

// `{ a, b as c }` or `* as name`.
static Node *read_specifiers(Reader *reader) {
    uint32_t start = reader->token.start;
    if (take(reader, '{'))
        return node_since(reader, NODE_GROUP, start, read_list(reader, '}', read_specifier));
    expect(reader, '*');
    if (!take_keyword(reader, KEYWORD_AS)) give_up(reader);
    return node_since(reader, NODE_STAR_AS, start, read_name(reader));
}

static Node *read_source(Reader *reader) {
    if (!take_keyword(reader, KEYWORD_FROM)) give_up(reader);
    return as_field(FIELD_SOURCE, read_string(reader));
}

// The `type` of `import type …` or `export type { … }`, as a flag.
static uint16_t take_type_modifier(Reader *reader) {
    if (!reader->has_types || !str_is(token_text(reader), "type")) return 0;
    Token next = reader_peek(reader);
    if (next.kind == ',' || next.keyword == KEYWORD_FROM) return 0;
    reader_advance(reader);
    return FLAG_TYPE;
}

static Node *read_import(Reader *reader, uint32_t start) {
    if (reader->token.kind == TOKEN_STRING)
        return finish(reader, NODE_IMPORT, start, as_field(FIELD_SOURCE, read_string(reader)), 0);
    uint16_t flags = take_type_modifier(reader);
    bool has_default = reader->token.kind == TOKEN_WORD;
    Node *first = has_default ? read_name(reader) : read_specifiers(reader);
    if (has_default && take(reader, ',')) first->next = read_specifiers(reader);
    Node *clause = node_since(reader, NODE_GROUP, first->start, first);
    clause->next = read_source(reader);
    return finish(reader, NODE_IMPORT, start, clause, flags);
}

// False, without moving, unless an alias or an interface starts here.
static bool skip_type_declaration(Reader *reader) {
    bool is_alias = is_at_word(reader, "type");
    if (!is_alias && !is_at_word(reader, "interface")) return false;
    reader_advance(reader);
    reader_advance(reader);
    skip_type_parameters(reader);
    if (is_alias) {
        expect(reader, '=');
        skip_type(reader);
        end_statement(reader);
        return true;
    }
    if (take_keyword(reader, KEYWORD_EXTENDS)) {
        do skip_type(reader);
        while (take(reader, ','));
    }
    if (reader->token.kind != '{') give_up(reader);
    skip_brackets(reader);
    return true;
}

// `export default function …`, which declares the function only if it has a name.
static Node *read_default_function(Reader *reader, uint32_t start) {
    Node *function = read_function(reader, NODE_FUNCTION);
    bool is_named = function->first->field == FIELD_NAME;
    if (is_named) function->kind = NODE_FUNCTION_DECLARATION;
    as_field(is_named ? FIELD_DECLARATION : FIELD_VALUE, function);
    return finish(reader, NODE_EXPORT, start, function, FLAG_DEFAULT);
}

static Node *read_export(Reader *reader, uint32_t start) {
    if (skip_type_declaration(reader)) return NULL;
    if (flag_of_declaration(reader->token) || is_at_function(reader)) {
        Node *declaration = read_statement(reader);
        if (!declaration) return NULL;
        return node_since(reader, NODE_EXPORT, start, as_field(FIELD_DECLARATION, declaration));
    }
    if (take_keyword(reader, KEYWORD_DEFAULT)) {
        if (is_at_function(reader)) return read_default_function(reader, start);
        Node *value = as_field(FIELD_VALUE, read_expression(reader));
        return finish(reader, NODE_EXPORT, start, value, FLAG_DEFAULT);
    }
    if (reader->token.kind == '*' && reader_peek(reader).keyword == KEYWORD_FROM) {
        reader_advance(reader);
        return finish(reader, NODE_EXPORT, start, read_source(reader), 0);
    }
    uint16_t flags = take_type_modifier(reader);
    Node *clause = read_specifiers(reader);
    if (clause->kind == NODE_STAR_AS || reader->token.keyword == KEYWORD_FROM)
        clause->next = read_source(reader);
    return finish(reader, NODE_EXPORT, start, clause, flags);
}

static bool is_at_import(const Reader *reader) {
    if (reader->token.keyword != KEYWORD_IMPORT) return false;
    Token next = reader_peek(reader);
    return next.kind != '(' && next.kind != '.';
}

static Node *read_statement(Reader *reader) {
    uint32_t start = reader->token.start;
    if (take(reader, ';')) return NULL;
    if (flag_of_declaration(reader->token)) return read_declaration(reader);
    if (is_at_function(reader)) return read_function(reader, NODE_FUNCTION_DECLARATION);
    if (is_at_import(reader) && take(reader, TOKEN_WORD)) return read_import(reader, start);
    if (take_keyword(reader, KEYWORD_EXPORT)) return read_export(reader, start);
    if (take_keyword(reader, KEYWORD_IF)) return read_if(reader, start);
    if (take_keyword(reader, KEYWORD_FOR)) return read_for_each(reader, start);
    if (take_keyword(reader, KEYWORD_TRY)) return read_try(reader, start);
    if (take_keyword(reader, KEYWORD_RETURN)) return read_exit(reader, NODE_RETURN, start);
    if (take_keyword(reader, KEYWORD_THROW)) return read_exit(reader, NODE_THROW, start);
    if (skip_type_declaration(reader)) return NULL;
    if (reader->token.kind == '{') give_up(reader);
    return finish(reader, NODE_EXPRESSION_STATEMENT, start, read_expression(reader), 0);
}

Shortcut shortcut_parse(Arena *out, Str text, uint32_t start, Dialect dialect, const Edit *edits,
                        size_t edit_count) {
    Reader reader = {out,
                     text,
                     edits,
                     edit_count,
                     .token.end = start,
                     .has_types = dialect != DIALECT_JAVASCRIPT};
    Node *first = NULL;
    Node **tail = &first;
    for (reader_advance(&reader); reader.token.kind != TOKEN_END;) {
        *tail = read_statement(&reader);
        if (*tail) tail = &(*tail)->next;
    }
    return reader.has_given_up ? (Shortcut){0} : (Shortcut){first, true};
}
