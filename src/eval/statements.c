#include "eval/interpreter.h"

void note_maybe_left(Eval *eval, Flow flow) {
    Activation *activation = eval->activation;
    if (flow == FLOW_THROW) {
        // Outside a try block, code after a throw matters only if the throw did not happen.
        eval->is_throwing = false;
        eval->unknown_calls++;
    } else if (flow != FLOW_NORMAL) {
        // Where a labelled jump lands is not followed; the condition lasts to the function's end.
        activation->maybe_left |= 1U << (activation->label.len ? FLOW_RETURN : flow);
    }
    activation->label = S("");
}

void end_condition(Eval *eval, Condition before, unsigned maybe_left_before) {
    eval->condition = before;
    if (eval->activation->maybe_left != maybe_left_before) begin_condition(eval);
}

static const Node *declaration_in(const Node *statement) {
    const Node *exported =
        statement->kind == NODE_EXPORT ? node_child(statement, FIELD_DECLARATION) : NULL;
    return exported ? exported : statement;
}

static void hoist(Eval *eval, Scope *scope, const Node *first) {
    for (const Node *statement = first; statement; statement = statement->next) {
        const Node *function = declaration_in(statement);
        if (function->kind != NODE_FUNCTION_DECLARATION) continue;
        bind_pattern(eval, scope, node_child(function, FIELD_NAME),
                     closure_new(eval, scope, function, S("")), BIND_LET);
    }
    for (const Node *statement = first; statement; statement = statement->next) {
        if (statement->kind == NODE_IMPORT) execute_import(eval, scope, statement);
    }
}

// In a try block, whatever follows a call of unknown code may not be reached.
static Flow execute_all(Eval *eval, Scope *scope, const Node *first, bool is_tried) {
    for (const Node *statement = first; statement; statement = statement->next) {
        uint32_t unknown_calls = eval->unknown_calls;
        Flow flow = execute(eval, scope, statement);
        if (eval->is_throwing && eval->try_depth > 0) return FLOW_THROW;
        eval->is_throwing = false;
        // The tests after a throw are still the file's tests.
        if (flow != FLOW_NORMAL && (flow != FLOW_THROW || scope->parent)) return flow;
        if (is_tried && eval->unknown_calls != unknown_calls) begin_condition(eval);
    }
    return FLOW_NORMAL;
}

static Flow execute_block(Eval *eval, Scope *scope, const Node *block, bool is_tried) {
    if (!block) return FLOW_NORMAL;
    const Node *first = document_statements(eval->source->document, block);
    hoist(eval, scope, first);
    return execute_all(eval, scope, first, is_tried);
}

Flow execute_body(Eval *eval, Scope *scope, const Node *block) {
    return execute_block(eval, scope, block, false);
}

static Flow execute_maybe(Eval *eval, Scope *scope, const Node *statement) {
    begin_condition(eval);
    Flow flow = execute(eval, scope, statement);
    bool has_label = eval->activation->label.len > 0;
    note_maybe_left(eval, flow);
    return has_label ? FLOW_NORMAL : flow;
}

static Flow execute_if(Eval *eval, Scope *scope, const Node *node) {
    Truth truth = value_truth(evaluate_now(eval, scope, node_child(node, FIELD_CONDITION)));
    const Node *yes = node_child(node, FIELD_CONSEQUENCE);
    const Node *no = node_child(node, FIELD_ALTERNATIVE);
    if (truth != TRUTH_UNKNOWN) return execute(eval, scope, truth == TRUTH_YES ? yes : no);
    Condition before = eval->condition;
    unsigned maybe_left = eval->activation->maybe_left;
    Flow first = execute_maybe(eval, scope, yes);
    Flow second = execute_maybe(eval, scope, no);
    end_condition(eval, before, maybe_left);
    return first == second && first != FLOW_THROW ? first : FLOW_NORMAL;
}

static Flow execute_cases(Eval *eval, Scope *scope, const Node *clause) {
    Flow flow = FLOW_NORMAL;
    for (; clause && flow == FLOW_NORMAL; clause = clause->next)
        flow = execute_all(eval, scope, node_child(clause, FIELD_BODY), false);
    return flow == FLOW_BREAK && eval->activation->label.len == 0 ? FLOW_NORMAL : flow;
}

static void execute_any_case(Eval *eval, Scope *scope, const Node *first) {
    for (const Node *clause = first; clause; clause = clause->next) {
        begin_condition(eval);
        note_maybe_left(eval, execute_all(eval, scope, node_child(clause, FIELD_BODY), false));
    }
}

static Flow execute_switch(Eval *eval, Scope *outer, const Node *node) {
    Value subject = evaluate_now(eval, outer, node_child(node, FIELD_VALUE));
    const Node *body = node_child(node, FIELD_BODY);
    Scope *scope = scope_new(eval, outer);
    const Node *chosen = NULL;
    Truth fits = TRUTH_NO;
    for (const Node *clause = body ? body->first : NULL; clause && fits == TRUTH_NO;
         clause = clause->next) {
        const Node *value = node_child(clause, FIELD_VALUE);
        if (value) fits = value_equals(subject, evaluate_now(eval, scope, value));
        if (!value || fits == TRUTH_YES) chosen = clause;
    }
    Condition before = eval->condition;
    unsigned maybe_left = eval->activation->maybe_left;
    Flow flow = FLOW_NORMAL;
    if (fits == TRUTH_UNKNOWN)
        execute_any_case(eval, scope, body->first);
    else
        flow = execute_cases(eval, scope, chosen);
    eval->activation->maybe_left &= ~(1U << FLOW_BREAK) | maybe_left;
    end_condition(eval, before, maybe_left);
    return flow;
}

