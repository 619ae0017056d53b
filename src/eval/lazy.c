// Imports, and what is computed from them, are worked out only when a title or a condition needs
// them. That keeps the code under test from being read at all.
#include "eval/interpreter.h"

Value lazy_new(Eval *eval, LazyKind kind, Value base, Str key) {
    Lazy *lazy = arena_copy(eval->arena, (Lazy){kind, .base = base, .key = key,
                                                .source = eval->source, .node = eval->node});
    lazy->root = kind == LAZY_IMPORT ? lazy : base.lazy->root;
    return (Value){.kind = VALUE_LAZY, .lazy = lazy};
}

Value peek(Value value) {
    return value.kind == VALUE_LAZY && value.lazy->is_done ? value.lazy->result : value;
}

static Value member_of(Eval *eval, const Lazy *lazy, Value base) {
    Value member = get_property(eval, base, lazy->key);
    bool is_unknown_import = base.kind == VALUE_UNKNOWN && lazy->base.lazy->kind == LAZY_IMPORT;
    if (is_unknown_import && eval->hooks.stand_in) eval->hooks.stand_in(eval, lazy->key, &member);
    return member;
}

static Value compute(Eval *eval, const Lazy *lazy) {
    if (lazy->kind == LAZY_IMPORT) return load_import(eval, lazy);
    if (lazy->is_touched) return eval_unknown(eval);
    Value base = eval_force(eval, lazy->base);
    switch (lazy->kind) {
    case LAZY_DEFAULT: return default_export(eval, base);
    case LAZY_MEMBER: return member_of(eval, lazy, base);
    case LAZY_CALL: return call_value(eval, base, *lazy->call);
    case LAZY_EITHER: return value_join(eval, base, eval_force(eval, lazy->result));
    default: return eval_await(eval, base);
    }
}

static void take_effect(Eval *eval, void *effect) {
    eval_force(eval, *(const Value *)effect);
}

// Calls into a module that were put off must run before anything is read from it.
static void run_deferred_calls(Eval *eval, Lazy *root) {
    ValueList effects = root->effects;
    if (effects.count == 0) return;
    root->effects = (ValueList){0};
    eval_force(eval, (Value){.kind = VALUE_LAZY, .lazy = root});
    for (size_t i = 0; i < effects.count; i++)
        eval_under(eval, effects.items[i].presence, take_effect, &effects.items[i]);
}

// Kept apart, so that the usual value, which is not lazy, costs no more than a copy.
__attribute__((noinline)) static Value force_lazy(Eval *eval, Value value) {
    if (peek(value).kind == VALUE_LAZY) run_deferred_calls(eval, value.lazy->root);
    value = present(peek(value));
    if (value.kind != VALUE_LAZY) return value;
    Lazy *lazy = value.lazy;
    if (lazy->is_forcing || !enter(eval)) return eval_unknown(eval);
    Source *source = eval->source;
    const Node *node = eval->node;
    eval->source = lazy->source;
    eval->node = lazy->node;
    lazy->is_forcing = true;
    lazy->result = eval_force(eval, compute(eval, lazy));
    lazy->is_done = true;
    note_new_value(eval, lazy->result);
    eval->source = source;
    eval->node = node;
    leave(eval);
    return lazy->result;
}

Value eval_force(Eval *eval, Value value) {
    if (value.kind == VALUE_LAZY) return force_lazy(eval, value);
    return value.presence == PRESENT ? value : present(value);
}

static bool walks_or_changes_a_list(const Lazy *callee) {
    static const char *const names[] = {"forEach", "push",  "unshift", "splice", "sort",
                                        "reverse", "shift", "pop",     NULL};
    return callee->kind == LAZY_MEMBER && str_is_any(callee->key, names);
}

// Gives the imported call that made the callee's object, such as a server; or NULL.
static Lazy *maker_of(const Lazy *callee) {
    while (callee->kind != LAZY_IMPORT && callee->kind != LAZY_CALL) callee = callee->base.lazy;
    return callee->kind == LAZY_CALL ? (Lazy *)callee : NULL;
}

static bool must_call_now(Eval *eval, const Lazy *callee, const Call *call) {
    if (!eval->hooks.may_declare || walks_or_changes_a_list(callee)) return true;
    if (!source_of_lazy(eval, callee)) return true;
    bool has_callback = false;
    for (size_t i = 0; i < call->arguments.count; i++)
        has_callback |= value_is_callable(peek(call->arguments.items[i]));
    return import_may_declare(eval, callee, call->is_statement || has_callback) ||
           ((!maker_of(callee) || is_iteration(eval->node)) && is_given_declarer(eval, call));
}

bool defer_call(Eval *eval, Value function, const Call *call, Value *result) {
    if (function.kind != VALUE_LAZY || must_call_now(eval, function.lazy, call)) return false;
    eval->unknown_calls++;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Value argument = peek(call->arguments.items[i]);
        if (call->is_statement) note_escape(eval, argument);
        run_callback(eval, argument, false);
    }
    *result = lazy_new(eval, LAZY_CALL, function, S(""));
    result->lazy->call = arena_copy(eval->arena, *call);
    if (!call->is_statement) return true;
    Lazy *maker = maker_of(function.lazy);
    Lazy *root = function.lazy->root;

    if (!maker && !eval->condition.is_trial) {
        array_push(eval->arena, &root->effects,
                   with_presence(*result, eval->condition.since ? PRESENT_MAYBE : PRESENT));
    }
    for (; maker; maker = maker_of(maker->base.lazy)) maker->is_touched = true;
    return true;
}
