#include "eval/reflect.h"

#include "eval/interpreter.h"

FunctionForm eval_function_form(Value function) {
    if (!value_is(function, OBJECT_FUNCTION)) return FORM_UNKNOWN;
    const Node *node = function.object->closure->node;
    if (node->kind == NODE_CLASS || node->kind == NODE_CLASS_DECLARATION) return FORM_CLASS;
    if (node->flags & FLAG_STAR)
        return node->flags & FLAG_ASYNC ? FORM_ASYNC_GENERATOR : FORM_GENERATOR;
    return node->flags & FLAG_ASYNC ? FORM_ASYNC : FORM_PLAIN;
}

Definition eval_definition(Value function) {
    if (!value_is(function, OBJECT_FUNCTION)) return (Definition){0};
    const Closure *closure = function.object->closure;
    return (Definition){closure->scope->module->source, closure->node};
}

bool eval_is_accessor(Value object, Str key) {
    const Property *property = properties_find(&object.object->properties, key);
    return property && (property->flags & PROPERTY_GETTER);
}

static bool has_bare_field(Value constructor) {
    if (eval_function_form(constructor) != FORM_CLASS) return false;
    const Node *body = node_child(constructor.object->closure->node, FIELD_BODY);
    for (const Node *member = body ? body->first : NULL; member; member = member->next) {
        if (member->kind == NODE_FIELD && !node_child(member, FIELD_VALUE)) return true;
    }
    return false;
}

bool eval_has_hidden_parts(Value object) {
    if (object.kind != VALUE_OBJECT) return false;
    if (value_is(object, OBJECT_PLAIN) && (object.object->data || object.object->is_bare))
        return true;
    for (const Object *owner = object.object; owner; owner = owner->prototype) {
        for (size_t i = 0; i < owner->properties.list.count; i++) {
            const Property *property = owner->properties.list.items[i];
            if (property->key.len && property->key.ptr[0] == HOLE_CLOSE) return true;
            if (str_is(property->key, "constructor") && has_bare_field(property->value))
                return true;
        }
    }
    return false;
}