static Flow execute_catch(Eval *eval, Scope *outer, const Node *handler) {
    Scope *scope = scope_new(eval, outer);
    eval->is_throwing = false;
    bind_pattern(eval, scope, node_child(handler, FIELD_PARAMETER), eval_unknown(eval),
                 BIND_PARAMETER);
    return execute_body(eval, scope, node_child(handler, FIELD_BODY));
}

static Flow execute_try(Eval *eval, Scope *scope, const Node *node) {
    const Node *handler = node_child(node, FIELD_HANDLER);
    Condition before = eval->condition;
    unsigned maybe_left = eval->activation->maybe_left;
    uint32_t unknown_calls = eval->unknown_calls;
    eval->try_depth += handler != NULL;
    Flow flow =
        execute_block(eval, scope_new(eval, scope), node_child(node, FIELD_BODY), handler != NULL);
    eval->try_depth -= handler != NULL;
    if (handler && flow == FLOW_THROW) {
        eval->condition = before;
        flow = execute_catch(eval, scope, handler);
    } else if (handler && eval->unknown_calls != unknown_calls) {
        note_maybe_left(eval, flow);
        begin_condition(eval);
        Flow caught = execute_catch(eval, scope, handler);
        note_maybe_left(eval, caught);
        if (caught != flow && caught != FLOW_THROW) flow = FLOW_NORMAL;
    }
    end_condition(eval, before, maybe_left);
    Flow last = execute(eval, scope, node_child(node, FIELD_FINALIZER));
    return last == FLOW_NORMAL ? flow : last;
}

static Flow execute_return(Eval *eval, Scope *scope, const Node *node) {
    Activation *activation = eval->activation;
    Value value = node->first ? evaluate_result(eval, scope, node->first) : value_undefined();
    activation->result =
        activation->has_result ? value_join(eval, activation->result, value) : value;
    activation->has_result = true;
    return FLOW_RETURN;
}

static Flow execute_labeled(Eval *eval, Scope *scope, const Node *node) {
    const Node *body = node_child(node, FIELD_BODY);
    Str label = node->first ? node->first->text : S("");
    Flow flow = body && node_is_loop(body) ? execute_loop(eval, scope, body, label)
                                           : execute(eval, scope, body);
    if (flow != FLOW_BREAK || !str_eq(eval->activation->label, label)) return flow;
    eval->activation->label = S("");
    return FLOW_NORMAL;
}

static void declare_namespace(Eval *eval, Scope *scope, const Node *node) {
    const Node *name = node_child(node, FIELD_NAME);
    if (!name) return;
    const Property *merged = properties_find(&scope->variables, name->text);
    Value object =
        merged && merged->value.kind == VALUE_OBJECT ? merged->value : eval_new_object(eval);
    bind_pattern(eval, scope, name, object, BIND_LET);
    Scope *inner = scope_new(eval, scope);
    inner->exports = object.object;
    execute_body(eval, inner, node_child(node, FIELD_BODY));
}

static Flow execute_kind(Eval *eval, Scope *scope, const Node *node) {
    switch (node->kind) {
    case NODE_BLOCK: return execute_body(eval, scope_new(eval, scope), node);
    case NODE_EXPRESSION_STATEMENT: return execute(eval, scope, node->first);
    case NODE_BROKEN:
        for (const Node *part = node->first; part; part = part->next) execute(eval, scope, part);
        break;
    case NODE_DECLARATION: declare_variables(eval, scope, node); break;
    case NODE_CLASS_DECLARATION:
        bind_pattern(eval, scope, node_child(node, FIELD_NAME), class_new(eval, scope, node, S("")),
                     BIND_LET);
        break;
    case NODE_ENUM: declare_enum(eval, scope, node); break;
    case NODE_NAMESPACE: declare_namespace(eval, scope, node); break;
    case NODE_IF: return execute_if(eval, scope, node);
    case NODE_SWITCH: return execute_switch(eval, scope, node);
    case NODE_FOR:
    case NODE_FOR_EACH:
    case NODE_WHILE:
    case NODE_DO: return execute_loop(eval, scope, node, S(""));
    case NODE_TRY: return execute_try(eval, scope, node);
    case NODE_LABELED: return execute_labeled(eval, scope, node);
    case NODE_RETURN: return execute_return(eval, scope, node);
    case NODE_THROW: eval->is_throwing = true; return FLOW_THROW;
    case NODE_BREAK:
    case NODE_CONTINUE:
        eval->activation->label = node->first ? node->first->text : S("");
        return node->kind == NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
    case NODE_EXPORT: execute_export(eval, scope, node); break;
    case NODE_FUNCTION_DECLARATION:
    case NODE_IMPORT: break;
    default: evaluate_for_effect(eval, scope, node);
    }
    return FLOW_NORMAL;
}

Flow execute(Eval *eval, Scope *scope, const Node *statement) {
    if (!statement || !enter(eval)) return FLOW_NORMAL;
    if (eval->busy == 0) renew_budget(eval);
    const Node *outer = eval->node;
    eval->node = statement;
    Flow flow = execute_kind(eval, scope, statement);
    eval->node = outer;
    leave(eval);
    return flow;
}
