// The global names of JavaScript.
#include "eval/builtins/builtins.h"

#include "base/percent.h"

#include <math.h>

static Value to_string(Eval *eval, const Call *call) {
    if (call->is_new) return unknown_object(eval);
    if (call->arguments.count == 0) return value_string(S(""));
    return eval_from_text(eval, eval_text(eval, call_argument(eval, call, 0)));
}

static Value to_number(Eval *eval, const Call *call) {
    if (call->is_new) return unknown_object(eval);
    return call->arguments.count ? eval_number(eval, call_argument(eval, call, 0))
                                 : value_number(0);
}

static Value to_boolean(Eval *eval, const Call *call) {
    Value value = call_argument(eval, call, 0);
    return call->is_new ? unknown_object(eval) : value_of_truth(eval, value_truth(value), value);
}

static Value to_bigint(Eval *eval, const Call *call) {
    Str digits;
    if (!string_argument(eval, call, 0, &digits)) return eval_unknown(eval);
    Str magnitude = str_skip(digits, str_starts_with(digits, S("-")));
    bool is_decimal = magnitude.len > 0 && (magnitude.ptr[0] != '0' || digits.len == 1);
    for (size_t i = 0; i < magnitude.len; i++)
        is_decimal &= magnitude.ptr[i] >= '0' && magnitude.ptr[i] <= '9';
    return is_decimal ? (Value){.kind = VALUE_BIGINT, .string = digits} : eval_unknown(eval);
}

static Value symbol_new(Eval *eval, const Call *call) {
    Str description = S("");
    if (call->arguments.count && !string_argument(eval, call, 0, &description))
        return unknown_object(eval);
    // The copy's address is the symbol's identity.
    return (Value){.kind = VALUE_SYMBOL, .string = str_copy(eval->arena, description)};
}

static Value shared_symbol(Eval *eval, Str description) {
    Str key = str_concat(eval->arena, S("Symbol "), description);
    const Property *known = properties_find(&eval->globals->properties, key);
    if (known) return known->value;
    Value symbol = {.kind = VALUE_SYMBOL, .string = str_copy(eval->arena, description)};
    object_define(eval, eval->globals, key, symbol, PROPERTY_HIDDEN);
    return symbol;
}

static Value symbol_for(Eval *eval, const Call *call) {
    Str description;
    return string_argument(eval, call, 0, &description) ? shared_symbol(eval, description)
                                                        : unknown_object(eval);
}

static Value well_known_symbol(Eval *eval, Object *self, Str key) {
    static const char *const names[] = {"iterator",    "asyncIterator", "toStringTag",
                                        "toPrimitive", "hasInstance",   NULL};
    (void)self;
    return str_is_any(key, names) ? shared_symbol(eval, str_concat(eval->arena, S("Symbol."), key))
                                  : eval_unknown(eval);
}

static Value error_new(Eval *eval, const Call *call) {
    Object *error = object_new(eval, OBJECT_ERROR);
    Value message = call_argument(eval, call, 0);
    Str text = message.kind == VALUE_UNDEFINED ? S("") : eval_text(eval, message);
    object_define(eval, error, S("name"), value_string(str_from(call->callee->native->name)),
                  PROPERTY_HIDDEN);
    object_define(eval, error, S("message"), eval_from_text(eval, text), PROPERTY_HIDDEN);
    object_define(eval, error, S("constructor"), value_object(call->callee), PROPERTY_HIDDEN);
    error->is_open = call->arguments.count > 1;
    return value_object(error);
}

static Value stringify(Eval *eval, const Call *call) {
    bool is_plain = value_is_nullish(call_argument(eval, call, 1)) &&
                    value_truth(call_argument(eval, call, 2)) == TRUTH_NO;
    return is_plain ? eval_stringify(eval, call_argument(eval, call, 0)) : eval_unknown(eval);
}

static Value parse_json(Eval *eval, const Call *call) {
    Str text;
    if (!string_argument(eval, call, 0, &text))
        return unknown_from(eval, call_argument(eval, call, 0));
    eval->steps += text.len / 8;
    const Json *json = call->arguments.count == 1 && !is_over_budget(eval)
                           ? json_parse(eval->arena, text, JSON_STRICT).root
                           : NULL;
    return json ? value_from_json(eval, json) : call_unknown(eval, call);
}

static Value resolve_promise(Eval *eval, const Call *call) {
    return object_wrap(eval, OBJECT_PROMISE, call_argument(eval, call, 0));
}

static Value await_all(Eval *eval, const Call *call) {
    ValueList promises = items_of(eval, call_argument(eval, call, 0));
    Object *results = object_new(eval, OBJECT_ARRAY);
    for (size_t i = 0; i < promises.count; i++) {
        list_add(eval, results,
                 with_presence(eval_await(eval, promises.items[i]), promises.items[i].presence));
    }
    return object_wrap(eval, OBJECT_PROMISE, value_object(results));
}

