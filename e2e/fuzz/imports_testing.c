// The import scanner must find every import in the tree that the grammar gives for the whole file.
// The first line is the file's extension.
#include "base/utf8.h"
#include "impact/references.h"
#include "syntax/comparison_testing.h"
#include "targets.h"

// The expression that names what a node loads, or NULL.
static const Node *specifier_of(const Node *node) {
    if (node->kind != NODE_CALL) return node_child(node, FIELD_SOURCE);
    const Node *callee = node_child(node, FIELD_CALLEE);
    const Node *arguments = node_child(node, FIELD_ARGUMENTS);
    bool loads = callee->kind == NODE_IMPORT_KEYWORD ||
                 (callee->kind == NODE_IDENTIFIER && str_is(callee->text, "require"));
    return loads && arguments && arguments->kind == NODE_GROUP ? arguments->first : NULL;
}

static bool is_found(const References *found, const Node *specifier, bool may_be_type) {
    for (size_t i = 0; i < found->list.count; i++) {
        Reference one = found->list.items[i];
        if ((may_be_type || one.kind != REFERENCE_TYPES) &&
            (specifier->kind != NODE_STRING || str_eq(one.text, specifier->text)))
            return true;
    }
    return found->computed_line || (!specifier->text.len && !specifier->first);
}

static bool finds_all(const References *found, const Node *node, bool is_object) {
    for (; node; node = node->next, is_object = false) {
        const Node *specifier = specifier_of(node);
        if ((specifier && !is_found(found, specifier, is_object || (node->flags & FLAG_TYPE))) ||
            !finds_all(found, node->first, node->kind == NODE_MEMBER))
            return false;
    }
    return true;
}

bool fuzz_imports(Arena *arena, Str input) {
    Str path = str_concat(arena, S("/a."), str_cut(&input, '\n'));
    Str text = str_copy(arena, utf8_repair(arena, input));
    References found = references_scan(arena, path, text);
    return !extension_is_script(str_skip(path, strlen("/a"))) ||
           finds_all(&found, tree_of_whole(arena, fuzz_parser(), path, text), false);
}
