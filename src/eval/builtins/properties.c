#include "eval/builtins/builtins.h"

#include "base/utf8.h"

#include <math.h>

bool integer_argument(Eval *eval, const Call *call, size_t index, double fallback,
                      double *integer) {
    Value argument = call_argument(eval, call, index);
    Value number =
        argument.kind == VALUE_UNDEFINED ? value_number(fallback) : eval_number(eval, argument);
    if (number.kind != VALUE_NUMBER) return false;
    *integer = isnan(number.number) ? 0 : trunc(number.number);
    return true;
}

bool position_argument(Eval *eval, const Call *call, size_t index, size_t fallback, size_t length,
                       size_t *position) {
    double integer;
    if (!integer_argument(eval, call, index, (double)fallback, &integer)) return false;
    *position =
        (size_t)fmin(fmax(integer < 0 ? integer + (double)length : integer, 0), (double)length);
    return true;
}

bool string_argument(Eval *eval, const Call *call, size_t index, Str *text) {
    *text = eval_text(eval, call_argument(eval, call, index));
    return !text_has_holes(*text);
}

ValueList arguments_from(const Call *call, size_t index) {
    if (index >= call->arguments.count) return (ValueList){0};
    size_t count = call->arguments.count - index;
    return (ValueList){call->arguments.items + index, count, count};
}

Value native_from(Eval *eval, const Native *table, Str name) {
    for (; table && table->name && name.len; table++) {
        if (table->name[0] == name.ptr[0] && str_is(name, table->name))
            return native_new(eval, table, NULL);
    }
    return value_undefined();
}

static Value call_bound(Eval *eval, const Call *call) {
    const Call *binding = call->callee->data;
    Value arguments = eval_new_array(eval, arguments_from(binding, 1));
    for (size_t i = 0; i < call->arguments.count; i++)
        list_add(eval, arguments.object, call->arguments.items[i]);
    Call inner = {.self = call_argument(eval, binding, 0),
                  .arguments = arguments.object->items,
                  .is_statement = call->is_statement};
    return call_value(eval, binding->self, inner);
}

static Value call_bind(Eval *eval, const Call *call) {
    static const Native plain = NATIVE("bound", call_bound);
    static const Native declaring = {.name = "bound", .call = call_bound, .declares = true};
    Call *binding = arena_copy(eval->arena, *call);
    Value bound =
        native_new(eval, eval_may_declare(eval, call->self) ? &declaring : &plain, binding);
    // Whoever gets the function gets what it is bound to.
    array_push(eval->arena, &bound.object->items, call->self);
    array_append(eval->arena, &bound.object->items, call->arguments);
    return bound;
}

static Value call_call(Eval *eval, const Call *call) {
    Call inner = {.self = call_argument(eval, call, 0),
                  .arguments = arguments_from(call, 1),
                  .is_statement = call->is_statement};
    bool applies = call_variant(call);
    if (applies && inner.arguments.count)
        inner.arguments = items_of(eval, inner.arguments.items[0]);
    return call_value(eval, call->self, inner);
}

static Value call_then(Eval *eval, const Call *call) {
    Value settled = eval_await(eval, call->self);
    Value result = call_value(eval, call_argument(eval, call, 0),
                              (Call){.arguments = arguments_of(eval, 1, &settled)});
    return object_wrap(eval, OBJECT_PROMISE, result);
}

static Value call_identity(Eval *eval, const Call *call) {
    (void)eval;
    return call->self;
}

static Value call_error_text(Eval *eval, const Call *call) {
    Str name = eval_text(eval, eval_get(eval, call->self, S("name")));
    Str message = eval_text(eval, eval_get(eval, call->self, S("message")));
    return eval_from_text(
        eval, message.len ? str_format(eval->arena, "%.*s: %.*s", STR_ARG(name), STR_ARG(message))
                          : name);
}

static const Native function_methods[] = {
    NATIVE("call", call_call),
    NATIVE("apply", call_call, true),
    NATIVE("bind", call_bind),
    {0},
};
static const Native promise_methods[] = {
    NATIVE("then", call_then),
    NATIVE("catch", call_identity),
    NATIVE("finally", call_identity),
    {0},
};
static const Native error_methods[] = {NATIVE("toString", call_error_text), {0}};

static Value or_unknown(Eval *eval, Value value) {
    return value.kind == VALUE_UNDEFINED ? eval_unknown(eval) : value;
}

static Value count_of(Eval *eval, const Object *list) {
    return list->is_inexact ? eval_unknown(eval) : value_number((double)list->items.count);
}

