#include "impact/bodies.h"

#include "impact/references.h"
#include "syntax/document.h"

typedef Array(const Node *) NodeList;

typedef struct {
    Arena *arena;
    Document *document;
    NodeList functions; // the outermost ones, in order
} Draft;

static const Node *children_of(const Draft *draft, const Node *node) {
    return node->kind == NODE_BLOCK ? document_statements(draft->document, node) : node->first;
}

static bool is_function(const Node *node) {
    return node->kind == NODE_FUNCTION || node->kind == NODE_ARROW || node->kind == NODE_METHOD ||
           node->kind == NODE_FUNCTION_DECLARATION;
}

static void find_functions(Draft *draft, const Node *node) {
    if (is_function(node) && node_child(node, FIELD_BODY)) {
        array_push(draft->arena, &draft->functions, node);
        return;
    }
    for (const Node *child = children_of(draft, node); child; child = child->next)
        find_functions(draft, child);
}

// The grammar accepts more than the language does, and a compiler rejects the whole file for the
// rest. What follows looks for the kinds of it that a half-made edit leaves.

typedef struct Scope Scope;
struct Scope {
    const Scope *outer;
    StrList names;
    StrList constants;
    StrList variables; // those of `var` and of functions, which may repeat each other
    uint16_t function_flags;
    bool can_break;
    bool can_continue;
};

static void add_bound_names(Arena *arena, StrList *names, const Node *pattern) {
    if (!pattern) return;
    if (pattern->kind == NODE_IDENTIFIER) array_push(arena, names, pattern->text);
    bool has_default = pattern->kind == NODE_DEFAULT || pattern->kind == NODE_PARAMETER;
    for (const Node *child = pattern->first; child; child = child->next) {
        bool is_default =
            has_default && (child->field == FIELD_RIGHT || child->field == FIELD_VALUE);
        if (child->field != FIELD_KEY && !is_default) add_bound_names(arena, names, child);
    }
}

