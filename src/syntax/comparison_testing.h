// The pre-scan and the shortcut must give the tree that the grammar gives for the whole file.
#pragma once

#include "syntax/parser.h"

// The first node in which the two differ, both ways. Empty if there is none, or if the grammar
// rejects the text. `path` gives the dialect.
Str trees_first_difference(Arena *arena, Parser *parser, Str path, Str text);
// The statements that the grammar alone gives; NULL if it cannot read the text.
const Node *tree_of_whole(Arena *arena, Parser *parser, Str path, Str text);
