// Imports, and what is computed from them, are worked out only when a title or a condition needs
// them. That keeps the code under test from being read at all.
#include "eval/interpreter.h"

enum { HELPER_HOPS = 2 };

Value lazy_new(Eval *eval, LazyKind kind, Value base, Str key) {
    Lazy *lazy = arena_new(eval->arena, Lazy);
    *lazy = (Lazy){kind, .base = base, .key = key, .source = eval->source, .node = eval->node};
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

static Value work_out(Eval *eval, const Lazy *lazy) {
    if (lazy->kind == LAZY_IMPORT) return load_import(eval, lazy);
    Value base = eval_force(eval, lazy->base);
    switch (lazy->kind) {
    case LAZY_DEFAULT: return default_export(eval, base);
    case LAZY_MEMBER: return member_of(eval, lazy, base);
    case LAZY_CALL: return call_value(eval, base, *lazy->call);
    case LAZY_EITHER: return value_join(eval, base, eval_force(eval, lazy->result));
    default: return eval_await(eval, base);
    }
}

Value eval_force(Eval *eval, Value value) {
    value = present(peek(value));
    if (value.kind != VALUE_LAZY) return value;
    Lazy *lazy = value.lazy;
    if (lazy->is_forcing || !enter(eval)) return eval_unknown(eval);
    Source *source = eval->source;
    const Node *node = eval->node;
    eval->source = lazy->source;
    eval->node = lazy->node;
    lazy->is_forcing = true;
    lazy->result = eval_force(eval, work_out(eval, lazy));
    lazy->is_done = true;
    eval->source = source;
    eval->node = node;
    leave(eval);
    return lazy->result;
}

static bool source_may_declare(Eval *eval, Source *source, int hops) {
    if (!source || !source->document) return false;
    if (eval->hooks.may_declare(source)) return true;
    const StrList *imports = &source->document->outline.imports;
    for (size_t i = 0; hops > 0 && i < imports->count; i++) {
        if (source_may_declare(eval, import_source(eval, source, imports->items[i]), hops - 1))
            return true;
    }
    return false;
}

static bool import_may_declare(Eval *eval, const Lazy *lazy, int hops) {
    return source_may_declare(eval, import_source(eval, lazy->root->source, lazy->root->key), hops);
}

static bool may_declare(Eval *eval, Value value, bool looks_inside);

static bool mention_may_declare(Eval *eval, const Closure *closure, Mention mention) {
    Str name = {closure->scope->module->source->text.ptr + mention.start, mention.length};
    if (mention.is_method)
        return eval->hooks.declaring_method && str_is(name, eval->hooks.declaring_method);
    const Property *variable = scope_find(closure->scope, name);
    if (!variable) variable = properties_find(&eval->globals->properties, name);
    Value value;
    if (variable && may_declare(eval, variable->value, mention.is_called)) return true;
    if (!variable)
        return eval->hooks.global && eval->hooks.global(eval, name, &value) &&
               may_declare(eval, value, false);
    bool is_undecided = variable->value.kind == VALUE_LAZY || variable->value.kind == VALUE_UNKNOWN;
    return is_undecided && mention.is_called && eval->hooks.stand_in &&
           eval->hooks.stand_in(eval, name, &value);
}

static bool closure_may_declare(Eval *eval, Closure *closure) {
    if (closure->visited == eval->search) return false;
    closure->visited = eval->search;
    const Document *document = closure->scope->module->source->document;
    for (size_t i = document_first_mention(document, closure->node->start);
         i < document->outline.mentions.count; i++) {
        Mention mention = document->outline.mentions.items[i];
        if (mention.start >= closure->node->end) break;
        if (mention_may_declare(eval, closure, mention)) return true;
    }
    return false;
}

static bool object_may_declare(Eval *eval, Object *object, bool looks_inside) {
    if (object->kind == OBJECT_NATIVE) return object->native->declares;
    if (object->kind == OBJECT_FUNCTION) return closure_may_declare(eval, object->closure);
    if (object->kind == OBJECT_CHOICE) {
        return may_declare(eval, object->items.items[0], false) ||
               may_declare(eval, object->items.items[1], false);
    }
    enum { MOST_MEMBERS = 64 };
    for (; looks_inside && object; object = object->prototype) {
        for (size_t i = 0; i < object->properties.list.count && i < MOST_MEMBERS; i++) {
            if (may_declare(eval, object->properties.list.items[i]->value, false)) return true;
        }
    }
    return false;
}

static bool may_declare(Eval *eval, Value value, bool looks_inside) {
    value = peek(value);
    if (value.kind == VALUE_LAZY) return import_may_declare(eval, value.lazy, 0);
    if (value.kind != VALUE_OBJECT || !enter(eval)) return false;
    bool may = object_may_declare(eval, value.object, looks_inside);
    leave(eval);
    return may;
}

bool eval_may_declare(Eval *eval, Value function) {
    eval->search++;
    return eval->hooks.may_declare && may_declare(eval, function, false);
}

static bool changes_its_object(const Lazy *callee) {
    static const char *const names[] = {"forEach", "push",  "unshift", "splice", "sort",
                                        "reverse", "shift", "pop",     NULL};
    return callee->kind == LAZY_MEMBER && str_is_any(callee->key, names);
}

static bool must_call_now(Eval *eval, const Lazy *callee, const Call *call) {
    if (!eval->hooks.may_declare || changes_its_object(callee)) return true;
    if (!import_source(eval, callee->root->source, callee->root->key)) return true;
    bool has_callback = false;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Value argument = peek(call->arguments.items[i]);
        if (value_is(argument, OBJECT_NATIVE) && argument.object->native->enables) return true;
        eval->search++;
        if (argument.kind == VALUE_OBJECT && may_declare(eval, argument, true)) return true;
        has_callback |= value_is_callable(argument);
    }
    return import_may_declare(eval, callee, call->is_statement || has_callback ? HELPER_HOPS : 0);
}

bool defer_call(Eval *eval, Value function, const Call *call, Value *result) {
    if (function.kind != VALUE_LAZY || must_call_now(eval, function.lazy, call)) return false;
    eval->unknown_calls++;
    for (size_t i = 0; call->is_statement && i < call->arguments.count; i++)
        give_away(eval, peek(call->arguments.items[i]));
    *result = lazy_new(eval, LAZY_CALL, function, S(""));
    result->lazy->call = memcpy(arena_new(eval->arena, Call), call, sizeof *call);
    return true;
}