static Value native_property(Eval *eval, Object *object, Str key) {
    const Native *native = object->native;
    Value member = native_from(eval, native->members, key);
    if (member.kind == VALUE_UNDEFINED && native->call)
        member = native_from(eval, function_methods, key);
    if (member.kind != VALUE_UNDEFINED) return member;
    if (str_is(key, "name") && native->call && native->name[0])
        return value_string(str_from(native->name));
    return native->get ? native->get(eval, object, key) : eval_unknown(eval);
}

static Value function_property(Eval *eval, Object *function, Str key) {
    Value value = closure_property(eval, function, key);
    if (value.kind == VALUE_UNDEFINED) value = native_from(eval, function_methods, key);
    // Compilers rewrite a function's text.
    return str_is(key, "toString") ? eval_unknown(eval) : value;
}

static Value array_property(Eval *eval, const Object *array, Str key) {
    static const char *const missing[] = {
        "copyWithin", "with", "lastIndexOf", "toSpliced", "reduceRight", "toLocaleString", NULL};
    if (str_is(key, "length")) return count_of(eval, array);
    Value method = native_from(eval, array_walks, key);
    if (method.kind == VALUE_UNDEFINED) method = native_from(eval, array_methods, key);
    return str_is_any(key, missing) ? eval_unknown(eval) : method;
}

static Value constructor_of(Eval *eval, Value base) {
    static const char *const primitives[] = {
        [VALUE_BOOLEAN] = "Boolean", [VALUE_NUMBER] = "Number", [VALUE_BIGINT] = "BigInt",
        [VALUE_STRING] = "String",   [VALUE_SYMBOL] = "Symbol",
    };
    static const char *const objects[] = {
        [OBJECT_PLAIN] = "Object",    [OBJECT_ARRAY] = "Array",  [OBJECT_FUNCTION] = "Function",
        [OBJECT_NATIVE] = "Function", [OBJECT_REGEX] = "RegExp", [OBJECT_MAP] = "Map",
        [OBJECT_SET] = "Set",         [OBJECT_ERROR] = "Error",  [OBJECT_PROMISE] = "Promise",
        [OBJECT_CHOICE] = "Function",
    };
    return global_value(eval, str_from(base.kind == VALUE_OBJECT ? objects[base.object->kind]
                                                                 : primitives[base.kind]));
}

static Value object_property(Eval *eval, Object *object, Str key) {
    switch (object->kind) {
    case OBJECT_ARRAY: return array_property(eval, object, key);
    case OBJECT_FUNCTION: return function_property(eval, object, key);
    case OBJECT_NATIVE: return native_property(eval, object, key);
    case OBJECT_REGEX: return or_unknown(eval, native_from(eval, regex_methods, key));
    case OBJECT_MAP:
    case OBJECT_SET:
        return str_is(key, "size") ? count_of(eval, object)
                                   : or_unknown(eval, native_from(eval, collection_methods, key));
    case OBJECT_PROMISE: return native_from(eval, promise_methods, key);
    case OBJECT_ERROR:
        return str_is(key, "stack") ? eval_unknown(eval) : native_from(eval, error_methods, key);
    default: return value_undefined();
    }
}

static Value string_property(Eval *eval, Str text, Str key) {
    static const char *const missing[] = {"normalize",    "matchAll",     "search", "valueOf",
                                          "isWellFormed", "toWellFormed", NULL};
    if (str_is(key, "length")) return value_number((double)utf16_length(text));
    return str_is_any(key, missing) ? eval_unknown(eval) : native_from(eval, string_methods, key);
}

Value builtin_property(Eval *eval, Value base, Str key) {
    if (str_is(key, "constructor")) return constructor_of(eval, base);
    if (key.len && key.ptr[0] == HOLE_CLOSE && !value_is(base, OBJECT_PLAIN))
        return eval_unknown(eval);
    if (base.kind == VALUE_STRING) return string_property(eval, base.string, key);
    if (base.kind == VALUE_SYMBOL && str_is(key, "description")) return value_string(base.string);
    if (base.kind != VALUE_OBJECT) {
        Value method = native_from(eval, number_methods, key);
        return method.kind == VALUE_UNDEFINED && str_starts_with(key, S("to")) ? eval_unknown(eval)
                                                                               : method;
    }
    Value value = object_property(eval, base.object, key);
    if (value.kind != VALUE_UNDEFINED || (base.object->prototype && base.object->is_open))
        return value;
    return native_from(eval, object_methods, key);
}
