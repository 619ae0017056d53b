// Calling any kind of value.
#include "eval/interpreter.h"

Value call_argument(Eval *eval, const Call *call, size_t index) {
    for (size_t i = 0; i <= index && i < call->arguments.count; i++) {
        Value argument = call->arguments.items[i];
        if (argument.presence != PRESENT) return unknown_from(eval, argument);
        if (i == index) return eval_force(eval, argument);
    }
    return value_undefined();
}

Value native_new(Eval *eval, const Native *native, void *data) {
    Object *object = object_new(eval, OBJECT_NATIVE);
    object->native = native;
    object->data = data;
    return value_object(object);
}

Value call_inert(Eval *eval, const Call *call) {
    (void)call;
    return eval_unknown(eval);
}

static Value get_inert(Eval *eval, Object *self, Str key) {
    (void)eval, (void)key;
    return value_object(self);
}

Value native_inert(Eval *eval) {
    static const Native inert = {.name = "", .call = call_inert, .get = get_inert};
    return native_new(eval, &inert, NULL);
}

static void call_blindly(Eval *eval, void *function) {
    ValueList arguments = {0};
    array_push(eval->arena, &arguments, with_presence(eval_unknown(eval), PRESENT_MANY));
    call_value(eval, value_object(function),
               (Call){.self = eval_unknown(eval), .arguments = arguments, .is_statement = true});
}

// Unknown code may fill an empty container that it is given. It rarely changes a full one, and
// assuming so would lose most titles.
void note_escape(Eval *eval, Value argument) {
    if (argument.kind != VALUE_OBJECT) return;
    Object *object = argument.object;
    if (object->items.count > 0 || object->properties.list.count > 0) return;
    if (object->kind == OBJECT_PLAIN) object->is_open = true;
    if (object->kind == OBJECT_ARRAY || object->kind == OBJECT_MAP || object->kind == OBJECT_SET)
        list_forget(eval, object);
}

bool is_iteration(const Node *call) {
    static const char *const names[] = {"forEach", "map",   "flatMap", "reduce",
                                        "each",    "times", NULL};
    const Node *callee = call && call->kind == NODE_CALL ? node_child(call, FIELD_CALLEE) : NULL;
    const Node *key = callee && callee->kind == NODE_MEMBER ? node_child(callee, FIELD_KEY) : NULL;
    return key && str_is_any(key->text, names);
}

void run_callback(Eval *eval, Value argument, bool iterates) {
    if (!value_is(argument, OBJECT_FUNCTION)) return;
    Closure *closure = argument.object->closure;
    // One run stands for all, however often a callback is passed along.
    if (!iterates && (closure->was_run_blindly || !eval_may_declare(eval, argument))) return;
    closure->was_run_blindly |= !eval->condition.is_trial;
    eval_under(eval, PRESENT_MANY, call_blindly, argument.object);
}

// `withPlugin(config)` is unknown, but a reader of configs can still use the argument.
static Value wrapping(Eval *eval, Value result, const Call *call) {
    if (!eval->hooks.keeps_wrapped) return result;
    ValueList wrapped = {0};
    for (size_t i = 0; i < call->arguments.count; i++) {
        Value argument = call_argument(eval, call, i);
        if (argument.kind == VALUE_OBJECT ||
            (argument.kind == VALUE_UNKNOWN && argument.unknown->wrapped))
            array_push(eval->arena, &wrapped, argument);
    }
    if (!wrapped.count) return result;
    Object *list = eval_new_array(eval, wrapped).object;
    return unknown_new(eval, (Unknown){eval->source, eval->node, .wrapped = list});
}

Value call_unknown(Eval *eval, const Call *call) {
    bool is_offered = call->is_statement && eval->hooks.unknown_call;
    if (is_offered && eval->hooks.unknown_call(eval, call)) return eval_unknown(eval);
    eval->unknown_calls++;
    lose_call(eval, call);
    if (call->is_statement && !eval->first_unknown_call.path.len)
        eval->first_unknown_call = eval_location(eval, eval_unknown(eval));
    bool iterates = is_iteration(eval->node);
    for (size_t i = 0; i < call->arguments.count; i++) {
        Value argument = peek(call->arguments.items[i]);
        note_escape(eval, argument);
        run_callback(eval, argument, iterates);
        if (!value_is(argument, OBJECT_PLAIN)) continue;
        const Properties *options = &argument.object->properties;
        for (size_t j = 0; j < options->list.count; j++, eval->steps++)
            run_callback(eval, options->list.items[j]->value, false);
    }
    return call->is_new ? unknown_object(eval)
                        : wrapping(eval, unknown_from(eval, call->self), call);
}

static Value call_either(Eval *eval, const Object *choice, Call call) {
    Condition before = eval->condition;
    Value results[2];
    for (size_t i = 0; i < 2; i++) {
        begin_condition(eval);
        results[i] = call_value(eval, choice->items.items[i], call);
    }
    eval->condition = before;
    return value_join(eval, results[0], results[1]);
}

