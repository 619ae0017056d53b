#include "discover/packing.h"

// What a node has beyond the usual.
enum {
    NODE_IS_SUITE = 1 << 0,
    NODE_IS_DYNAMIC = 1 << 1,
    NODE_IS_CONDITIONAL = 1 << 2,
    NODE_IS_ROW = 1 << 3,
    NODE_HAS_ROW = 1 << 4,
    NODE_HAS_CALLER = 1 << 5,
    NODE_ID_ENDS_WITH_TITLE = 1 << 6,
    NODE_HAS_TAGS = 1 << 7,
};

void pack_range(StrBuf *out, Range range) {
    const uint32_t numbers[] = {range.line,       range.column,       range.end_line,
                                range.end_column, range.utf16_column, range.utf16_end_column};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) pack_number(out, numbers[i]);
}

void unpack_range(Unpacker *in, Range *range) {
    uint32_t *numbers[] = {&range->line,       &range->column,       &range->end_line,
                           &range->end_column, &range->utf16_column, &range->utf16_end_column};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) *numbers[i] = (uint32_t)unpack_number(in);
}

static void pack_location(StrBuf *out, Location where, Str own_path) {
    bool is_own = str_eq(where.path, own_path);
    pack_number(out, is_own);
    if (!is_own) pack_text(out, where.path);
    pack_number(out, where.line);
    pack_number(out, where.column);
}

static Location unpack_location(Unpacker *in, Str own_path) {
    Location where = {.path = unpack_number(in) ? own_path : unpack_text(in)};
    where.line = (uint32_t)unpack_number(in);
    where.column = (uint32_t)unpack_number(in);
    return where;
}

static unsigned flags_of(const TestNode *node) {
    return (node->kind == KIND_SUITE ? NODE_IS_SUITE : 0) |
           (node->is_dynamic ? NODE_IS_DYNAMIC : 0) |
           (node->is_conditional ? NODE_IS_CONDITIONAL : 0) | (node->is_row ? NODE_IS_ROW : 0) |
           (node->tags.count ? NODE_HAS_TAGS : 0) | (node->row.line ? NODE_HAS_ROW : 0) |
           (node->caller.line ? NODE_HAS_CALLER : 0) |
           (str_ends_with(node->id, node->title) ? NODE_ID_ENDS_WITH_TITLE : 0);
}

typedef struct {
    Str path;
    Str latest_id;
} TreePlace;

static void pack_nodes(StrBuf *out, TreePlace *place, TestList nodes) {
    pack_number(out, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        unsigned flags = flags_of(node);
        pack_number(out, flags);
        pack_number(out, node->mode);
        pack_text_after(out, node->id, place->latest_id);
        place->latest_id = node->id;
        if (flags & NODE_ID_ENDS_WITH_TITLE)
            pack_number(out, node->id.len - node->title.len);
        else
            pack_text(out, node->title);
        pack_number(out, node->title_pieces.count);
        for (size_t j = 0; j < node->title_pieces.count; j++)
            pack_text(out, node->title_pieces.items[j]);
        if (flags & NODE_HAS_TAGS) pack_number(out, node->tags.count);
        for (size_t j = 0; j < node->tags.count; j++) pack_text(out, node->tags.items[j]);
        pack_range(out, node->range);
        if (flags & NODE_HAS_ROW) pack_range(out, node->row);
        if (flags & NODE_HAS_CALLER) pack_range(out, node->caller);
        pack_location(out, node->declared, place->path);
        pack_number(out, node->arguments_line);
        pack_nodes(out, place, node->children);
    }
}

static void unpack_node(Unpacker *in, Arena *out, TreePlace *place, TestNode *node) {
    uint64_t flags = unpack_number(in);
    node->kind = flags & NODE_IS_SUITE ? KIND_SUITE : KIND_TEST;
    node->is_dynamic = flags & NODE_IS_DYNAMIC;
    node->is_conditional = flags & NODE_IS_CONDITIONAL;
    node->is_row = flags & NODE_IS_ROW;
    node->mode = (TestMode)unpack_number(in);
    node->id = place->latest_id = unpack_text_after(in, out, place->latest_id);
    node->title =
        flags & NODE_ID_ENDS_WITH_TITLE ? str_skip(node->id, unpack_number(in)) : unpack_text(in);
    for (size_t left = unpack_count(in); left > 0; left--)
        array_push(out, &node->title_pieces, unpack_text(in));
    for (size_t left = flags & NODE_HAS_TAGS ? unpack_count(in) : 0; left > 0; left--)
        array_push(out, &node->tags, unpack_text(in));
    unpack_range(in, &node->range);
    if (flags & NODE_HAS_ROW) unpack_range(in, &node->row);
    if (flags & NODE_HAS_CALLER) unpack_range(in, &node->caller);
    node->declared = unpack_location(in, place->path);
    node->arguments_line = (uint32_t)unpack_number(in);
}

static TestList unpack_nodes(Unpacker *in, Arena *out, TreePlace *place, TestNode *parent) {
    TestList nodes = {.capacity = unpack_count(in)};
    if (nodes.capacity > 0) nodes.items = arena_new_array(out, TestNode *, nodes.capacity);
    while (nodes.count < nodes.capacity && !in->has_failed) {
        TestNode *node = nodes.items[nodes.count++] = arena_new(out, TestNode);
        node->parent = parent;
        unpack_node(in, out, place, node);
        node->children = unpack_nodes(in, out, place, node);
    }
    return nodes;
}

void pack_tree(StrBuf *out, const TestFile *file) {
    pack_number(out, file->is_observed);
    pack_nodes(out, &(TreePlace){.path = file->path}, file->tests);
    pack_number(out, file->problems.count);
    for (size_t i = 0; i < file->problems.count; i++) {
        Error problem = file->problems.items[i];
        pack_number(out, problem.code);
        pack_text(out, problem.message);
        pack_location(out, problem.where, file->path);
    }
}

const TestFile *unpack_tree(Arena *out, const TestFile *packed) {
    if (packed->packed.len == 0) return packed;
    Unpacker *in = &(Unpacker){.rest = packed->packed};
    TestFile *file = arena_new(out, TestFile);
    *file = (TestFile){.path = packed->path, .project = packed->project};
    file->is_observed = unpack_number(in);
    file->tests = unpack_nodes(in, out, &(TreePlace){.path = file->path}, NULL);
    for (size_t left = unpack_count(in); left > 0; left--) {
        Error problem = {.code = (ErrorCode)unpack_number(in)};
        problem.message = unpack_text(in);
        problem.where = unpack_location(in, file->path);
        array_push(out, &file->problems, problem);
    }
    return file;
}
