// Values as text, numbers and JSON.
#include "eval/interpreter.h"

#include "base/number.h"
#include "base/utf8.h"

#include <math.h>

bool text_has_holes(Str text) {
    return text.len > 0 && memchr(text.ptr, HOLE_OPEN, text.len);
}

static Str hole_for(Eval *eval, const Source *source, const Node *node) {
    enum { LONGEST_HOLE = 60 };
    Str code = source && node ? str_slice(source->text, node->start, node->end) : S("…");
    StrBuf hole = {.arena = eval->arena};
    strbuf_add_byte(&hole, HOLE_OPEN);
    size_t at = 0;
    while (at < code.len && hole.len < LONGEST_HOLE) {
        uint32_t character = utf8_next(code, &at);
        if (character > ' ')
            utf8_add(&hole, character);
        else if (hole.ptr[hole.len - 1] != ' ')
            strbuf_add_byte(&hole, ' ');
    }
    if (at < code.len) strbuf_add(&hole, S("…"));
    strbuf_add_byte(&hole, HOLE_CLOSE);
    return strbuf_str(&hole);
}

static Str text_by_method(Eval *eval, Value value) {
    Value method = eval_get(eval, value, S("toString"));
    Value result = eval_force(eval, call_value(eval, method, (Call){.self = value}));
    return eval_text(eval, result.kind == VALUE_OBJECT ? eval_unknown(eval) : result);
}

Str eval_text(Eval *eval, Value value) {
    value = eval_force(eval, value);
    switch (value.kind) {
    case VALUE_UNDEFINED: return S("undefined");
    case VALUE_NULL: return S("null");
    case VALUE_BOOLEAN: return value.boolean ? S("true") : S("false");
    case VALUE_NUMBER: return number_to_text(eval->arena, value.number);
    case VALUE_SYMBOL: return str_format(eval->arena, "Symbol(%.*s)", STR_ARG(value.string));
    case VALUE_OBJECT: return text_by_method(eval, value);
    case VALUE_UNKNOWN:
        return value.unknown->text.len ? value.unknown->text
                                       : hole_for(eval, value.unknown->source, value.unknown->node);
    default: return value.string;
    }
}

Str eval_text_of(Eval *eval, Value value, Source *source, const Node *node) {
    Str text = eval_text(eval, value);
    bool is_one_hole = text.len && text.ptr[0] == HOLE_OPEN &&
                       memchr(text.ptr, HOLE_CLOSE, text.len) == text.ptr + text.len - 1;
    return is_one_hole && node && node->kind != NODE_TEMPLATE ? hole_for(eval, source, node) : text;
}

Value eval_number(Eval *eval, Value value) {
    value = eval_force(eval, value);
    switch (value.kind) {
    case VALUE_UNDEFINED: return value_number(NAN);
    case VALUE_NULL: return value_number(0);
    case VALUE_BOOLEAN: return value_number(value.boolean);
    case VALUE_NUMBER: return value;
    case VALUE_BIGINT:
    case VALUE_STRING: return value_number(number_from_text(value.string));
    default: break;
    }
    bool is_plain = value_is(value, OBJECT_PLAIN) &&
                    has_property(eval, value, value_string(S("valueOf")), true) == TRUTH_NO &&
                    !value.object->prototype;
    if (!is_plain && !value_is(value, OBJECT_ARRAY)) return unknown_from(eval, value);
    Str text = eval_text(eval, value);
    return text_has_holes(text) ? eval_unknown(eval) : value_number(number_from_text(text));
}

Value value_from_json(Eval *eval, const Json *json) {
    switch (json->kind) {
    case JSON_NULL: return value_null();
    case JSON_BOOLEAN: return value_boolean(json->boolean);
    case JSON_NUMBER: return value_number(json->number);
    case JSON_STRING: return value_string(json->string);
    default: break;
    }
    if (!enter(eval)) return eval_unknown(eval);
    Object *object = object_new(eval, json->kind == JSON_ARRAY ? OBJECT_ARRAY : OBJECT_PLAIN);
    for (size_t i = 0; i < json->count; i++) {
        Value item = value_from_json(eval, &json->items[i]);
        if (json->kind == JSON_ARRAY)
            list_add(eval, object, item);
        else
            object_define(eval, object, json->items[i].key, item, 0);
    }
    leave(eval);
    return value_object(object);
}

static bool is_left_out(Value value) {
    return value.kind == VALUE_UNDEFINED || value.kind == VALUE_SYMBOL ||
           (value_is_callable(value) && !value_is(value, OBJECT_CHOICE));
}

static bool add_json(Eval *eval, JsonWriter *json, Value value, int depth);

static bool add_json_members(Eval *eval, JsonWriter *json, Value value, int depth) {
    bool is_array = value_is(value, OBJECT_ARRAY);
    ValueList members = is_array ? eval_items(eval, value) : eval_keys(eval, value);
    if (!items_are_exact(members)) return false;
    (is_array ? json_open_array : json_open_object)(json, NULL);
    for (size_t i = 0; i < members.count; i++) {
        Value member = is_array ? members.items[i] : eval_get(eval, value, members.items[i].string);
        if (!is_array && is_left_out(member)) continue;
        if (!is_array) json_write_key(json, members.items[i].string);
        if (!add_json(eval, json, member, depth + 1)) return false;
    }
    (is_array ? json_close_array : json_close_object)(json);
    return true;
}

static bool add_json(Eval *eval, JsonWriter *json, Value value, int depth) {
    enum { DEEPEST = 32 };
    if (depth > DEEPEST || json->out->len > LONGEST_STRING) return false;
    if (is_left_out(value) || (value.kind == VALUE_NUMBER && !isfinite(value.number)))
        value = value_null();
    if (value.kind == VALUE_UNKNOWN || value.kind == VALUE_BIGINT) return false;
    if (value.kind == VALUE_OBJECT) {
        bool has_method = value.object->kind == OBJECT_PLAIN &&
                          eval_get(eval, value, S("toJSON")).kind != VALUE_UNDEFINED;
        return !has_method && add_json_members(eval, json, value, depth);
    }
    if (value.kind == VALUE_STRING)
        json_write_string(json, NULL, value.string);
    else
        json_write_raw(json, NULL, eval_text(eval, value));
    return true;
}

Value eval_stringify(Eval *eval, Value value) {
    value = eval_force(eval, value);
    if (is_left_out(value)) return value_undefined();
    StrBuf out = {.arena = eval->arena};
    JsonWriter json = {.out = &out};
    return add_json(eval, &json, value, 0) ? value_string(strbuf_str(&out))
                                           : unknown_from(eval, value);
}
