// Declarations, assignments and destructuring.
#include "eval/interpreter.h"

static Scope *function_scope(Scope *scope) {
    while (!scope->holds_vars) scope = scope->parent;
    return scope;
}

static void bind_name(Eval *eval, Scope *scope, Str name, Value value, Binding binding) {
    if (binding == BIND_VAR) scope = function_scope(scope);
    Property *existing = NULL;
    if (binding == BIND_ASSIGN) existing = scope_find(scope, name);
    if (binding == BIND_VAR) existing = properties_find(&scope->variables, name);
    if (existing) {
        property_store(eval, existing, value);
    } else if (binding == BIND_ASSIGN) {
        eval_set(eval, value_object(eval->globals), name, value);
    } else {
        Property *variable = properties_define(eval, &scope->variables, name, present(value));
        if (binding == BIND_PARAMETER) variable->flags = PROPERTY_PARAMETER;
        lose_late_variable(eval, scope, variable);
    }
}

static void bind_or_default(Eval *eval, Scope *scope, const Node *pattern, const Node *fallback,
                            Value value, Binding binding) {
    if (!pattern) return;
    if (fallback) value = eval_force(eval, value);
    if (fallback && value.kind == VALUE_UNDEFINED)
        value = evaluate_named(eval, scope, fallback, pattern->text);
    bind_pattern(eval, scope, pattern, value, binding);
}

static void bind_object(Eval *eval, Scope *scope, const Node *pattern, Value value,
                        Binding binding) {
    StrList taken = {0};
    for (const Node *part = pattern->first; part; part = part->next) {
        if (part->kind == NODE_SPREAD) {
            Value rest = eval_new_object(eval);
            copy_properties(eval, rest, value, taken);
            bind_pattern(eval, scope, part->first, rest, binding);
            continue;
        }
        const Node *name = part->kind == NODE_IDENTIFIER ? part : part->first;
        Value key = evaluate_key(eval, scope, name);
        array_push(eval->arena, &taken, eval_text(eval, key));
        const Node *target = part->kind == NODE_PAIR ? node_child(part, FIELD_VALUE) : part;
        bind_pattern(eval, scope, target, get_computed(eval, value, key), binding);
    }
}

static const Node *rest_target(const Node *pattern) {
    if (pattern->kind == NODE_PARAMETER) pattern = node_child(pattern, FIELD_PATTERN);
    return pattern && pattern->kind == NODE_SPREAD ? pattern->first : NULL;
}

void bind_list(Eval *eval, Scope *scope, const Node *first, ValueList items, Binding binding) {
    size_t at = 0;
    for (const Node *pattern = first; pattern; pattern = pattern->next) {
        // TypeScript's `this: Type` is not a parameter.
        if (pattern->kind == NODE_PARAMETER && pattern->first && pattern->first->kind == NODE_THIS)
            continue;
        Value value = value_undefined();
        if (rest_target(pattern)) {
            ValueList rest = {at < items.count ? items.items + at : NULL, items.count - at, 0};
            bind_pattern(eval, scope, rest_target(pattern), eval_new_array(eval, rest), binding);
            return;
        }
        // Past an item that may be missing, no position is known.
        if (at < items.count) {
            if (items.items[at].presence != PRESENT) lose_values(eval, items);
            value = items.items[at].presence == PRESENT ? items.items[at++]
                                                        : unknown_from(eval, items.items[at]);
        }
        bind_pattern(eval, scope, pattern, value, binding);
    }
}

static bool names_exports(const Node *node) {
    if (node && node->kind == NODE_MEMBER) node = node_child(node, FIELD_KEY);
    return node && str_is(node->text, "exports");
}

// A script that also runs in browsers assigns to `(inBrowser ? window : module.exports).name`. An
// importer of that name gets the arm with the exports.
static Value evaluate_receiver(Eval *eval, Scope *scope, const Node *node) {
    if (!node || node->kind != NODE_TERNARY) return evaluate(eval, scope, node);
    const Node *yes = node_child(node, FIELD_CONSEQUENCE);
    const Node *no = node_child(node, FIELD_ALTERNATIVE);
    if (names_exports(yes) == names_exports(no)) return evaluate(eval, scope, node);
    Truth truth = value_truth(evaluate_now(eval, scope, node_child(node, FIELD_CONDITION)));
    bool takes_yes = truth == TRUTH_UNKNOWN ? names_exports(yes) : truth == TRUTH_YES;
    return evaluate(eval, scope, takes_yes ? yes : no);
}

void bind_pattern(Eval *eval, Scope *scope, const Node *pattern, Value value, Binding binding) {
    if (!pattern || !enter(eval)) return;
    switch (pattern->kind) {
    case NODE_IDENTIFIER: bind_name(eval, scope, pattern->text, value, binding); break;
    case NODE_DEFAULT:
        bind_or_default(eval, scope, node_child(pattern, FIELD_LEFT),
                        node_child(pattern, FIELD_RIGHT), value, binding);
        break;
    case NODE_PARAMETER:
        bind_or_default(eval, scope, node_child(pattern, FIELD_PATTERN),
                        node_child(pattern, FIELD_VALUE), value, binding);
        break;
    case NODE_OBJECT_PATTERN: bind_object(eval, scope, pattern, value, binding); break;
    case NODE_ARRAY_PATTERN:
        bind_list(eval, scope, pattern->first, items_of(eval, value), binding);
        break;
    case NODE_MEMBER:
    case NODE_SUBSCRIPT: {
        Value base = evaluate_receiver(eval, scope, node_child(pattern, FIELD_OBJECT));
        set_computed(eval, base, evaluate_access_key(eval, scope, pattern), value);
        break;
    }
    default: break;
    }
    leave(eval);
}

void declare_variables(Eval *eval, Scope *scope, const Node *declaration) {
    Binding binding = declaration->flags & FLAG_VAR ? BIND_VAR : BIND_LET;
    for (const Node *declarator = declaration->first; declarator; declarator = declarator->next) {
        const Node *name = node_child(declarator, FIELD_NAME);
        const Node *value = node_child(declarator, FIELD_VALUE);
        if (!name) continue;
        Scope *owner = binding == BIND_VAR ? function_scope(scope) : scope;
        if (value) {
            bind_pattern(eval, scope, name, evaluate_named(eval, scope, value, name->text),
                         binding);
        } else if (binding == BIND_LET || !properties_find(&owner->variables, name->text)) {
            Property *variable =
                properties_define(eval, &owner->variables, name->text, value_undefined());
            variable->flags = PROPERTY_UNSET;
            lose_late_variable(eval, owner, variable);
        }
    }
}
