// Unary and binary operators on values. Those that short-circuit are in expressions.c.
#include "eval/interpreter.h"

#include "base/number.h"

#include <math.h>

static uint32_t to_bits(double number) {
    if (!isfinite(number)) return 0;
    double wrapped = fmod(trunc(number), 4294967296.0);
    return (uint32_t)(wrapped < 0 ? wrapped + 4294967296.0 : wrapped);
}

static Value type_of(Eval *eval, Value value) {
    static const char *const names[] = {
        [VALUE_UNDEFINED] = "undefined", [VALUE_NULL] = "object",   [VALUE_BOOLEAN] = "boolean",
        [VALUE_NUMBER] = "number",       [VALUE_BIGINT] = "bigint", [VALUE_STRING] = "string",
        [VALUE_SYMBOL] = "symbol",       [VALUE_OBJECT] = "object",
    };
    if (value.kind == VALUE_UNKNOWN && value.unknown->text.len) return value_string(S("string"));
    if (value.kind == VALUE_UNKNOWN || value_is(value, OBJECT_CHOICE))
        return unknown_from(eval, value);
    return value_string(value_is_callable(value) ? S("function") : str_from(names[value.kind]));
}

static Truth negate(Truth truth) {
    if (truth == TRUTH_UNKNOWN) return truth;
    return truth == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
}

static Value negate_bigint(Eval *eval, Value value) {
    if (value.string.ptr[0] == '-')
        value.string = str_skip(value.string, 1);
    else if (!str_is(value.string, "0"))
        value.string = str_concat(eval->arena, S("-"), value.string);
    return value;
}

Value apply_unary(Eval *eval, Str sign, Value operand) {
    if (str_is(sign, "typeof")) return type_of(eval, operand);
    if (str_is(sign, "!")) return value_of_truth(eval, negate(value_truth(operand)), operand);
    if (operand.kind == VALUE_BIGINT)
        return str_is(sign, "-") ? negate_bigint(eval, operand) : eval_unknown(eval);
    Value number = eval_number(eval, operand);
    if (number.kind != VALUE_NUMBER || str_is(sign, "+")) return number;
    return value_number(str_is(sign, "-") ? -number.number : (int32_t)~to_bits(number.number));
}

static Truth loosely_equals(Eval *eval, Value left, Value right) {
    Truth strictly = value_equals(left, right);
    if (strictly != TRUTH_NO || left.kind == right.kind) return strictly;
    if (value_is_nullish(left) || value_is_nullish(right))
        return value_is_nullish(left) && value_is_nullish(right) ? TRUTH_YES : TRUTH_NO;
    if (left.kind == VALUE_OBJECT || right.kind == VALUE_OBJECT) return TRUTH_UNKNOWN;
    return value_equals(eval_number(eval, left), eval_number(eval, right));
}

static Truth is_instance(Eval *eval, Value value, Value constructor) {
    if (value.kind == VALUE_UNKNOWN || constructor.kind != VALUE_OBJECT) return TRUTH_UNKNOWN;
    if (value.kind != VALUE_OBJECT) return TRUTH_NO;
    if (constructor.object->kind == OBJECT_NATIVE) {
        if (value.object->prototype || value.object->kind == OBJECT_CHOICE) return TRUTH_UNKNOWN;
        Str name = str_from(constructor.object->native->name);
        if (str_is(name, "Object") || (value.object->kind == OBJECT_ERROR && str_is(name, "Error")))
            return TRUTH_YES;
        return value_equals(eval_get(eval, value, S("constructor")), constructor);
    }
    Value prototype = eval_get(eval, constructor, S("prototype"));
    if (prototype.kind != VALUE_OBJECT) return TRUTH_UNKNOWN;
    for (const Object *link = value.object->prototype; link; link = link->prototype) {
        if (link == prototype.object) return TRUTH_YES;
    }
    return value.object->is_open ? TRUTH_UNKNOWN : TRUTH_NO;
}

