// The pre-scan and the shortcuts must give the tree that the grammar gives for the whole file.
// The first line is the file's extension.
#include "base/utf8.h"
#include "syntax/document.h"
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_only_for_types(const Node *node) {
    return (node->kind == NODE_IMPORT || node->kind == NODE_EXPORT) &&
           ((node->flags & FLAG_TYPE) || !node->first);
}

// The grammar's nodes get a flag for each such token in them, also where it means nothing.
static unsigned meaningful_flags(const Node *node) {
    bool is_of_modules = node->kind >= NODE_IMPORT;
    bool has_operator = node->kind >= NODE_UNARY && node->kind <= NODE_ASSIGN;
    unsigned noise = (node->kind == NODE_EXPORT ? 0 : FLAG_EQUALS) |
                     (is_of_modules ? FLAG_STAR : FLAG_TYPE) | (has_operator ? FLAG_STAR : 0);
    return node->flags & ~noise;
}

static void render(StrBuf *tree, Document *document, const Node *node, int depth) {
    for (; node; node = node->next) {
        if (is_only_for_types(node)) continue;
        // The pre-scan puts this name in the place of an element.
        bool is_opaque = node->kind == NODE_OPAQUE || str_is(node->text, "$jsx");
        strbuf_format(tree, "%*s%u %u %u %.*s", depth, "", is_opaque ? NODE_OPAQUE : node->kind,
                      node->field, meaningful_flags(node), STR_ARG(is_opaque ? S("") : node->text));
        // Calls give tests their places.
        if (node->kind == NODE_CALL) strbuf_format(tree, " %u-%u", node->start, node->end);
        strbuf_add_byte(tree, '\n');
        render(tree, document,
               node->kind == NODE_BLOCK ? document_statements(document, node) : node->first,
               depth + 1);
    }
}

static Str tree_of(Document *document) {
    StrBuf tree = {.arena = document->arena};
    render(&tree, document, &document->root, 0);
    return strbuf_str(&tree);
}

static bool grammar_accepts(Parser *parser, Document *document) {
    Arena *arena = document->arena;
    Excerpt excerpt = {.file = document->text, .text.arena = arena, .scratch = arena};
    excerpt_copy(&excerpt, 0, (uint32_t)document->text.len);
    Parsed whole =
        parser_parse(parser, arena, &excerpt, document->dialect, &(size_t){PARSE_BUDGET});
    return !whole.has_error && !whole.flaw.message && !whole.is_misread;
}

bool fuzz_prescan(Arena *arena, Str input) {
    Str path = str_concat(arena, S("/a."), str_cut(&input, '\n'));
    Str text = str_copy(arena, utf8_repair(arena, input));
    Parser *parser = parser_new();
    Document *document = document_new(arena, parser, path, text, false);
    Str fast = tree_of(document);
    Str full = fast;
    if (grammar_accepts(parser, document))
        full = tree_of(document_new(arena, parser, path, text, true));
    parser_delete(parser);
    if (!str_eq(fast, full) && getenv("FUZZ_SHOW"))
        (void)fprintf(stderr, "On demand:\n%sIn full:\n%s", fast.ptr, full.ptr);
    return str_eq(fast, full);
}
