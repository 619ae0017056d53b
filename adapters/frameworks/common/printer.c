#include "frameworks/common/printer.h"

#include "base/number.h"
#include "base/utf8.h"
#include "eval/native.h"

#include <math.h>

enum { STEP_LIMIT = 20000, DEPTH_LIMIT = 100 };

Str printer_give_up(Printer *printer) {
    printer->is_unsure = true;
    return S("");
}

// Any other native stands in for something whose looks are not known.
static bool is_standard_constructor(Value value) {
    static const char *const names[] = {"Array",     "BigInt", "Boolean", "Error",   "Function",
                                        "Map",       "Number", "Object",  "Promise", "RangeError",
                                        "RegExp",    "Set",    "String",  "Symbol",  "SyntaxError",
                                        "TypeError", NULL};
    return value_is(value, OBJECT_NATIVE) &&
           str_is_any(str_from(value.object->native->name), names);
}

static bool is_opaque(Value value) {
    return value.kind == VALUE_UNKNOWN || value_is(value, OBJECT_CHOICE) ||
           value_is(value, OBJECT_PROMISE) ||
           (value_is(value, OBJECT_NATIVE) && !is_standard_constructor(value));
}

bool printer_accepts(Printer *printer, Value value) {
    if (is_opaque(value) || ++printer->steps > STEP_LIMIT || printer->parents.count > DEPTH_LIMIT)
        printer_give_up(printer);
    return !printer->is_unsure;
}

bool printer_enter(Printer *printer, Value object) {
    for (size_t i = 0; i < printer->parents.count; i++) {
        if (printer->parents.items[i] == object.object) return false;
    }
    array_push(printer->arena, &printer->parents, object.object);
    return true;
}

void printer_leave(Printer *printer) {
    printer->parents.count--;
}

static ValueList only_if_exact(Printer *printer, ValueList list) {
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].presence != PRESENT) printer_give_up(printer);
    }
    return printer->is_unsure ? (ValueList){0} : list;
}

ValueList printer_items(Printer *printer, Value object) {
    return only_if_exact(printer, eval_items(printer->eval, object));
}

StrList printer_keys(Printer *printer, Value object) {
    if (eval_has_hidden_parts(object)) printer_give_up(printer);
    ValueList keys = only_if_exact(printer, eval_keys(printer->eval, object));
    StrList names = {0};
    for (size_t i = 0; i < keys.count; i++)
        array_push(printer->arena, &names, print_text(printer, keys.items[i]));
    return names;
}

Value printer_pair_part(Printer *printer, Value pair, size_t part) {
    return printer_get(printer, pair, part == 0 ? S("0") : S("1"));
}

Value printer_get(Printer *printer, Value value, Str key) {
    if (value.kind == VALUE_UNKNOWN) return value;
    if (value_is_nullish(value)) return value_undefined();
    // The evaluator may keep the key.
    return eval_get(printer->eval, value, str_copy(eval_arena(printer->eval), key));
}

Str printer_function_name(Printer *printer, Value function) {
    if (is_opaque(function)) return printer_give_up(printer);
    Value name = printer_get(printer, function, S("name"));
    // Each compiler has its own name for an anonymous default export.
    if (name.kind != VALUE_STRING || str_is(name.string, "default"))
        return printer_give_up(printer);
    return name.string;
}

Str printer_function_tag(Printer *printer, Value function) {
    if (is_standard_constructor(function)) return S("Function");
    switch (eval_function_form(function)) {
    case FORM_UNKNOWN: return printer_give_up(printer);
    case FORM_ASYNC: return S("AsyncFunction");
    case FORM_GENERATOR: return S("GeneratorFunction");
    case FORM_ASYNC_GENERATOR: return S("AsyncGeneratorFunction");
    default: return S("Function");
    }
}

Str printer_class_name(Printer *printer, Value object) {
    if (!object.object->prototype) {
        switch (object.object->kind) {
        case OBJECT_ARRAY: return S("Array");
        case OBJECT_MAP: return S("Map");
        case OBJECT_SET: return S("Set");
        default: return S("Object");
        }
    }
    // A class with an unknown parent could be an Error or a Map, and those print differently.
    for (const Object *owner = object.object; owner; owner = owner->prototype) {
        if (owner->is_open) return printer_give_up(printer);
    }
    Value constructor = printer_get(printer, object, S("constructor"));
    bool is_instance = value_is(object, OBJECT_PLAIN) && value_is(constructor, OBJECT_FUNCTION);
    Str name = is_instance ? printer_function_name(printer, constructor) : S("");
    return name.len ? name : printer_give_up(printer);
}

