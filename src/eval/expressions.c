#include "eval/builtins/builtins.h"

Value evaluate_now(Eval *eval, Scope *scope, const Node *node) {
    return eval_force(eval, evaluate(eval, scope, node));
}

Value evaluate_named(Eval *eval, Scope *scope, const Node *node, Str name) {
    if (node && (node->kind == NODE_FUNCTION || node->kind == NODE_ARROW))
        return closure_new(eval, scope, node, name);
    if (node && node->kind == NODE_CLASS) return class_new(eval, scope, node, name);
    return evaluate(eval, scope, node);
}

Value evaluate_key(Eval *eval, Scope *scope, const Node *key) {
    if (key && key->kind == NODE_IDENTIFIER) return value_string(key->text);
    return evaluate_now(eval, scope, key);
}

Value evaluate_access_key(Eval *eval, Scope *scope, const Node *access) {
    const Node *key = node_child(access, FIELD_KEY);
    return access->kind == NODE_MEMBER ? evaluate_key(eval, scope, key)
                                       : evaluate_now(eval, scope, key);
}

bool is_optional_chain(const Node *node) {
    for (; node; node = node->first) {
        if (node->kind != NODE_MEMBER && node->kind != NODE_SUBSCRIPT && node->kind != NODE_CALL)
            break;
        if (node->flags & FLAG_OPTIONAL) return true;
    }
    return false;
}

Value access_property(Eval *eval, const Node *access, Value base, Value key) {
    if (access->flags & FLAG_OPTIONAL) base = eval_force(eval, base);
    if (value_is_nullish(base) && is_optional_chain(access)) return value_undefined();
    return get_computed(eval, base, key);
}

static Value evaluate_access(Eval *eval, Scope *scope, const Node *node) {
    Value base = evaluate(eval, scope, node_child(node, FIELD_OBJECT));
    return access_property(eval, node, base, evaluate_access_key(eval, scope, node));
}

// How an operand or a branch is evaluated: for its value, or only for its effect.
typedef Value Step(Eval *eval, Scope *scope, const Node *node);

static Value evaluate_maybe(Eval *eval, Scope *scope, const Node *node, Step *step) {
    Condition before = eval->condition;
    begin_condition(eval);
    Value value = step(eval, scope, node);
    eval->condition = before;
    return value;
}

static bool is_logical(Str sign) {
    return sign.len >= 2 && sign.ptr[0] == sign.ptr[1] && strchr("&|?", sign.ptr[0]);
}

// Whether the right side of &&, || or ?? is evaluated.
static Truth goes_right(char sign, Value left) {
    Truth truth = value_truth(left);
    if (truth == TRUTH_UNKNOWN) return truth;
    if (sign == '?') return value_is_nullish(left) ? TRUTH_YES : TRUTH_NO;
    return (truth == TRUTH_YES) == (sign == '&') ? TRUTH_YES : TRUTH_NO;
}

static Value evaluate_logical(Eval *eval, Scope *scope, const Node *node, Step *step) {
    Value left = evaluate_now(eval, scope, node_child(node, FIELD_LEFT));
    const Node *right = node_child(node, FIELD_RIGHT);
    Truth goes = goes_right(node->text.ptr[0], left);
    if (goes != TRUTH_UNKNOWN) return goes == TRUTH_YES ? step(eval, scope, right) : left;
    return value_join(eval, left, evaluate_maybe(eval, scope, right, step));
}

static Value evaluate_ternary(Eval *eval, Scope *scope, const Node *node, Step *step) {
    Value condition = evaluate_now(eval, scope, node_child(node, FIELD_CONDITION));
    const Node *yes = node_child(node, FIELD_CONSEQUENCE);
    const Node *no = node_child(node, FIELD_ALTERNATIVE);
    Truth truth = value_truth(condition);
    if (truth != TRUTH_UNKNOWN) return step(eval, scope, truth == TRUTH_YES ? yes : no);
    Value first = evaluate_maybe(eval, scope, yes, step);
    return value_join(eval, first, evaluate_maybe(eval, scope, no, step));
}

