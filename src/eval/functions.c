// The project's own functions.
#include "eval/interpreter.h"

Value closure_new(Eval *eval, Scope *scope, const Node *node, Str name) {
    Object *function = object_new(eval, OBJECT_FUNCTION);
    const Node *own_name = node->kind == NODE_METHOD ? NULL : node_child(node, FIELD_NAME);
    if (own_name && (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS)) {
        scope = scope_new(eval, scope);
        properties_define(eval, &scope->variables, own_name->text, value_object(function));
    }
    function->closure = arena_copy(
        eval->arena,
        (Closure){.node = node, .scope = scope, .name = own_name ? own_name->text : name});
    return value_object(function);
}

Value closure_property(Eval *eval, Object *function, Str key) {
    if (str_is(key, "name")) return value_string(function->closure->name);
    if (str_is(key, "length")) return eval_unknown(eval);
    if (!str_is(key, "prototype")) return value_undefined();
    Value prototype = eval_new_object(eval);
    prototype.object->born = function->born;
    object_define(eval, prototype.object, S("constructor"), value_object(function),
                  PROPERTY_HIDDEN);
    object_define(eval, function, key, prototype, PROPERTY_HIDDEN);
    return prototype;
}

// TypeScript's `constructor(private name)`.
static void assign_parameter_properties(Eval *eval, Scope *scope, const Node *first, Value self) {
    for (const Node *parameter = first; parameter; parameter = parameter->next) {
        const Node *name =
            parameter->flags & FLAG_MODIFIED ? node_child(parameter, FIELD_PATTERN) : NULL;
        if (name) eval_set(eval, self, name->text, scope_read(eval, scope, name->text));
    }
}

static void bind_parameters(Eval *eval, Scope *scope, const Node *function, const Call *call) {
    const Node *list = node_child(function, FIELD_PARAMETERS);
    if (list) {
        bind_list(eval, scope, list->first, call->arguments, BIND_PARAMETER);
        if (call->is_new) assign_parameter_properties(eval, scope, list->first, call->self);
        return;
    }
    const Node *only = node_child(function, FIELD_PARAMETER);
    if (!only) return;
    Node alone = *only;
    alone.next = NULL;
    bind_list(eval, scope, &alone, call->arguments, BIND_PARAMETER);
}

Value evaluate_result(Eval *eval, Scope *scope, const Node *node) {
    return eval->activation->is_statement ? evaluate_for_effect(eval, scope, node)
                                          : evaluate(eval, scope, node);
}

static Value run_body(Eval *eval, Scope *scope, const Node *body) {
    Activation *activation = eval->activation;
    if (!body || body->kind != NODE_BLOCK) return evaluate_result(eval, scope, body);
    Flow flow = execute_body(eval, scope, body);
    if (activation->yields) return value_object(activation->yields);
    if (!activation->has_result) return flow == FLOW_THROW ? eval_unknown(eval) : value_undefined();
    return flow == FLOW_NORMAL ? value_join(eval, activation->result, value_undefined())
                               : activation->result;
}

// Recursion that an unknown value steers would never reach its base case.
static bool recurses_blindly(const Eval *eval, const Call *call) {
    const Closure *closure = call->callee->closure;
    if (closure->active_calls == 0 || closure->condition_at_entry == eval->condition.since)
        return false;
    for (size_t i = 0; i < call->arguments.count; i++) {
        if (call->arguments.items[i].kind == VALUE_UNKNOWN) return true;
    }
    return closure->active_calls >= 4;
}

static bool must_give_up(Eval *eval, const Call *call) {
    if (recurses_blindly(eval, call)) return true;
    if (!is_over_budget(eval)) return false;
    return call->callee->closure->active_calls > 0 ||
           !eval_may_declare(eval, value_object(call->callee));
}

Value closure_call(Eval *eval, const Call *call) {
    if (must_give_up(eval, call)) return eval_unknown(eval);
    Closure *closure = call->callee->closure;
    const Node *node = closure->node;
    Scope *scope = scope_new(eval, closure->scope);
    scope->holds_vars = true;
    if (node->kind != NODE_ARROW) scope->call = arena_copy(eval->arena, *call);

    Activation activation = {.is_statement = call->is_statement};
    if (node->flags & FLAG_STAR) activation.yields = object_new(eval, OBJECT_ARRAY);
    Activation *outer = eval->activation;
    Source *source = eval->source;
    const Node *outer_node = eval->node;
    Condition condition = eval->condition;
    uint32_t condition_at_entry = closure->condition_at_entry;
    eval->activation = &activation;
    eval->source = scope->module->source;
    eval->node = node;
    closure->condition_at_entry = condition.since;
    closure->active_calls++;

    bind_parameters(eval, scope, node, call);
    Value result = run_body(eval, scope, node_child(node, FIELD_BODY));

    closure->active_calls--;
    closure->condition_at_entry = condition_at_entry;
    eval->condition = condition;
    eval->node = outer_node;
    eval->source = source;
    eval->activation = outer;
    return node->flags & FLAG_ASYNC && !activation.yields
               ? object_wrap(eval, OBJECT_PROMISE, result)
               : result;
}
