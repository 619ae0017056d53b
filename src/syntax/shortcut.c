#include "syntax/shortcut.h"

#include "syntax/literal.h"
#include "syntax/scanner.h"

typedef struct {
    Arena *out;
    Str text; // ends with the statement
    size_t at;
} Reader;

static char peek(Reader *reader) {
    while (reader->at < reader->text.len && (unsigned char)reader->text.ptr[reader->at] <= ' ')
        reader->at++;
    return text_at(reader->text, reader->at);
}

static bool take(Reader *reader, Str token) {
    peek(reader);
    if (!str_starts_with(str_skip(reader->text, reader->at), token)) return false;
    reader->at += token.len;
    return true;
}

// A node that ends where the reader is.
static Node *node_new(Reader *reader, NodeKind kind, Field field, size_t start, Node *first) {
    Node *node = arena_new(reader->out, Node);
    *node = (Node){(uint8_t)kind, (uint8_t)field, .start = (uint32_t)start,
                   .end = (uint32_t)reader->at, .first = first};
    return node;
}

static Node *read_name(Reader *reader, Field field) {
    char first = peek(reader);
    size_t start = reader->at;
    reader->at = skip_word(reader->text, start);
    if (reader->at == start || (first >= '0' && first <= '9')) return NULL;
    Node *name = node_new(reader, NODE_IDENTIFIER, field, start, NULL);
    name->text = str_slice(reader->text, start, reader->at);
    return name;
}

static Node *read_callee(Reader *reader) {
    static const char *const keywords[] = {"this",   "super", "import", "return", "throw",
                                           "void",   "await", "yield",  "new",    "typeof",
                                           "delete", "async", NULL};
    enum { LONGEST_CHAIN = 4 };
    Node *callee = read_name(reader, FIELD_CALLEE);
    if (!callee || str_is_any(callee->text, keywords)) return NULL;
    for (int links = 0; links < LONGEST_CHAIN && take(reader, S(".")); links++) {
        callee->field = FIELD_OBJECT;
        callee->next = read_name(reader, FIELD_KEY);
        if (!callee->next) return NULL;
        callee = node_new(reader, NODE_MEMBER, FIELD_CALLEE, callee->start, callee);
    }
    return callee;
}

static Node *read_title(Reader *reader) {
    char quote = peek(reader);
    size_t start = reader->at;
    size_t end = quote == '"' || quote == '\'' ? skip_string(reader->text, start) : 0;
    if (end == 0) return NULL;
    reader->at = end;
    Node *title = node_new(reader, NODE_STRING, FIELD_NONE, start, NULL);
    title->text = literal_unescape(reader->out, str_slice(reader->text, start + 1, end - 1));
    return title;
}

static Node *read_parameters(Reader *reader) {
    if (!take(reader, S("("))) return read_name(reader, FIELD_PARAMETER);
    size_t start = reader->at - 1;
    Node *first = NULL;
    for (Node **tail = &first; !take(reader, S(")")); tail = &(*tail)->next) {
        if (first && !take(reader, S(","))) return NULL;
        *tail = read_name(reader, FIELD_NONE);
        if (!*tail) return NULL;
    }
    return node_new(reader, NODE_GROUP, FIELD_PARAMETERS, start, first);
}

static bool take_word(Reader *reader, Str word) {
    peek(reader);
    return skip_word(reader->text, reader->at) == reader->at + word.len && take(reader, word);
}

static Node *read_function(Reader *reader, const Edit *body) {
    peek(reader);
    size_t start = reader->at;
    bool is_async = take_word(reader, S("async"));
    bool is_arrow = !take_word(reader, S("function"));
    Node *parameters = read_parameters(reader);
    if (!parameters || (is_arrow && !take(reader, S("=>")))) return NULL;
    if (peek(reader) != '{' || reader->at != body->start ||
        (!is_arrow && parameters->kind != NODE_GROUP))
        return NULL;
    reader->at = body->end;
    parameters->next = node_new(reader, NODE_BLOCK, FIELD_BODY, body->start, NULL);
    parameters->next->block = body->block;
    Node *function =
        node_new(reader, is_arrow ? NODE_ARROW : NODE_FUNCTION, FIELD_NONE, start, parameters);
    function->flags = is_async ? FLAG_ASYNC : 0;
    return function;
}

// Only comments may follow.
static bool is_at_end(Reader *reader, const Edit *edits, size_t edit_count) {
    take(reader, S(";"));
    for (size_t i = 0; i < edit_count; i++) {
        if (peek(reader) != '/' || reader->at != edits[i].start) return false;
        reader->at = edits[i].end;
    }
    peek(reader);
    return reader->at == reader->text.len;
}

Node *shortcut_parse(Arena *out, Str text, uint32_t start, uint32_t end, const Edit *edits,
                     size_t edit_count) {
    if (!edits[0].block || edits[0].block->is_inline) return NULL;
    Reader reader = {out, str_slice(text, 0, end), start};
    take_word(&reader, S("await"));
    Node *callee = read_callee(&reader);
    if (!callee || !take(&reader, S("("))) return NULL;
    size_t arguments_start = reader.at - 1;
    Node *title = read_title(&reader);
    if (!title || !take(&reader, S(","))) return NULL;
    title->next = read_function(&reader, &edits[0]);
    if (!title->next || !take(&reader, S(")"))) return NULL;
    callee->next = node_new(&reader, NODE_GROUP, FIELD_ARGUMENTS, arguments_start, title);
    Node *call = node_new(&reader, NODE_CALL, FIELD_NONE, callee->start, callee);
    return is_at_end(&reader, edits + 1, edit_count - 1) ? call : NULL;
}
