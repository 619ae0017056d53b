// The grammar accepts more than the language does, and a compiler rejects the whole file for the
// rest. This finds the kinds that a half-made edit leaves, such as a name that is declared twice.
#include "syntax/document.h"

typedef struct Scope Scope;
struct Scope {
    const Scope *outer;
    StrList names;
    StrList constants;
    StrList variables; // from `var` and function declarations, which may be repeated
    uint16_t function_flags;
    bool can_break;
    bool can_continue;
};

static bool declare(Arena *arena, Scope *scope, const Node *pattern, uint16_t flags) {
    StrList names = {0};
    node_bound_names(arena, pattern, &names);
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        bool may_repeat = (flags & FLAG_VAR) && strlist_contains(scope->variables, name);
        if (strlist_contains(scope->names, name) && !may_repeat) return false;
        array_push(arena, &scope->names, name);
        if (flags & FLAG_CONST) array_push(arena, &scope->constants, name);
        if (flags & FLAG_VAR) array_push(arena, &scope->variables, name);
    }
    return true;
}

static void declare_imports(Arena *arena, Scope *scope, const Node *node) {
    const Node *alias = node_child(node, FIELD_ALIAS);
    if (alias || node->kind == NODE_IDENTIFIER) {
        declare(arena, scope, alias ? alias : node, FLAG_CONST);
        return;
    }
    for (const Node *child = node->first; child; child = child->next)
        declare_imports(arena, scope, child);
}

// Adds what a statement declares. Returns false if a name clashes or a constant has no value.
static bool declare_statement(Arena *arena, Scope *scope, const Node *statement) {
    if (statement->kind == NODE_IMPORT) declare_imports(arena, scope, statement);
    if (statement->kind == NODE_FUNCTION_DECLARATION || statement->kind == NODE_CLASS_DECLARATION) {
        return declare(arena, scope, node_child(statement, FIELD_NAME),
                       statement->kind == NODE_CLASS_DECLARATION ? FLAG_LET : FLAG_VAR);
    }
    bool is_valid = true;
    for (const Node *child = statement->first; child; child = child->next) {
        if (statement->kind == NODE_EXPORT || statement->kind == NODE_CASE)
            is_valid &= declare_statement(arena, scope, child);
        if (statement->kind != NODE_DECLARATION || child->kind != NODE_DECLARATOR) continue;
        is_valid &= declare(arena, scope, node_child(child, FIELD_NAME), statement->flags) &&
                    (!(statement->flags & FLAG_CONST) || node_child(child, FIELD_VALUE));
    }
    return is_valid;
}

static bool is_assignable(const Scope *scope, const Node *target) {
    if (!target || target->kind != NODE_IDENTIFIER) {
        return target &&
               (target->kind == NODE_MEMBER || target->kind == NODE_SUBSCRIPT ||
                target->kind == NODE_ARRAY_PATTERN || target->kind == NODE_OBJECT_PATTERN) &&
               !(target->flags & FLAG_OPTIONAL);
    }
    while (scope && !strlist_contains(scope->names, target->text)) scope = scope->outer;
    return !scope || !strlist_contains(scope->constants, target->text);
}

static bool is_logical(const Node *node) {
    return node->kind == NODE_BINARY && (str_is(node->text, "||") || str_is(node->text, "&&"));
}

static bool is_nullish(const Node *node) {
    return node->kind == NODE_BINARY && str_is(node->text, "??");
}

// `a ?? b || c` needs parentheses. An operand has none if it reaches an end of the whole.
static bool mixes_operators(const Node *node) {
    for (const Node *side = node->first; side; side = side->next) {
        bool is_bare = side->start == node->start || side->end == node->end;
        if (is_bare &&
            ((is_nullish(node) && is_logical(side)) || (is_logical(node) && is_nullish(side))))
            return true;
    }
    return false;
}

static bool is_allowed(const Scope *scope, const Node *node) {
    switch ((NodeKind)node->kind) {
    case NODE_BROKEN:
    case NODE_IMPORT:
    case NODE_EXPORT: return false;
    case NODE_AWAIT: return scope->function_flags & FLAG_ASYNC;
    case NODE_YIELD: return scope->function_flags & FLAG_STAR;
    case NODE_BREAK: return node->first ? false : scope->can_break;
    case NODE_CONTINUE: return node->first ? false : scope->can_continue;
    case NODE_ASSIGN:
    case NODE_UPDATE: return is_assignable(scope, node->first);
    case NODE_BINARY: return !mixes_operators(node);
    case NODE_TRY: return node_child(node, FIELD_HANDLER) || node_child(node, FIELD_FINALIZER);
    case NODE_IDENTIFIER: return !str_is(node->text, "await") && !str_is(node->text, "yield");
    default: return true;
    }
}

static bool is_valid(Document *document, const Scope *outer, const Node *node);

static bool are_valid(Document *document, Scope *scope, const Node *first) {
    for (const Node *child = first; child; child = child->next) {
        if (!declare_statement(document->arena, scope, child)) return false;
    }
    for (const Node *child = first; child; child = child->next) {
        if (!is_valid(document, scope, child)) return false;
    }
    return true;
}

static bool is_valid_function(Document *document, const Scope *outer, const Node *function) {
    Scope scope = {outer, .function_flags = function->flags};
    const Node *body = node_child(function, FIELD_BODY);
    if (!declare(document->arena, &scope, node_child(function, FIELD_PARAMETERS), FLAG_VAR) ||
        !declare(document->arena, &scope, node_child(function, FIELD_PARAMETER), FLAG_VAR))
        return false;
    if (!body || body->kind != NODE_BLOCK) return !body || is_valid(document, &scope, body);
    return are_valid(document, &scope, document_statements(document, body));
}

static bool is_valid(Document *document, const Scope *outer, const Node *node) {
    if (!is_allowed(outer, node)) return false;
    if (node_is_function(node)) return is_valid_function(document, outer, node);
    bool is_loop = node_is_loop(node);
    Scope scope = {
        .outer = outer,
        .function_flags = outer->function_flags,
        .can_break = outer->can_break || is_loop || node->kind == NODE_SWITCH,
        .can_continue = outer->can_continue || is_loop,
    };
    if (node->kind == NODE_FOR_EACH && (node->flags & (FLAG_CONST | FLAG_LET)))
        declare(document->arena, &scope, node_child(node, FIELD_LEFT), node->flags);
    if (node->kind == NODE_CATCH)
        declare(document->arena, &scope, node_child(node, FIELD_PARAMETER), FLAG_LET);
    return are_valid(document, &scope, document_statements(document, node));
}

bool function_has_early_error(Document *document, const Node *function) {
    Scope top = {0};
    for (const Node *node = document_statements(document, &document->root); node; node = node->next)
        declare_statement(document->arena, &top, node);
    return !is_valid_function(document, &top, function);
}
