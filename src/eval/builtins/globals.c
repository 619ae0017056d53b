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
    percent_encode(&encoded, text, call_variant(call) ? "-_.!~*'()" : "-_.!~*'();/?:@&=+$,#");
    return eval_from_text(eval, strbuf_str(&encoded));
}

// For `Object.prototype.hasOwnProperty.call` and its like.
static Value prototype_methods(Eval *eval, Object *self, Str key) {
    static const Native prototype = {.name = "Object", .members = object_methods};
    (void)self;
    return str_is(key, "prototype") ? native_new(eval, &prototype, NULL) : eval_unknown(eval);
}

#define MEMBERS(...) ((const Native[]){__VA_ARGS__, {0}})

static const Native globals[] = {
    {.name = "Object", .call = call_unknown, .members = object_statics, .get = prototype_methods},
    {.name = "Array", .call = construct_array, .members = array_statics},
    {.name = "String", .call = to_string, .members = string_statics},
    {.name = "Number", .call = to_number, .members = number_statics, .get = number_constant},
    NATIVE("Function", call_unknown),
    NATIVE("Boolean", to_boolean),
    NATIVE("BigInt", to_bigint),
    {.name = "Symbol",
     .call = symbol_new,
     .members = MEMBERS(NATIVE("for", symbol_for)),
     .get = well_known_symbol},
    NATIVE("RegExp", construct_regex),
    NATIVE("Map", construct_collection, OBJECT_MAP),
    NATIVE("Set", construct_collection, OBJECT_SET),
    NATIVE("URL", construct_url),
    {.name = "Math", .members = math_functions, .get = number_constant},
    {.name = "JSON",
     .members = MEMBERS(NATIVE("stringify", stringify), NATIVE("parse", parse_json))},
    {.name = "Promise",
     .call = call_unknown,
     .members = MEMBERS(NATIVE("resolve", resolve_promise), NATIVE("all", await_all))},
    NATIVE("Error", error_new),
    NATIVE("TypeError", error_new),
    NATIVE("RangeError", error_new),
    NATIVE("SyntaxError", error_new),
    NATIVE("ReferenceError", error_new),
    NATIVE("EvalError", error_new),
    NATIVE("URIError", error_new),
    NATIVE("parseInt", call_parse_number, true),
    NATIVE("parseFloat", call_parse_number),
    NATIVE("isNaN", call_number_test, NUMBER_IS_NAN),
    NATIVE("isFinite", call_number_test, NUMBER_IS_FINITE),
    NATIVE("encodeURIComponent", encode_uri, true),
    NATIVE("encodeURI", encode_uri),
    {0},
};

// Of these constructors, only the name is known.
static Value opaque_global(Eval *eval, Str name) {
    static const char *const names[] = {
        "Date",          "WeakMap",        "WeakSet",
        "Proxy",         "ArrayBuffer",    "DataView",
        "Int8Array",     "Uint8Array",     "Uint8ClampedArray",
        "Int16Array",    "Uint16Array",    "Int32Array",
        "Uint32Array",   "Float32Array",   "Float64Array",
        "BigInt64Array", "BigUint64Array", NULL,
    };
    if (!str_is_any(name, names)) return value_undefined();
    Native *native = arena_new(eval->arena, Native);
    *native = (Native)NATIVE(str_to_c(eval->arena, name), call_unknown);
    return native_new(eval, native, NULL);
}

Value global_value(Eval *eval, Str name) {
    Value value;
    if (eval->hooks.global && eval->hooks.global(eval, name, &value)) return value;
    if (str_is(name, "NaN")) return value_number(NAN);
    if (str_is(name, "Infinity")) return value_number(INFINITY);
    if (str_is(name, "globalThis") || str_is(name, "global")) return value_object(eval->globals);
    if (str_is(name, "console")) return native_inert(eval);
    value = str_is(name, "process") ? process_new(eval) : native_from(eval, globals, name);
    if (value.kind == VALUE_UNDEFINED) value = opaque_global(eval, name);
    // An import that was put off may define this global, or set a variable of the environment.
    if (eval->put_off.count > 0 && (value.kind == VALUE_UNDEFINED || str_is(name, "process"))) {
        run_put_off_imports(eval);
        return get_property(eval, value_object(eval->globals), name);
    }
    if (value.kind == VALUE_UNDEFINED) return eval_unknown(eval);
    // The value is stored, so that properties which the code adds to it are seen later.
    value.object->born = 0;
    object_define(eval, eval->globals, name, value, PROPERTY_HIDDEN);
    return value;
}
