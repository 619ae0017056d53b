// Loops are unrolled while their course is known. From where it is not, one turn stands for all.
#include "eval/interpreter.h"

typedef struct {
    const Node *node;
    Scope *scope;
    Str label;
    Value item; // of a for...of or for...in
    Flow flow;  // how the last turn ended
    Condition condition;
    unsigned maybe_left;
    Turns turns;
} Loop;

static Binding binding_of(const Node *node) {
    if (node->flags & FLAG_VAR) return BIND_VAR;
    return node->flags & (FLAG_LET | FLAG_CONST) ? BIND_LET : BIND_ASSIGN;
}

// Each turn has its own copy of the `let` variables, which its closures keep.
static void advance(Eval *eval, Loop *loop) {
    const Properties *variables = &loop->scope->variables;
    if (variables->list.count) loop->scope = scope_new(eval, loop->scope->parent);
    for (size_t i = 0; i < variables->list.count; i++) {
        const Property *variable = variables->list.items[i];
        Property *copy =
            properties_define(eval, &loop->scope->variables, variable->key, variable->value);
        if (variable->born < eval->condition.repeats_since) copy->born = variable->born;
    }
    const Node *increment = node_child(loop->node, FIELD_INCREMENT);
    if (increment) evaluate_for_effect(eval, loop->scope, increment);
}

static void take_turn(Eval *eval, void *context) {
    Loop *loop = context;
    Activation *activation = eval->activation;
    Condition before = eval->condition;
    unsigned maybe_left = activation->maybe_left;
    Scope *scope = loop->scope;
    if (loop->node->kind == NODE_FOR_EACH) {
        scope = scope_new(eval, scope);
        bind_pattern(eval, scope, node_child(loop->node, FIELD_LEFT), loop->item,
                     binding_of(loop->node));
    }
    loop->flow = execute(eval, scope, node_child(loop->node, FIELD_BODY));
    if (loop->flow == FLOW_CONTINUE &&
        (activation->label.len == 0 || str_eq(activation->label, loop->label))) {
        activation->label = S("");
        loop->flow = FLOW_NORMAL;
    }
    activation->maybe_left &= ~(1U << FLOW_CONTINUE) | loop->maybe_left;
    end_condition(eval, before, maybe_left);
    if (loop->flow == FLOW_NORMAL && loop->node->kind == NODE_FOR) advance(eval, loop);
}

static void take_turn_under(Eval *eval, Loop *loop, Presence presence) {
    Condition before = eval->condition;
    unsigned maybe_left = eval->activation->maybe_left;
    if (loop->turns.is_skipped) lose_code(eval, loop->scope, loop->node);
    eval_under(eval, presence, take_turn, loop);
    if (presence == PRESENT) return;
    note_maybe_left(eval, loop->flow);
    loop->flow = FLOW_NORMAL;
    end_condition(eval, before, maybe_left);
}

static void run_for_each(Eval *eval, Loop *loop) {
    Value subject = evaluate_now(eval, loop->scope, node_child(loop->node, FIELD_RIGHT));
    ValueList items =
        str_is(loop->node->text, "in") ? eval_keys(eval, subject) : items_of(eval, subject);
    for (size_t i = 0; i < items.count && loop->flow == FLOW_NORMAL; i++) {
        bool gives_up = loop_gives_up(eval, &loop->turns);
        if (gives_up) lose_values(eval, items);
        loop->item = gives_up ? with_presence(eval_unknown(eval), PRESENT_MANY) : items.items[i];
        take_turn_under(eval, loop, loop->item.presence);
        if (gives_up) return;
    }
}

static Truth goes_on(Eval *eval, const Loop *loop) {
    const Node *condition = node_child(loop->node, FIELD_CONDITION);
    if (condition && condition->kind == NODE_EXPRESSION_STATEMENT) condition = condition->first;
    if (condition && condition->kind != NODE_TRUE)
        return value_truth(evaluate_now(eval, loop->scope, condition));
    // Only a break ends this loop, and an undecided one may already have.
    return eval->activation->maybe_left == loop->maybe_left ? TRUTH_YES : TRUTH_UNKNOWN;
}

static void run_while(Eval *eval, Loop *loop) {
    execute(eval, loop->scope, node_child(loop->node, FIELD_INITIALIZER));
    if (loop->node->kind == NODE_DO) take_turn(eval, loop);
    while (loop->flow == FLOW_NORMAL) {
        Truth truth = goes_on(eval, loop);
        if (truth == TRUTH_NO) return;
        eval->steps++;
        if (truth == TRUTH_UNKNOWN || loop_gives_up(eval, &loop->turns)) {
            take_turn_under(eval, loop, PRESENT_MANY);
            return;
        }
        take_turn(eval, loop);
    }
}

Flow execute_loop(Eval *eval, Scope *scope, const Node *node, Str label) {
    Activation *activation = eval->activation;
    Loop loop = {node, scope_new(eval, scope), label, .condition = eval->condition,
                 .maybe_left = activation->maybe_left};
    eval->busy++;
    if (node->kind == NODE_FOR_EACH)
        run_for_each(eval, &loop);
    else
        run_while(eval, &loop);
    eval->busy--;
    activation->maybe_left &= ~(1U << FLOW_BREAK) | loop.maybe_left;
    end_condition(eval, loop.condition, loop.maybe_left);
    return loop.flow == FLOW_BREAK && activation->label.len == 0 ? FLOW_NORMAL : loop.flow;
}
