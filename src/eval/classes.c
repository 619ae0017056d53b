// Classes, methods and `new`.
#include "eval/interpreter.h"
#include "eval/reflect.h"

static const Node *members_of(const Node *class_node) {
    const Node *body = node_child(class_node, FIELD_BODY);
    return body ? body->first : NULL;
}

static bool is_constructor(const Node *member) {
    const Node *name = member->kind == NODE_METHOD ? node_child(member, FIELD_NAME) : NULL;
    return name && str_is(name->text, "constructor");
}

void define_method(Eval *eval, Scope *scope, Object *target, const Node *method, Object *owner) {
    Str key;
    if (!key_text(eval, evaluate_key(eval, scope, node_child(method, FIELD_NAME)), &key)) {
        target->is_open = true;
    } else if (!(method->flags & FLAG_SET)) {
        Value function =
            closure_new(eval, scope, method, key.len && key.ptr[0] == HOLE_CLOSE ? S("") : key);
        function.object->closure->owner = owner;
        object_define(eval, target, key, function,
                      (owner ? PROPERTY_HIDDEN : 0) |
                          (method->flags & FLAG_GET ? PROPERTY_GETTER : 0));
    }
}

// With `statics`, also runs the static blocks between them.
static void define_fields(Eval *eval, Object *class_object, Value self, bool statics) {
    const Closure *closure = class_object->closure;
    Scope *scope = scope_new(eval, closure->scope);
    scope->call = arena_copy(eval->arena, (Call){.callee = class_object, .self = self});
    Source *source = eval->source;
    eval->source = scope->module->source;
    for (const Node *member = members_of(closure->node); member; member = member->next) {
        if (statics && member->kind == NODE_BLOCK) execute(eval, scope, member);
        const Node *value = member->kind == NODE_FIELD ? node_child(member, FIELD_VALUE) : NULL;
        if (!value || ((member->flags & FLAG_STATIC) != 0) != statics) continue;
        Str key;
        if (!key_text(eval, evaluate_key(eval, scope, member->first), &key)) continue;
        Value initial = evaluate_named(eval, scope, value, key);
        object_define(eval, self.object, key, initial,
                      str_starts_with(key, S("#")) ? PROPERTY_HIDDEN : 0);
    }
    eval->source = source;
}

static Object *prototype_of(Eval *eval, Value function) {
    Value prototype = eval_get(eval, function, S("prototype"));
    return prototype.kind == VALUE_OBJECT ? prototype.object : NULL;
}

Value class_new(Eval *eval, Scope *scope, const Node *node, Str name) {
    Value function = closure_new(eval, scope, node, name);
    Closure *closure = function.object->closure;
    if (node->kind == NODE_CLASS_DECLARATION)
        bind_pattern(eval, scope, node_child(node, FIELD_NAME), function, BIND_LET);
    Object *prototype = prototype_of(eval, function);
    for (const Node *part = node->first; part; part = part->next) {
        if (part->kind != NODE_HERITAGE || !part->first) continue;
        closure->parent = haste_force_parent(eval, function, evaluate(eval, scope, part->first));
        bool is_known =
            value_is(closure->parent, OBJECT_FUNCTION) && closure->parent.object != function.object;
        function.object->is_open = prototype->is_open = !is_known;
        if (!is_known) continue;
        function.object->prototype = closure->parent.object;
        prototype->prototype = prototype_of(eval, closure->parent);
    }
    for (const Node *member = members_of(node); member; member = member->next) {
        if (member->kind != NODE_METHOD || is_constructor(member)) continue;
        define_method(eval, closure->scope,
                      member->flags & FLAG_STATIC ? function.object : prototype, member,
                      function.object);
    }
    define_fields(eval, function.object, function, true);
    return function;
}

static Value initialize(Eval *eval, Call call);

static void initialize_parent(Eval *eval, Object *class_object, Call call) {
    Value parent = class_object->closure->parent;
    if (class_object->prototype) {
        call.callee = class_object->prototype;
        initialize(eval, call);
    } else if (parent.kind != VALUE_UNDEFINED) {
        call.self.object->is_open = true;
        lose_call(eval, &call);
    }
    define_fields(eval, class_object, call.self, false);
}

// Runs a constructor on `call.self`.
static Value initialize(Eval *eval, Call call) {
    Object *function = call.callee;
    if (eval_function_form(value_object(function)) != FORM_CLASS) return closure_call(eval, &call);
    const Node *member = members_of(function->closure->node);
    while (member && !is_constructor(member)) member = member->next;
    if (!enter(eval)) return value_undefined();
    if (!member || function->closure->parent.kind == VALUE_UNDEFINED)
        initialize_parent(eval, function, call);
    Value result = value_undefined();
    if (member) {
        call.callee = closure_new(eval, function->closure->scope, member, S("")).object;
        call.callee->closure->owner = function;
        result = closure_call(eval, &call);
    }
    leave(eval);
    return result;
}

Value construct(Eval *eval, const Call *call) {
    Call with_self = *call;
    with_self.self = eval_new_object(eval);
    with_self.self.object->prototype = prototype_of(eval, value_object(call->callee));
    Value result = peek(initialize(eval, with_self));
    if (result.kind == VALUE_UNKNOWN) with_self.self.object->is_open = true;
    return result.kind == VALUE_OBJECT ? result : with_self.self;
}

static Object *owner_of(const Scope *scope) {
    const Call *call = scope_call(scope);
    return call && call->self.kind == VALUE_OBJECT ? call->callee->closure->owner : NULL;
}

Value call_super(Eval *eval, Scope *scope, ValueList arguments) {
    Object *owner = owner_of(scope);
    if (owner)
        initialize_parent(
            eval, owner,
            (Call){.self = scope_call(scope)->self, .arguments = arguments, .is_new = true});
    return value_undefined();
}

Value super_base(Eval *eval, Scope *scope) {
    const Object *owner = owner_of(scope);
    if (!owner || !owner->prototype) return eval_unknown(eval);
    Value parent = value_object(owner->prototype);
    return scope_call(scope)->callee->closure->node->flags & FLAG_STATIC
               ? parent
               : eval_get(eval, parent, S("prototype"));
}
