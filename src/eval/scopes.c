#include "eval/builtins/builtins.h"

Scope *scope_new(Eval *eval, Scope *parent) {
    Scope *scope = arena_new(eval->arena, Scope);
    scope->parent = parent;
    scope->module = parent ? parent->module : NULL;
    return scope;
}

Property *scope_find(const Scope *scope, Str name) {
    for (; scope; scope = scope->parent) {
        Property *variable = properties_find(&scope->variables, name);
        if (variable) return variable;
    }
    return NULL;
}

const Call *scope_call(const Scope *scope) {
    while (scope && !scope->call) scope = scope->parent;
    return scope ? scope->call : NULL;
}

Value scope_read(Eval *eval, Scope *scope, Str name) {
    const Property *variable = scope_find(scope, name);
    if (variable) {
        bool awaits_setup =
            (variable->flags & PROPERTY_UNSET) && variable->born < eval->setup_clock;
        return awaits_setup ? eval_unknown(eval) : variable->value;
    }
    if (str_is(name, "arguments") && scope_call(scope))
        return eval_new_array(eval, scope_call(scope)->arguments);
    Value value;
    if (module_variable(eval, scope->module, name, &value)) return value;
    return get_property(eval, value_object(eval->globals), name);
}
