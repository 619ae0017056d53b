#include "discover/tree.h"

StrList test_titles(Arena *out, const TestNode *node) {
    size_t count = 0;
    for (const TestNode *link = node; link; link = link->parent) count++;
    StrList titles = {arena_new_array(out, Str, count), count, count};
    for (; node; node = node->parent) titles.items[--count] = node->title;
    return titles;
}

bool test_title_fits(const TestNode *node, Str title) {
    StrList pieces = node->title_pieces;
    if (pieces.count < 2) return str_eq(node->title, title);
    if (!str_starts_with(title, pieces.items[0])) return false;
    size_t at = pieces.items[0].len;
    for (size_t i = 1; i + 1 < pieces.count; i++) {
        at = str_find(title, pieces.items[i], at);
        if (at == STR_NOT_FOUND) return false;
        at += pieces.items[i].len;
    }
    return str_ends_with(str_skip(title, at), array_last(&pieces));
}

Error test_file_obstacle(const TestFile *file) {
    Error first = file->problems.count > 0 ? file->problems.items[0] : (Error){0};
    return first.code == ERROR_IO && str_eq(first.where.path, file->path) ? first : (Error){0};
}
