#include "plan/filter.h"

#include "tree/test_index.h"

static NamedTest name_node(Arena *out, const TestNode *node) {
    NamedTest test = {.titles = node_title_path(out, node),
                      .is_suite = node->kind == KIND_SUITE,
                      .line = node->range.line,
                      .arguments_line = node->range.line};
    if (node_spans_line(node, node->arguments_line)) test.arguments_line = node->arguments_line;
    for (; node; node = node->parent) {
        if (node->kind == KIND_TEST) test.test_depth = node_depth(node);
    }
    return test;
}

static NamedTest name_branch(Arena *out, const Branch *branch) {
    if (!branch->node) {
        bool is_suite = branch->kind == KIND_SUITE;
        return (NamedTest){.titles = branch->titles,
                           .is_suite = is_suite,
                           .test_depth = is_suite ? 0 : branch->titles.count};
    }
    NamedTest test = name_node(out, branch->node);
    test.has_twin = branch->has_twin;
    return test;
}

// Whether the framework, given the user's pattern as it is, would run this test.
static bool flag_finds(Arena *out, const Selection *selection, const TestNode *node,
                       Str separator) {
    if (node_is_subtest(node) || (separator.len == 0 && node->parent)) return false;
    Str name = str_join(out, test_titles(out, node), separator);
    return regex_test(selection->name_regex, name) == REGEX_MATCH;
}

// The user's pattern where that is enough, and otherwise the tests that fit it, by title.
static NameFilter filter_by_pattern(Arena *out, const Selection *selection,
                                    const FileSelection *file, Str separator) {
    NameFilter by_title = {0};
    // Not every flag can ignore case.
    bool pattern_is_enough =
        separator.ptr && file->branches.count == 0 && selection->name_flags.len == 0;
    TestList nodes = test_file_nodes(out, file->file);
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (!selection_covers(file, node)) continue;
        bool fits = node->kind == KIND_TEST && selection_name_fits_node(selection, out, node);
        if (fits && node->parent && selection_covers(file, node->parent) &&
            selection_name_fits_node(selection, out, node->parent)) {
            continue;
        }
        if (fits && !flag_finds(out, selection, node, separator)) pattern_is_enough = false;
        if (fits || node->is_dynamic) array_push(out, &by_title.tests, name_node(out, node));
    }
    for (size_t i = 0; i < file->branches.count; i++) {
        const Branch *branch = &file->branches.items[i];
        if (!branch->node) array_push(out, &by_title.tests, name_branch(out, branch));
    }
    if (!pattern_is_enough && by_title.tests.count > 0) return by_title;
    return (NameFilter){.pattern = selection->name_pattern,
                        .ignores_case = selection->name_flags.len > 0};
}

NameFilter filter_for_file(Arena *out, const Selection *selection, const FileSelection *file,
                           Str separator) {
    if (selection->name_regex) return filter_by_pattern(out, selection, file, separator);
    NameFilter filter = {0};
    for (size_t i = 0; i < file->branches.count; i++) {
        array_push(out, &filter.tests, name_branch(out, &file->branches.items[i]));
    }
    return filter;
}