bool printer_has_method(Printer *printer, Value object, Str name) {
    if (object.object->is_open) printer_give_up(printer);
    for (const Object *owner = object.object; owner; owner = owner->prototype) {
        for (size_t i = 0; i < owner->properties.list.count; i++) {
            if (!str_eq(owner->properties.list.items[i]->key, name)) continue;
            Value method = printer_get(printer, object, name);
            return printer_accepts(printer, method) && value_is_callable(method);
        }
    }
    return false;
}

Str print_text(Printer *printer, Value value) {
    if (is_standard_constructor(value))
        return str_format(printer->arena, "function %s() { [native code] }",
                          value.object->native->name);
    // The text of a function is its source as the project's compiler left it.
    if (!printer_accepts(printer, value) || value_is_callable(value))
        return printer_give_up(printer);
    if (value.kind == VALUE_STRING) return value.string;
    if (value.kind == VALUE_SYMBOL) return print_parts(printer, S("Symbol("), value.string, S(")"));
    if (value_is(value, OBJECT_MAP) || value_is(value, OBJECT_SET))
        return print_parts(printer, S("[object "), printer_class_name(printer, value), S("]"));
    Str text = eval_text(printer->eval, value);
    return str_find_last(text, HOLE_OPEN) == STR_NOT_FOUND ? text : printer_give_up(printer);
}

Str print_literal(Printer *printer, Value value) {
    if (value.kind == VALUE_NUMBER && value.number == 0 && signbit(value.number)) return S("-0");
    if (value.kind == VALUE_BIGINT) return str_concat(printer->arena, value.string, S("n"));
    return print_text(printer, value);
}

static bool has_cycle(Printer *printer, Value value) {
    bool is_array = value_is(value, OBJECT_ARRAY);
    if (!(is_array || value_is(value, OBJECT_PLAIN)) || !printer_accepts(printer, value))
        return false;
    if (printer_has_method(printer, value, S("toJSON"))) return false;
    if (!printer_enter(printer, value)) return true;
    ValueList items = is_array ? printer_items(printer, value) : (ValueList){0};
    StrList keys = is_array ? (StrList){0} : printer_keys(printer, value);
    bool found = false;
    for (size_t i = 0; !found && i < items.count + keys.count; i++)
        found = has_cycle(printer,
                          is_array ? items.items[i] : printer_get(printer, value, keys.items[i]));
    printer_leave(printer);
    return found;
}

Str print_json(Printer *printer, Value value) {
    if (has_cycle(printer, value)) return S("[Circular]");
    if (!printer_accepts(printer, value)) return S("");
    return print_text(printer, eval_stringify(printer->eval, value));
}

Value printer_convert_number(Printer *printer, char letter, Value value) {
    if (value.kind == VALUE_BIGINT && letter != 'f') return value;
    if (value.kind == VALUE_SYMBOL || value_is(value, OBJECT_FUNCTION)) return value_number(NAN);
    if (letter == 'd')
        return printer_accepts(printer, value) ? eval_number(printer->eval, value) : value;
    Str text = print_text(printer, value);
    return value_number(letter == 'i' ? number_parse_int(text, 0) : number_parse_float(text));
}

bool is_word_byte(char byte) {
    return byte == '_' || ascii_digit_value(byte) < 36;
}

bool is_plain_key(Str key) {
    for (size_t i = 0; i < key.len; i++) {
        if (!is_word_byte(key.ptr[i])) return false;
    }
    return key.len > 0 && ascii_digit_value(key.ptr[0]) >= 10;
}

Str print_shortened(Printer *printer, Str text, double units) {
    size_t length = utf16_length(text);
    if (length <= 1 || (double)length <= units) return text;
    size_t kept = units < 1 ? 0 : utf16_offset(text, (size_t)units - 1);
    return str_concat(printer->arena, str_slice(text, 0, kept), S("…"));
}
