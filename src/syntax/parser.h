// Parses an excerpt with tree-sitter and copies the result into our own syntax tree.
#pragma once

#include "syntax/excerpt.h"

// Each thread needs its own Parser.
typedef struct Parser Parser;

Parser *parser_new(void);
void parser_delete(Parser *parser);

typedef struct {
    Node *statements;
    bool has_error;     // anywhere, types included
    Flaw flaw;          // the first one that matters; it has no message if there is none
    bool is_misread;    // it has tag<Type>`…`, which the grammar takes for two comparisons
    bool must_retry;    // a hidden block held no statements, and is now marked inline
    bool was_abandoned; // it took too much work, and has no statements
} Parsed;

// The work that all the parses of one file may take.
enum { PARSE_BUDGET = 512 << 20 };

// The nodes borrow from the excerpt's text. `work_left` starts at PARSE_BUDGET.
Parsed parser_parse(Parser *parser, Arena *out, Excerpt *excerpt, Dialect dialect,
                    size_t *work_left);
