// The pre-scan and the shortcuts must give the tree that the grammar gives for the whole file.
// The first line is the file's extension.
#include "base/utf8.h"
#include "syntax/comparison_testing.h"
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>

bool fuzz_prescan(Arena *arena, Str input) {
    Str path = str_concat(arena, S("/a."), str_cut(&input, '\n'));
    Str text = str_copy(arena, utf8_repair(arena, input));
    Str difference = trees_first_difference(arena, fuzz_parser(), path, text);
    if (getenv("FUZZ_SHOW")) (void)fprintf(stderr, "%.*s", STR_ARG(difference));
    return difference.len == 0;
}
