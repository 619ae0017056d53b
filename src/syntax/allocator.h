// tree-sitter allocates from an arena. Each thread must name one before it calls the library.
#pragma once

#include "base/arena.h"

void tree_sitter_use_arena(Arena *arena);
