#include "plan/tree_testing.h"

#include "base/number.h"
#include "base/path.h"

static uint32_t leading_number(Str text) {
    return (uint32_t)number_parse_int(text, 10);
}

static TestNode *read_node(Arena *out, Str line) {
    TestNode *node = arena_new(out, TestNode);
    node->kind = str_is(str_cut(&line, ' '), "suite") ? KIND_SUITE : KIND_TEST;
    uint32_t first = leading_number(str_cut(&line, '-'));
    Str marks = str_cut(&line, ' ');
    node->range = (Range){.line = first, .end_line = leading_number(marks), .column = 1};
    node->arguments_line = first;
    node->is_conditional = str_contains(marks, S("c"));
    if (str_contains(marks, S("s"))) node->mode = MODE_SKIP;
    if (str_contains(marks, S("o"))) node->mode = MODE_ONLY;
    (void)str_cut(&marks, 'r');
    if (marks.len)
        node->row = (Range){.line = leading_number(marks), .end_line = leading_number(marks)};
    node->title = line;
    node->is_dynamic = str_contains(line, S("*"));
    if (node->is_dynamic) {
        array_push(out, &node->title_pieces, str_cut(&line, '*'));
        array_push(out, &node->title_pieces, line);
    }
    return node;
}

const TestFile *testing_file(Arena *out, const Project *project, const char *name,
                             const char *outline) {
    TestFile *file = arena_new(out, TestFile);
    *file = (TestFile){.path = path_child(out, S("/w"), str_from(name)), .project = project};
    TestList open = {0};
    for (Str rest = str_from(outline); rest.len > 0;) {
        Str line = str_cut(&rest, '\n');
        size_t depth = (line.len - str_trim(line).len) / 2;
        TestNode *node = read_node(out, str_trim(line));
        if (depth < open.count) open.count = depth;
        node->parent = open.count > 0 ? array_last(&open) : NULL;
        array_push(out, node->parent ? &node->parent->children : &file->tests, node);
        array_push(out, &open, node);
    }
    test_id_assign(out, str_from(name), file->tests);
    return file;
}

SelectionResult testing_select(Arena *out, TestFileList files, const char *const *targets,
                               const char *pattern) {
    SelectionRequest request = {.root = S("/w"), .files = files, .name_pattern = str_from(pattern)};
    for (; targets && *targets; targets++) {
        Str target = str_from(*targets);
        Pick pick = {.label = target};
        if (!pick_from_id(out, request.root, target, &pick)) {
            pick.path = path_resolve(out, request.root, str_cut(&target, ':'));
            pick.line = target.len ? leading_number(target) : 0;
        }
        array_push(out, &request.picks, pick);
    }
    return selection_new(out, request);
}
