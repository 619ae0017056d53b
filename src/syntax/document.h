// One source file: pre-scanned at once, and parsed block by block as its blocks are asked for.
#pragma once

#include "syntax/lines.h"
#include "syntax/parser.h"

typedef struct {
    Arena *arena;
    Parser *parser;
    Str text;
    Dialect dialect;
    bool parses_fully; // the whole file at once, if the grammar can read it
    Prescan prescan;   // its flaws grow as blocks are parsed
    Node root;         // a NODE_BLOCK
    Lines lines;       // use document_lines
    size_t work_left;  // for the parser
} Document;

// The dialect follows from the path's extension. `text` has no byte-order mark.
Document *document_new(Arena *arena, Parser *parser, Str path, Str text, bool parses_fully);
// The first child of a node, or NULL. A NODE_BLOCK is parsed first.
const Node *document_statements(Document *document, const Node *block);
Lines *document_lines(Document *document);
// The index of the first mention at or after an offset.
size_t document_first_mention(const Document *document, uint32_t offset);
// Whether a method is called on a regex literal.
bool document_calls_regex(const Document *document, Mention method);
// Adds the names that a pattern, a declaration or a list of parameters binds.
void node_bound_names(Arena *out, const Node *pattern, StrList *names);
// early_errors.c: `function` is not inside another function.
bool function_has_early_error(Document *document, const Node *function);