static Value compare(Str sign, double left, double right) {
    bool allows_equal = sign.len == 2;
    if (left == right) return value_boolean(allows_equal);
    return value_boolean(sign.ptr[0] == '<' ? left < right : left > right);
}

static double calculate(Str sign, double left, double right) {
    switch (sign.ptr[0]) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return sign.len == 2 ? pow(left, right) : left * right;
    case '/': return left / right;
    case '%': return fmod(left, right);
    case '&': return (int32_t)(to_bits(left) & to_bits(right));
    case '|': return (int32_t)(to_bits(left) | to_bits(right));
    case '^': return (int32_t)(to_bits(left) ^ to_bits(right));
    case '<': return (int32_t)(to_bits(left) << (to_bits(right) & 31));
    default: break;
    }
    if (sign.len == 3) return to_bits(left) >> (to_bits(right) & 31);
    return (int32_t)to_bits(left) >> (to_bits(right) & 31);
}

// The result is exact only while a double holds every digit.
static Value calculate_bigint(Eval *eval, Str sign, double left, double right) {
    const double largest_exact = 9007199254740991.0;
    double result = trunc(calculate(sign, left, right));
    bool is_exact = fabs(left) <= largest_exact && fabs(right) <= largest_exact &&
                    fabs(result) <= largest_exact;
    if (!is_exact || !strchr("+-*/%", sign.ptr[0])) return eval_unknown(eval);
    return (Value){.kind = VALUE_BIGINT, .string = number_to_text(eval->arena, result)};
}

static Value apply_numeric(Eval *eval, Str sign, Value left, Value right) {
    bool compares =
        (sign.ptr[0] == '<' || sign.ptr[0] == '>') && (sign.len == 1 || sign.ptr[1] == '=');
    if (compares && left.kind == VALUE_STRING && right.kind == VALUE_STRING)
        return compare(sign, str_compare(left.string, right.string), 0);
    Value a = eval_number(eval, left);
    Value b = eval_number(eval, right);
    if (a.kind != VALUE_NUMBER) return a;
    if (b.kind != VALUE_NUMBER) return b;
    if (compares) return compare(sign, a.number, b.number);
    if (left.kind == VALUE_BIGINT) return calculate_bigint(eval, sign, a.number, b.number);
    return value_number(calculate(sign, a.number, b.number));
}

static bool is_textual(Value value) {
    return value.kind == VALUE_STRING || value.kind == VALUE_OBJECT ||
           (value.kind == VALUE_UNKNOWN && value.unknown->text.len);
}

static Value concatenate(Eval *eval, Value left, Value right) {
    const Node *node = eval->node;
    Source *source = eval->source;
    Str head = eval_text_of(eval, left, source, node ? node_child(node, FIELD_LEFT) : NULL);
    Str tail = eval_text_of(eval, right, source, node ? node_child(node, FIELD_RIGHT) : NULL);
    if (head.len + tail.len > LONGEST_STRING) return eval_unknown(eval);
    return eval_from_text(eval, str_concat(eval->arena, head, tail));
}

Value apply_binary(Eval *eval, Str sign, Value left, Value right) {
    Value cause = left.kind == VALUE_UNKNOWN ? left : right;
    if (sign.len == 0) return eval_unknown(eval);
    if (sign.ptr[0] == '=' || sign.ptr[0] == '!') {
        Truth same = sign.len == 3 ? value_equals(left, right) : loosely_equals(eval, left, right);
        return value_of_truth(eval, sign.ptr[0] == '!' ? negate(same) : same, cause);
    }
    if (str_is(sign, "in"))
        return value_of_truth(eval, has_property(eval, right, left, false), cause);
    if (str_is(sign, "instanceof"))
        return value_of_truth(eval, is_instance(eval, left, right), cause);
    if (sign.ptr[0] == '+' && (is_textual(left) || is_textual(right)))
        return concatenate(eval, left, right);
    return apply_numeric(eval, sign, left, right);
}