static Value evaluate_binary(Eval *eval, Scope *scope, const Node *node) {
    if (is_logical(node->text)) return evaluate_logical(eval, scope, node, evaluate);
    Value left = evaluate_now(eval, scope, node_child(node, FIELD_LEFT));
    return apply_binary(eval, node->text, left,
                        evaluate_now(eval, scope, node_child(node, FIELD_RIGHT)));
}

static Value evaluate_unary(Eval *eval, Scope *scope, const Node *node) {
    const Node *operand = node->first;
    if (str_is(node->text, "void")) {
        evaluate_for_effect(eval, scope, operand);
        return value_undefined();
    }
    if (!str_is(node->text, "delete"))
        return apply_unary(eval, node->text, evaluate_now(eval, scope, operand));
    if (operand && (operand->kind == NODE_MEMBER || operand->kind == NODE_SUBSCRIPT)) {
        Value base = evaluate(eval, scope, node_child(operand, FIELD_OBJECT));
        delete_property(eval, base, evaluate_access_key(eval, scope, operand));
    }
    return value_boolean(true);
}

static Value evaluate_update(Eval *eval, Scope *scope, const Node *node) {
    if (!node->first) return eval_unknown(eval);
    Value before = eval_number(eval, evaluate(eval, scope, node->first));
    Value after = apply_binary(eval, str_slice(node->text, 0, 1), before, value_number(1));
    bind_pattern(eval, scope, node->first, after, BIND_ASSIGN);
    return node->first->start > node->start ? after : before;
}

static Value evaluate_assignment(Eval *eval, Scope *scope, const Node *node) {
    const Node *target = node_child(node, FIELD_LEFT);
    const Node *right = node_child(node, FIELD_RIGHT);
    Str sign = str_slice(node->text, 0, node->text.len - 1);
    Value value;
    if (sign.len == 0) {
        value = evaluate_named(eval, scope, right, target ? target->text : S(""));
    } else if (is_logical(sign)) {
        value = evaluate_logical(eval, scope, node, evaluate);
    } else {
        Value before = evaluate_now(eval, scope, target);
        value = apply_binary(eval, sign, before, evaluate_now(eval, scope, right));
    }
    bind_pattern(eval, scope, target, value, BIND_ASSIGN);
    return value;
}

static Value evaluate_yield(Eval *eval, Scope *scope, const Node *node) {
    Object *yields = eval->activation->yields;
    Value value = node->first ? evaluate(eval, scope, node->first) : value_undefined();
    ValueList items =
        node->flags & FLAG_STAR ? items_of(eval, value) : arguments_of(eval, 1, &value);
    for (size_t i = 0; yields && i < items.count; i++)
        list_add(eval, yields, with_presence(items.items[i], change_presence(eval, yields->born)));
    return eval_unknown(eval);
}

static Value evaluate_regex(Eval *eval, const Node *node) {
    const Node *pattern = node_child(node, FIELD_PATTERN);
    const Node *flags = node_child(node, FIELD_FLAGS);
    return pattern ? regex_new(eval, pattern->text, flags ? flags->text : S(""))
                   : eval_unknown(eval);
}

static Value evaluate_sequence(Eval *eval, Scope *scope, const Node *node) {
    const Node *part = node->first;
    for (; part && part->next; part = part->next) evaluate_for_effect(eval, scope, part);
    return evaluate(eval, scope, part);
}

Value eval_await(Eval *eval, Value value) {
    value = eval_force(eval, value);
    while (value_is(value, OBJECT_PROMISE)) value = eval_force(eval, value.object->items.items[0]);
    return value.kind == VALUE_UNKNOWN && value.unknown->is_object ? unknown_from(eval, value)
                                                                   : value;
}

static Value evaluate_await(Eval *eval, Scope *scope, const Node *node) {
    Value value = evaluate(eval, scope, node->first);
    if (value_is(value, OBJECT_PROMISE)) value = value.object->items.items[0];
    return value.kind == VALUE_LAZY ? lazy_new(eval, LAZY_AWAIT, value, S(""))
                                    : eval_await(eval, value);
}

