#include "tree/tree.h"

#include "framework/name_filter.h"

StrList test_titles(Arena *out, const TestNode *node) {
    size_t count = 0;
    for (const TestNode *link = node; link; link = link->parent) count++;
    StrList titles = {arena_new_array(out, Str, count), count, count};
    for (; node; node = node->parent) titles.items[--count] = node->title;
    return titles;
}

bool test_title_fits(const TestNode *node, Str title) {
    if (node->title_pieces.count < 2) return str_eq(node->title, title);
    return title_pattern_fits((TitlePattern){node->title_pieces}, title);
}

const TestFile *test_file_shown(const TestFile *file) {
    return file->with_observed ? file->with_observed : file;
}

Error test_file_obstacle(const TestFile *file) {
    Error first = file->problems.count > 0 ? file->problems.items[0] : (Error){0};
    return first.code == ERROR_IO && str_eq(first.where.path, file->path) ? first : (Error){0};
}

size_t node_depth(const TestNode *node) {
    size_t depth = 0;
    for (; node; node = node->parent) depth++;
    return depth;
}

bool tests_have_only(TestList nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i]->mode == MODE_ONLY || tests_have_only(nodes.items[i]->children))
            return true;
    }
    return false;
}