static bool declare(Arena *arena, Scope *scope, const Node *pattern, uint16_t flags) {
    StrList names = {0};
    add_bound_names(arena, &names, pattern);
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

// Adds what a statement declares. False if that clashes, or a constant has no value.
static bool declare_statement(Arena *arena, Scope *scope, const Node *statement) {
    if (statement->kind == NODE_IMPORT) declare_imports(arena, scope, statement);
    if (statement->kind == NODE_FUNCTION_DECLARATION || statement->kind == NODE_CLASS_DECLARATION) {
        return declare(arena, scope, node_child(statement, FIELD_NAME),
                       statement->kind == NODE_CLASS_DECLARATION ? FLAG_LET : FLAG_VAR);
    }
    bool is_sound = true;
    for (const Node *child = statement->first; child; child = child->next) {
        if (statement->kind == NODE_EXPORT || statement->kind == NODE_CASE)
            is_sound &= declare_statement(arena, scope, child);
        if (statement->kind != NODE_DECLARATION || child->kind != NODE_DECLARATOR) continue;
        is_sound &= declare(arena, scope, node_child(child, FIELD_NAME), statement->flags) &&
                    (!(statement->flags & FLAG_CONST) || node_child(child, FIELD_VALUE));
    }
    return is_sound;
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

// `a ?? b || c` needs parentheses, which are what an operand that is shorter than its side has.
static bool mixes_operators(const Node *node) {
    for (const Node *side = node->first; side; side = side->next) {
        bool is_bare = side->start == node->start || side->end == node->end;
        if (is_bare &&
            ((is_nullish(node) && is_logical(side)) || (is_logical(node) && is_nullish(side))))
            return true;
    }
    return false;
}

static bool is_in_place(const Scope *scope, const Node *node) {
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

static bool is_sound(const Draft *draft, const Scope *outer, const Node *node);

static bool are_sound(const Draft *draft, Scope *scope, const Node *first) {
    for (const Node *child = first; child; child = child->next) {
        if (!declare_statement(draft->arena, scope, child)) return false;
    }
    for (const Node *child = first; child; child = child->next) {
        if (!is_sound(draft, scope, child)) return false;
    }
    return true;
}

static bool is_sound_function(const Draft *draft, const Scope *outer, const Node *function) {
    Scope scope = {outer, .function_flags = function->flags};
    const Node *body = node_child(function, FIELD_BODY);
    if (!declare(draft->arena, &scope, node_child(function, FIELD_PARAMETERS), FLAG_VAR) ||
        !declare(draft->arena, &scope, node_child(function, FIELD_PARAMETER), FLAG_VAR))
        return false;
    if (!body || body->kind != NODE_BLOCK) return !body || is_sound(draft, &scope, body);
    return are_sound(draft, &scope, children_of(draft, body));
}

static bool is_sound(const Draft *draft, const Scope *outer, const Node *node) {
    if (!is_in_place(outer, node)) return false;
    if (is_function(node)) return is_sound_function(draft, outer, node);
    bool is_loop = node->kind >= NODE_FOR && node->kind <= NODE_DO;
    Scope scope = {
        .outer = outer,
        .function_flags = outer->function_flags,
        .can_break = outer->can_break || is_loop || node->kind == NODE_SWITCH,
        .can_continue = outer->can_continue || is_loop,
    };
    if (node->kind == NODE_FOR_EACH && (node->flags & (FLAG_CONST | FLAG_LET)))
        declare(draft->arena, &scope, node_child(node, FIELD_LEFT), node->flags);
    if (node->kind == NODE_CATCH)
        declare(draft->arena, &scope, node_child(node, FIELD_PARAMETER), FLAG_LET);
    return are_sound(draft, &scope, children_of(draft, node));
}

// Imports and mocks are resolved or hoisted whether or not the function around them runs.
static bool has_same_references(Arena *arena, Str path, Str before, Str after) {
    References old = references_scan(arena, path, before);
    References fresh = references_scan(arena, path, after);
    if (old.list.count != fresh.list.count || fresh.computed_line) return false;
    for (size_t i = 0; i < fresh.list.count; i++) {
        if (fresh.list.items[i].kind == REFERENCE_MOCK ||
            !str_eq(old.list.items[i].text, fresh.list.items[i].text))
            return false;
    }
    static const char *const hoisted[] = {".hoisted(",       "mock(",     "Mock(",
                                          "istanbul ignore", "c8 ignore", "v8 ignore",
                                          "coverage ignore", "@jsx"};
    for (size_t i = 0; i < COUNT_OF(hoisted); i++) {
        if (str_contains(after, str_from(hoisted[i]))) return false;
    }
    return true;
}

static Str text_between(const Draft *draft, uint32_t start, uint32_t end) {
    return str_slice(draft->document->text, start, end);
}

static bool differs_only_in_bodies(Str path, const Draft *before, const Draft *after) {
    if (before->functions.count != after->functions.count) return false;
    Scope top = {0};
    for (const Node *node = children_of(after, &after->document->root); node; node = node->next)
        declare_statement(after->arena, &top, node);
    uint32_t old_at = 0;
    uint32_t new_at = 0;
    for (size_t i = 0; i < after->functions.count; i++) {
        const Node *old = node_child(before->functions.items[i], FIELD_BODY);
        const Node *fresh = node_child(after->functions.items[i], FIELD_BODY);
        if (old->start < old_at || fresh->start < new_at ||
            !str_eq(text_between(before, old_at, old->start),
                    text_between(after, new_at, fresh->start)))
            return false;
        Str old_text = text_between(before, old->start, old->end);
        Str new_text = text_between(after, fresh->start, fresh->end);
        if (!str_eq(old_text, new_text) &&
            !(has_same_references(after->arena, path, old_text, new_text) &&
              is_sound_function(after, &top, after->functions.items[i])))
            return false;
        old_at = old->end;
        new_at = fresh->end;
    }
    return str_eq(text_between(before, old_at, UINT32_MAX),
                  text_between(after, new_at, UINT32_MAX));
}

static bool is_flawless(const Draft *draft) {
    return !draft->document->prescan.flaws.count && !draft->document->prescan.is_mended;
}

bool edit_is_in_bodies(Str path, Str before, Str after) {
    if (str_eq(before, after)) return false;
    Arena arena = {0};
    Parser *parser = parser_new();
    Draft drafts[2];
    for (size_t i = 0; i < COUNT_OF(drafts); i++) {
        Str text = str_without_bom(i ? after : before);
        drafts[i] = (Draft){&arena, document_new(&arena, parser, path, text, false), {0}};
        find_functions(&drafts[i], &drafts[i].document->root);
    }
    // Blocks are parsed, and their flaws found, as they are looked at.
    bool is_in_bodies = differs_only_in_bodies(path, &drafts[0], &drafts[1]) &&
                        is_flawless(&drafts[0]) && is_flawless(&drafts[1]);
    parser_delete(parser);
    arena_free(&arena);
    return is_in_bodies;
}
