#include "tree/test_index.h"

static void add_nodes(Arena *out, TestList *all, TestList nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        array_push(out, all, nodes.items[i]);
        add_nodes(out, all, nodes.items[i]->children);
    }
}

TestList test_file_nodes(Arena *out, const TestFile *file) {
    TestList all = {0};
    add_nodes(out, &all, file->tests);
    return all;
}

TestIndex test_index_new(Arena *out, const TestFile *file) {
    TestIndex index = {.nodes = test_file_nodes(out, file)};
    for (size_t i = 0; i < index.nodes.count; i++) {
        TestNode *node = index.nodes.items[i];
        Str key = test_index_key(out, node->kind, test_titles(out, node));
        TestList *twins = map_get(&index.twins, key);
        if (!twins) {
            twins = arena_new(out, TestList);
            map_put(out, &index.twins, key, twins);
        }
        array_push(out, twins, node);
    }
    return index;
}

Str test_index_key(Arena *out, TestKind kind, StrList titles) {
    StrBuf key = {.arena = out};
    strbuf_add_byte(&key, kind == KIND_SUITE ? 's' : 't');
    for (size_t i = 0; i < titles.count; i++) {
        strbuf_add_byte(&key, '\xFF'); // never part of UTF-8
        strbuf_add(&key, titles.items[i]);
    }
    return strbuf_str(&key);
}

TestList test_index_twins(const TestIndex *index, Str key) {
    const TestList *twins = map_get(&index->twins, key);
    return twins ? *twins : (TestList){0};
}

static bool range_has_line(Range range, uint32_t line) {
    return range.line > 0 && range.line <= line && line <= range.end_line;
}

static uint32_t range_height(Range range) {
    return range.line ? range.end_line - range.line : UINT32_MAX;
}

// The narrowest of the node's ranges around the line, or none.
static Range range_around(const TestNode *node, uint32_t line) {
    const Range ranges[] = {node->row, node->range, node->caller};
    Range best = {0};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (range_has_line(ranges[i], line) && range_height(ranges[i]) < range_height(best)) {
            best = ranges[i];
        }
    }
    return best;
}

// All that a helper in another module declares has one range: that picks the outermost of them.
static void add_innermost(Arena *out, TestList *found, TestList nodes, uint32_t line,
                          uint32_t height, Range outer) {
    for (size_t i = 0; i < nodes.count; i++) {
        TestNode *node = nodes.items[i];
        Range range = range_around(node, line);
        bool is_same = range.line == outer.line && range.column == outer.column;
        bool fits = range_height(range) == height && !is_same;
        size_t before = found->count;
        add_innermost(out, found, node->children, line, height, fits ? range : outer);
        if (fits && found->count == before) array_push(out, found, node);
    }
}

static TestList innermost_at(Arena *out, const TestFile *file, uint32_t line) {
    TestList nodes = test_file_nodes(out, file);
    uint32_t height = UINT32_MAX;
    for (size_t i = 0; i < nodes.count; i++) {
        uint32_t own = range_height(range_around(nodes.items[i], line));
        if (own < height) height = own;
    }
    TestList found = {0};
    if (height != UINT32_MAX) add_innermost(out, &found, file->tests, line, height, (Range){0});
    return found;
}

TestList tests_at_line(Arena *out, const TestFile *file, uint32_t line) {
    TestList found = innermost_at(out, test_file_shown(file), line);
    TestList predicted = {0};
    for (size_t i = 0; i < found.count; i++) {
        if (!found.items[i]->is_observed) array_push(out, &predicted, found.items[i]);
    }
    return predicted.count > 0 ? predicted : found;
}

static bool has_observed(TestList nodes, Str id) {
    for (size_t i = 0; i < nodes.count; i++) {
        if (str_eq(nodes.items[i]->id, id)) return nodes.items[i]->is_observed;
        if (has_observed(nodes.items[i]->children, id)) return true;
    }
    return false;
}

bool test_is_observed(const TestFile *file, Str id) {
    return file->with_observed && has_observed(file->with_observed->tests, id);
}

bool node_has_wildcard(const TestNode *node) {
    while (node && !node->is_dynamic) node = node->parent;
    return node != NULL;
}

bool node_is_uncertain(const TestNode *node) {
    return node->is_conditional || node_has_wildcard(node);
}

bool node_is_subtest(const TestNode *node) {
    node = node->parent;
    while (node && node->kind != KIND_TEST) node = node->parent;
    return node != NULL;
}

bool node_spans_line(const TestNode *node, uint32_t line) {
    return range_has_line(node->range, line) || range_has_line(node->caller, line);
}

TitlePath node_title_path(Arena *out, const TestNode *node) {
    if (!node) return (TitlePath){0};
    TitlePath path = node_title_path(out, node->parent);
    TitlePattern title = {0};
    if (!node->is_dynamic) {
        array_push(out, &title.pieces, node->title);
    } else if (node->title_pieces.count > 0) {
        title.pieces = node->title_pieces;
    } else {
        array_push(out, &title.pieces, S(""));
        array_push(out, &title.pieces, S(""));
    }
    array_push(out, &path, title);
    return path;
}
