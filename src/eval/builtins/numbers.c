// Number and Math.
#include "eval/builtins/builtins.h"

#include "base/number.h"

#include <float.h>
#include <math.h>

static const double largest_safe = 9007199254740991.0;

static Value to_text(Eval *eval, const Call *call) {
    double radix;
    if (!integer_argument(eval, call, 0, 10, &radix)) return eval_unknown(eval);
    if (radix == 10) return eval_from_text(eval, eval_text(eval, call->self));
    double number = call->self.kind == VALUE_NUMBER ? call->self.number : NAN;
    if (radix < 2 || radix > 36 || number != trunc(number) || fabs(number) > largest_safe)
        return eval_unknown(eval);
    char digits[64];
    size_t at = sizeof digits;
    uint64_t rest = (uint64_t)fabs(number);
    do digits[--at] = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % (uint64_t)radix];
    while ((rest /= (uint64_t)radix) > 0);
    if (number < 0) digits[--at] = '-';
    return value_string(str_copy(eval->arena, (Str){digits + at, sizeof digits - at}));
}

static Value to_fixed(Eval *eval, const Call *call) {
    double places;
    bool is_known = call->self.kind == VALUE_NUMBER && integer_argument(eval, call, 0, 0, &places);
    if (!is_known || places < 0 || places > 15 || !(fabs(call->self.number) < 1e15))
        return eval_unknown(eval);
    double number = call->self.number + 0.0;
    // JavaScript rounds an exact tie away from zero, where C rounds it to even.
    double halves = ldexp(number, (int)places + 1);
    if (halves == trunc(halves) && fmod(halves, 2) != 0) number = nextafter(number, number * 2);
    return value_string(str_format(eval->arena, "%.*f", (int)places, number));
}

const Native number_methods[] = {
    NATIVE("toString", to_text),
    NATIVE("toFixed", to_fixed),
    {0},
};

Value call_parse_number(Eval *eval, const Call *call) {
    Str text;
    double radix;
    if (!string_argument(eval, call, 0, &text))
        return unknown_from(eval, call_argument(eval, call, 0));
    if (!call_variant(call)) return value_number(number_parse_float(text));
    if (!integer_argument(eval, call, 1, 0, &radix)) return eval_unknown(eval);
    return value_number(radix < 0 || radix > 36 ? NAN : number_parse_int(text, (int)radix));
}

Value call_number_test(Eval *eval, const Call *call) {
    Value value = call_argument(eval, call, 0);
    // Unlike Number.isNaN, the global function converts its argument.
    if (call->self.kind == VALUE_UNDEFINED) value = eval_number(eval, value);
    if (value.kind == VALUE_UNKNOWN) return unknown_from(eval, value);
    if (value.kind != VALUE_NUMBER) return value_boolean(false);
    int variant = call_variant(call);
    if (variant == NUMBER_IS_NAN) return value_boolean(isnan(value.number));
    return value_boolean(isfinite(value.number) &&
                         (variant == NUMBER_IS_FINITE || value.number == trunc(value.number)));
}

const Native number_statics[] = {
    NATIVE("isNaN", call_number_test, NUMBER_IS_NAN),
    NATIVE("isFinite", call_number_test, NUMBER_IS_FINITE),
    NATIVE("isInteger", call_number_test, NUMBER_IS_INTEGER),
    NATIVE("parseInt", call_parse_number, true),
    NATIVE("parseFloat", call_parse_number),
    {0},
};

Value number_constant(Eval *eval, Object *self, Str key) {
    static const struct {
        const char *owner;
        const char *name;
        double number;
    } constants[] = {
        {"Number", "MAX_SAFE_INTEGER", 9007199254740991.0},
        {"Number", "MIN_SAFE_INTEGER", -9007199254740991.0},
        {"Number", "MAX_VALUE", DBL_MAX},
        {"Number", "MIN_VALUE", DBL_TRUE_MIN},
        {"Number", "EPSILON", DBL_EPSILON},
        {"Number", "POSITIVE_INFINITY", INFINITY},
        {"Number", "NEGATIVE_INFINITY", -INFINITY},
        {"Number", "NaN", NAN},
        {"Math", "PI", 3.141592653589793},
        {"Math", "E", 2.718281828459045},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (str_is(key, constants[i].name) && strcmp(self->native->name, constants[i].owner) == 0)
            return value_number(constants[i].number);
    }
    return eval_unknown(eval);
}

static double round_half_up(double number) {
    return number - floor(number) >= 0.5 ? ceil(number) : floor(number);
}

static double sign_of(double number) {
    return number == 0 || isnan(number) ? number : copysign(1, number);
}

enum { FLOOR, CEIL, ROUND, TRUNC, ABS, SQRT, SIGN };

static Value calculate(Eval *eval, const Call *call) {
    static double (*const functions[])(double) = {floor, ceil, round_half_up, trunc,
                                                  fabs,  sqrt, sign_of};
    Value number = eval_number(eval, call_argument(eval, call, 0));
    return number.kind == VALUE_NUMBER ? value_number(functions[call_variant(call)](number.number))
                                       : number;
}

static Value extreme(Eval *eval, const Call *call) {
    double direction = call_variant(call);
    double best = -direction * INFINITY;
    if (!items_are_exact(call->arguments)) return eval_unknown(eval);
    for (size_t i = 0; i < call->arguments.count; i++) {
        Value number = eval_number(eval, call->arguments.items[i]);
        if (number.kind != VALUE_NUMBER || isnan(number.number)) return number;
        if (number.number * direction > best * direction) best = number.number;
    }
    return value_number(best);
}

static Value power(Eval *eval, const Call *call) {
    return apply_binary(eval, S("**"), call_argument(eval, call, 0), call_argument(eval, call, 1));
}

const Native math_functions[] = {
    NATIVE("floor", calculate, FLOOR),
    NATIVE("ceil", calculate, CEIL),
    NATIVE("round", calculate, ROUND),
    NATIVE("trunc", calculate, TRUNC),
    NATIVE("abs", calculate, ABS),
    NATIVE("sqrt", calculate, SQRT),
    NATIVE("sign", calculate, SIGN),
    NATIVE("max", extreme, 1),
    NATIVE("min", extreme, -1),
    NATIVE("pow", power),
    {0},
};