static Value call_forced(Eval *eval, Value function, Call call) {
    if (!value_is_callable(function)) return call_unknown(eval, &call);
    call.callee = function.object;
    if (function.object->kind == OBJECT_CHOICE) return call_either(eval, function.object, call);
    if (function.object->kind == OBJECT_NATIVE) {
        call.self = eval_force(eval, call.self);
        Value result = function.object->native->call(eval, &call);
        // The unknown may be one of a collection's items, as that of `map.get(key)` is.
        if (result.kind == VALUE_UNKNOWN && call.self.kind == VALUE_OBJECT &&
            call.self.object->kind != OBJECT_NATIVE && call.self.object->items.count > 0)
            lose_call(eval, &call);
        return result;
    }
    eval->busy++;
    Value result = haste_call(eval, &call, call.is_new ? construct : closure_call);
    eval->busy--;
    return result;
}

Value call_value(Eval *eval, Value function, Call call) {
    if (!enter(eval)) return eval_unknown(eval);
    Value result = present(call_forced(eval, eval_force(eval, function), call));
    leave(eval);
    return result;
}

Value eval_call(Eval *eval, Value function, ValueList arguments) {
    return eval_force(eval, call_value(eval, function, (Call){.arguments = arguments}));
}

void eval_callback(Eval *eval, Value function, ValueList arguments, Condition condition,
                   CallbackTime time) {
    Condition before = eval->condition;
    uint32_t setup_clock = eval->setup_clock;
    uint32_t try_depth = eval->try_depth;
    eval->condition = condition;
    eval->try_depth = 0;
    if (time == CALLBACK_AFTER_SETUP && setup_clock == 0) eval->setup_clock = ++eval->clock;
    function = eval_force(eval, function);
    Call call = {.self = native_inert(eval), .arguments = arguments, .is_statement = true};
    if (!value_is(function, OBJECT_FUNCTION)) {
        call_value(eval, function, call);
    } else {
        // The callback is not counted as busy, so each of its statements renews the budget.
        call.callee = function.object;
        closure_call(eval, &call);
    }
    eval->is_throwing = false;
    eval->try_depth = try_depth;
    eval->setup_clock = setup_clock;
    eval->condition = before;
}

static Value callee_by_name(Eval *eval, Scope *scope, const Node *node) {
    Value value = evaluate(eval, scope, node);
    Value stand_in;
    if (value.kind != VALUE_LAZY && value.kind != VALUE_UNKNOWN) return value;
    const Property *variable = scope_find(scope, node->text);
    if (!variable || (variable->flags & PROPERTY_PARAMETER)) return value;
    if (!eval->hooks.stand_in || !eval->hooks.stand_in(eval, node->text, &stand_in)) return value;
    value = eval_force(eval, value);
    return value.kind == VALUE_UNKNOWN ? stand_in : value;
}

static Value evaluate_callee(Eval *eval, Scope *scope, const Node *node, Value *self) {
    if (node && node->kind == NODE_IDENTIFIER) return callee_by_name(eval, scope, node);
    if (!node || (node->kind != NODE_MEMBER && node->kind != NODE_SUBSCRIPT))
        return evaluate(eval, scope, node);
    const Node *object = node_child(node, FIELD_OBJECT);
    Value base = evaluate_callee(eval, scope, object, &(Value){0});
    *self =
        object && object->kind == NODE_SUPER && scope_call(scope) ? scope_call(scope)->self : base;
    return access_property(eval, node, base, evaluate_access_key(eval, scope, node));
}

static ValueList evaluate_arguments(Eval *eval, Scope *scope, const Node *call) {
    const Node *list = node_child(call, FIELD_ARGUMENTS);
    if (!list) return (ValueList){0};
    return list->kind == NODE_TEMPLATE ? evaluate_tagged(eval, scope, list)
                                       : evaluate_list(eval, scope, list->first);
}

static Value call_import(Eval *eval, const Call *call) {
    Value specifier = call_argument(eval, call, 0);
    if (specifier.kind != VALUE_STRING) return import_unknown(eval, call);
    return object_wrap(eval, OBJECT_PROMISE,
                       import_module(eval, specifier.string, call->is_statement));
}

Value evaluate_call(Eval *eval, Scope *scope, const Node *node, bool is_statement) {
    const Node *callee = node_child(node, FIELD_CALLEE);
    if (callee && callee->kind == NODE_SUPER)
        return call_super(eval, scope, evaluate_arguments(eval, scope, node));
    Call call = {.is_new = node->kind == NODE_NEW, .is_statement = is_statement};
    Value function = peek(evaluate_callee(eval, scope, callee, &call.self));
    if (value_is_nullish(function) && is_optional_chain(node)) return value_undefined();
    call.arguments = evaluate_arguments(eval, scope, node);
    Frame frame = {eval->frame, eval->source, node};
    eval->frame = &frame;
    Value result;
    if (callee && callee->kind == NODE_IMPORT_KEYWORD)
        result = call_import(eval, &call);
    else if (!defer_call(eval, function, &call, &result))
        result = call_value(eval, function, call);
    eval->frame = frame.outer;
    return result;
}