static Value encode_uri(Eval *eval, const Call *call) {
    Str text;
    if (!string_argument(eval, call, 0, &text)) return eval_unknown(eval);
    StrBuf encoded = {.arena = eval->arena};
    percent_encode(&encoded, text,
                   call->callee->native->variant ? "-_.!~*'()" : "-_.!~*'();/?:@&=+$,#");
    return eval_from_text(eval, strbuf_str(&encoded));
}

// For `Object.prototype.hasOwnProperty.call` and its like.
static Value prototype_methods(Eval *eval, Object *self, Str key) {
    static const Native prototypes[] = {{.name = "Object", .members = object_methods}, {0}};
    Value prototype = str_is(key, "prototype")
                          ? native_from(eval, prototypes, str_from(self->native->name))
                          : value_undefined();
    return prototype.kind == VALUE_UNDEFINED ? eval_unknown(eval) : prototype;
}

#define MEMBERS(...) ((const Native[]){__VA_ARGS__, {0}})
// A constructor of which only the name is known.
#define OPAQUE(text)                                                                               \
    { .name = (text), .call = call_unknown }

static const Native globals[] = {
    {.name = "Object", .call = call_unknown, .members = object_statics, .get = prototype_methods},
    {.name = "Array", .call = construct_array, .members = array_statics},
    {.name = "String", .call = to_string, .members = string_statics},
    {.name = "Number", .call = to_number, .members = number_statics, .get = number_constant},
    {.name = "Boolean", .call = to_boolean},
    {.name = "BigInt", .call = to_bigint},
    {.name = "Symbol",
     .call = symbol_new,
     .members = MEMBERS({.name = "for", .call = symbol_for}),
     .get = well_known_symbol},
    {.name = "RegExp", .call = construct_regex},
    {.name = "Map", .call = construct_collection, .variant = OBJECT_MAP},
    {.name = "Set", .call = construct_collection, .variant = OBJECT_SET},
    {.name = "URL", .call = construct_url},
    {.name = "Math", .members = math_functions, .get = number_constant},
    {.name = "JSON",
     .members =
         MEMBERS({.name = "stringify", .call = stringify}, {.name = "parse", .call = parse_json})},
    {.name = "Promise",
     .call = call_unknown,
     .members =
         MEMBERS({.name = "resolve", .call = resolve_promise}, {.name = "all", .call = await_all})},
    {.name = "Error", .call = error_new},
    {.name = "TypeError", .call = error_new},
    {.name = "RangeError", .call = error_new},
    {.name = "SyntaxError", .call = error_new},
    {.name = "ReferenceError", .call = error_new},
    {.name = "EvalError", .call = error_new},
    {.name = "URIError", .call = error_new},
    {.name = "parseInt", .call = call_parse_number, .variant = true},
    {.name = "parseFloat", .call = call_parse_number},
    {.name = "isNaN", .call = call_number_test, .variant = NUMBER_IS_NAN},
    {.name = "isFinite", .call = call_number_test, .variant = NUMBER_IS_FINITE},
    {.name = "encodeURIComponent", .call = encode_uri, .variant = true},
    {.name = "encodeURI", .call = encode_uri},
    OPAQUE("Function"),
    OPAQUE("Date"),
    OPAQUE("WeakMap"),
    OPAQUE("WeakSet"),
    OPAQUE("Proxy"),
    OPAQUE("ArrayBuffer"),
    OPAQUE("DataView"),
    OPAQUE("Int8Array"),
    OPAQUE("Uint8Array"),
    OPAQUE("Uint8ClampedArray"),
    OPAQUE("Int16Array"),
    OPAQUE("Uint16Array"),
    OPAQUE("Int32Array"),
    OPAQUE("Uint32Array"),
    OPAQUE("Float32Array"),
    OPAQUE("Float64Array"),
    OPAQUE("BigInt64Array"),
    OPAQUE("BigUint64Array"),
    {0},
};

Value global_value(Eval *eval, Str name) {
    Value value;
    if (eval->hooks.global && eval->hooks.global(eval, name, &value)) return value;
    if (str_is(name, "NaN")) return value_number(NAN);
    if (str_is(name, "Infinity")) return value_number(INFINITY);
    if (str_is(name, "globalThis") || str_is(name, "global")) return value_object(eval->globals);
    if (str_is(name, "console")) return native_inert(eval);
    value = str_is(name, "process") ? process_new(eval) : native_from(eval, globals, name);
    if (value.kind == VALUE_UNDEFINED) return eval_unknown(eval);
    // Kept, so that what the code adds to it is seen later.
    value.object->born = 0;
    object_define(eval, eval->globals, name, value, PROPERTY_HIDDEN);
    return value;
}