static Value evaluate_kind(Eval *eval, Scope *scope, const Node *node) {
    switch (node->kind) {
    case NODE_IDENTIFIER: return scope_read(eval, scope, node->text);
    case NODE_THIS: return scope_call(scope) ? scope_call(scope)->self : eval_unknown(eval);
    case NODE_SUPER: return super_base(eval, scope);
    case NODE_META: return node->text.ptr[0] == 'i' ? import_meta(eval) : eval_unknown(eval);
    case NODE_UNDEFINED: return value_undefined();
    case NODE_NULL: return value_null();
    case NODE_TRUE: return value_boolean(true);
    case NODE_FALSE: return value_boolean(false);
    case NODE_NUMBER: return evaluate_number(eval, node);
    case NODE_STRING: return value_string(node->text);
    case NODE_TEMPLATE: return evaluate_template(eval, scope, node);
    case NODE_REGEX: return evaluate_regex(eval, node);
    case NODE_ARRAY: return eval_new_array(eval, evaluate_list(eval, scope, node->first));
    case NODE_OBJECT: return evaluate_object(eval, scope, node);
    case NODE_FUNCTION:
    case NODE_ARROW:
    case NODE_CLASS: return evaluate_named(eval, scope, node, S(""));
    case NODE_CALL:
    case NODE_NEW: return evaluate_call(eval, scope, node, false);
    case NODE_MEMBER:
    case NODE_SUBSCRIPT: return evaluate_access(eval, scope, node);
    case NODE_UNARY: return evaluate_unary(eval, scope, node);
    case NODE_UPDATE: return evaluate_update(eval, scope, node);
    case NODE_BINARY: return evaluate_binary(eval, scope, node);
    case NODE_TERNARY: return evaluate_ternary(eval, scope, node, evaluate);
    case NODE_ASSIGN: return evaluate_assignment(eval, scope, node);
    case NODE_COMPUTED:
    case NODE_SEQUENCE: return evaluate_sequence(eval, scope, node);
    case NODE_AWAIT: return evaluate_await(eval, scope, node);
    case NODE_YIELD: return evaluate_yield(eval, scope, node);
    case NODE_BROKEN: execute(eval, scope, node); return eval_unknown(eval);
    default: return eval_unknown(eval);
    }
}

static Value at_node(Eval *eval, Scope *scope, const Node *node, Step *step) {
    if (!node || !enter(eval)) return eval_unknown(eval);
    const Node *outer = eval->node;
    eval->node = node;
    Value value = present(step(eval, scope, node));
    eval->node = outer;
    leave(eval);
    return value;
}

Value evaluate(Eval *eval, Scope *scope, const Node *node) {
    return at_node(eval, scope, node, evaluate_kind);
}

static Value effect_of_kind(Eval *eval, Scope *scope, const Node *node) {
    if (node->kind == NODE_CALL || node->kind == NODE_NEW)
        return evaluate_call(eval, scope, node, true);
    if (node->kind == NODE_AWAIT) return evaluate_for_effect(eval, scope, node->first);
    if (node->kind == NODE_TERNARY) return evaluate_ternary(eval, scope, node, evaluate_for_effect);
    if (node->kind == NODE_BINARY && is_logical(node->text))
        return evaluate_logical(eval, scope, node, evaluate_for_effect);
    return evaluate_kind(eval, scope, node);
}

Value evaluate_for_effect(Eval *eval, Scope *scope, const Node *node) {
    return at_node(eval, scope, node, effect_of_kind);
}

Value evaluate_spread(Eval *eval, Scope *scope, const Node *node) {
    if (!node || node->kind != NODE_BINARY || !str_is(node->text, "&&"))
        return evaluate(eval, scope, node);
    Truth truth = value_truth(evaluate_now(eval, scope, node_child(node, FIELD_LEFT)));
    const Node *right = node_child(node, FIELD_RIGHT);
    if (truth != TRUTH_UNKNOWN)
        return truth == TRUTH_YES ? evaluate(eval, scope, right) : value_undefined();
    return value_join(eval, eval_new_object(eval), evaluate_maybe(eval, scope, right, evaluate));
}
