#include "syntax/comparison_testing.h"

#include "syntax/document.h"

// One way to parse the text.
typedef struct {
    Document *document;
    const Node *node;
} Side;

// The grammar takes a namespace for an expression or for a statement, by what follows it.
static const Node *unwrapped(const Node *node) {
    bool is_namespace = node->kind == NODE_EXPRESSION_STATEMENT && node->first &&
                        node->first->kind == NODE_NAMESPACE;
    return is_namespace ? node->first : node;
}

static const Node *skip_types(const Node *node) {
    while (node && (node->kind == NODE_IMPORT || node->kind == NODE_EXPORT) &&
           (!node->first || (node->flags & FLAG_TYPE)))
        node = node->next;
    return node;
}

// The grammar's nodes get a flag for each `*`, `=` and `typeof`, also where it means nothing.
static uint16_t meaningful_flags(const Node *node) {
    bool is_of_modules = node->kind >= NODE_IMPORT;
    bool has_operator = node->kind >= NODE_UNARY && node->kind <= NODE_ASSIGN;
    unsigned noise = (node->kind == NODE_EXPORT ? 0 : FLAG_EQUALS) |
                     (is_of_modules ? FLAG_STAR : FLAG_TYPE) | (has_operator ? FLAG_STAR : 0);
    return (uint16_t)(node->flags & ~noise);
}

// What must be the same both ways.
static Node essence_of(const Node *node) {
    node = unwrapped(node);
    if (node->kind == NODE_OPAQUE || str_eq(node->text, str_trim(S(JSX_STAND_IN))))
        return (Node){NODE_OPAQUE, node->field, .start = node->start, .end = node->end};
    // Where anything else ends depends on the comments, types and semicolons after it.
    bool places_tests = node->kind == NODE_CALL || node->kind == NODE_ARRAY ||
                        node->kind == NODE_OBJECT || node->kind == NODE_STRING;
    return (Node){node->kind,
                  node->field,
                  meaningful_flags(node),
                  node->start,
                  places_tests ? node->end : 0,
                  .text = node->text};
}

static bool are_alike(const Node *a, const Node *b) {
    if (!a || !b) return a == b;
    Node left = essence_of(a);
    Node right = essence_of(b);
    return left.kind == right.kind && left.field == right.field && left.flags == right.flags &&
           left.start == right.start && left.end == right.end && str_eq(left.text, right.text);
}

static Side children_of(Side side) {
    return (Side){side.document, document_statements(side.document, unwrapped(side.node))};
}

// Leaves both sides at the first difference.
static bool find_difference(Side *quick, Side *full) {
    for (;; quick->node = quick->node->next, full->node = full->node->next) {
        quick->node = skip_types(quick->node);
        full->node = skip_types(full->node);
        if (!are_alike(quick->node, full->node)) return true;
        if (!quick->node) return false;
        Side inner[] = {children_of(*quick), children_of(*full)};
        if (!find_difference(&inner[0], &inner[1])) continue;
        *quick = inner[0];
        *full = inner[1];
        return true;
    }
}

static Str describe(Side side) {
    if (!side.node) return S("nothing");
    Node node = essence_of(side.node);
    return str_format(side.document->arena,
                      "line %u, bytes %u-%u: kind %d, field %d, flags %u, text %.*s",
                      lines_position(document_lines(side.document), node.start).line, node.start,
                      node.end, node.kind, node.field, node.flags, STR_ARG(node.text));
}

const Node *tree_of_whole(Arena *arena, Parser *parser, Str path, Str text) {
    Excerpt excerpt = {.file = text, .text.arena = arena, .scratch = arena};
    excerpt_copy(&excerpt, 0, (uint32_t)text.len);
    Parsed whole = parser_parse(parser, arena, &excerpt, dialect_of(path), &(size_t){PARSE_BUDGET});
    return whole.has_error || whole.flaw.message || whole.is_misread ? NULL : whole.statements;
}

Str trees_first_difference(Arena *arena, Parser *parser, Str path, Str text) {
    Document *document = document_new(arena, parser, path, text, false);
    Side full = {document, tree_of_whole(arena, parser, path, text)};
    if (!full.node) return S("");
    Side quick = children_of((Side){document, &document->root});
    if (find_difference(&quick, &full))
        return str_format(arena, "on demand: %.*s\nin full:   %.*s\n", STR_ARG(describe(quick)),
                          STR_ARG(describe(full)));
    if (document->prescan.flaws.count == 0) return S("");
    Flaw flaw = document->prescan.flaws.items[0];
    return str_format(arena, "on demand: byte %u: %s\n", flaw.offset, flaw.message);
}
