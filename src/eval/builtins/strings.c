// The methods of strings, except those that take a pattern.
#include "eval/builtins/builtins.h"

#include "base/utf8.h"

#include <math.h>

static bool self_text(Eval *eval, const Call *call, Str *text) {
    *text = eval_text(eval, call->self);
    eval->steps += text->len / 64;
    return !text_has_holes(*text);
}

Value string_part(Eval *eval, Str text, size_t start, size_t end) {
    size_t from = utf16_offset(text, start);
    size_t to = utf16_offset(text, end);
    Str part = str_slice(text, from, to);
    // Half of a surrogate pair has no UTF-8 form.
    bool is_whole = start >= end || (utf16_length(part) == end - start &&
                                     utf16_length(str_slice(text, 0, from)) == start);
    return is_whole ? value_string(part) : eval_unknown(eval);
}

enum { LOWER, UPPER };

// ASCII and Latin-1; a letter of another script makes the result unknown.
static Value change_case(Eval *eval, const Call *call) {
    Str text;
    if (!self_text(eval, call, &text)) return eval_unknown(eval);
    bool to_upper = call_variant(call) == UPPER;
    StrBuf changed = {.arena = eval->arena};
    for (size_t at = 0; at < text.len;) {
        uint32_t code = utf8_next(text, &at);
        uint32_t capital = code & ~0x20U;
        bool is_letter = (capital >= 'A' && capital <= 'Z') ||
                         (capital >= 0xC0 && capital <= 0xDE && capital != 0xD7);
        bool is_caseless = code < 0xB5 || (code == 0xDF && !to_upper) ||
                           (code >= 0x2E00 && code < 0xA640) || (code >= 0x2000 && code < 0x2100) ||
                           code >= 0x1F000;
        if (!is_letter && !is_caseless) return eval_unknown(eval);
        if (is_letter) code = to_upper ? capital : capital | 0x20U;
        utf8_add(&changed, code);
    }
    return value_string(strbuf_str(&changed));
}

enum { AT_START = 1, AT_END = 2 };

static Value trim(Eval *eval, const Call *call) {
    Str text;
    if (!self_text(eval, call, &text)) return eval_unknown(eval);
    Str core = str_trim(text);
    if (core.len == 0) return value_string(core);
    int sides = call_variant(call);
    size_t start = (size_t)(core.ptr - text.ptr);
    return value_string(str_slice(text, sides & AT_START ? start : 0,
                                  sides & AT_END ? start + core.len : text.len));
}

enum { SLICE, SUBSTRING, SUBSTR };

static Value slice(Eval *eval, const Call *call) {
    Str text;
    double first;
    double second;
    if (!self_text(eval, call, &text) || !integer_argument(eval, call, 0, 0, &first) ||
        !integer_argument(eval, call, 1, INFINITY, &second)) {
        return eval_unknown(eval);
    }
    int variant = call_variant(call);
    double length = (double)utf16_length(text);
    if (variant != SUBSTRING && first < 0) first += length;
    first = fmin(fmax(first, 0), length);
    if (variant == SUBSTR) second += first;
    if (variant == SLICE && second < 0) second += length;
    second = fmin(fmax(second, 0), length);
    if (variant == SUBSTRING && second < first)
        return string_part(eval, text, (size_t)second, (size_t)first);
    return string_part(eval, text, (size_t)first, (size_t)second);
}

enum { CHAR_AT, AT, CODE_UNIT, CODE_POINT };

static Value character_at(Eval *eval, const Call *call) {
    Str text;
    double index;
    if (!self_text(eval, call, &text) || !integer_argument(eval, call, 0, 0, &index))
        return eval_unknown(eval);
    int variant = call_variant(call);
    double length = (double)utf16_length(text);
    if (variant == AT && index < 0) index += length;
    if (index < 0 || index >= length) {
        if (variant == CODE_UNIT) return value_number(NAN);
        return variant == CHAR_AT ? value_string(S("")) : value_undefined();
    }
    if (variant < CODE_UNIT) return string_part(eval, text, (size_t)index, (size_t)index + 1);
    size_t at = utf16_offset(text, (size_t)index);
    uint32_t code = utf8_next(text, &at);
    return code > 0xFFFF && (variant == CODE_UNIT || index > 0) ? eval_unknown(eval)
                                                                : value_number(code);
}

enum { INCLUDES, STARTS_WITH, ENDS_WITH, INDEX_OF, LAST_INDEX_OF };

static Value search(Eval *eval, const Call *call) {
    Str text;
    Str needle;
    if (!self_text(eval, call, &text) || !string_argument(eval, call, 0, &needle) ||
        call->arguments.count > 1) {
        return eval_unknown(eval);
    }
    int variant = call_variant(call);
    if (variant == STARTS_WITH) return value_boolean(str_starts_with(text, needle));
    if (variant == ENDS_WITH) return value_boolean(str_ends_with(text, needle));
    size_t at = str_find(text, needle, 0);
    if (variant == INCLUDES) return value_boolean(at != STR_NOT_FOUND);
    for (size_t next = at; variant == LAST_INDEX_OF && next != STR_NOT_FOUND;
         next = str_find(text, needle, next + 1))
        at = next;
    return value_number(at == STR_NOT_FOUND ? -1 : (double)utf16_length(str_slice(text, 0, at)));
}

static Value repeat(Eval *eval, const Call *call) {
    Str text;
    double times;
    bool is_known = self_text(eval, call, &text) && integer_argument(eval, call, 0, 0, &times);
    if (!is_known || times < 0 || times * (double)(text.len + 1) > 2.0 * LONGEST_STRING)
        return eval_unknown(eval);
    return eval_from_text(eval, str_repeat(eval->arena, text, (size_t)times));
}

static Value pad(Eval *eval, const Call *call) {
    Str text;
    Str filler = S(" ");
    double width;
    bool is_known = self_text(eval, call, &text) && integer_argument(eval, call, 0, 0, &width) &&
                    (call->arguments.count < 2 || string_argument(eval, call, 1, &filler));
    if (!is_known || width > LONGEST_STRING) return eval_unknown(eval);
    if (width <= (double)utf16_length(text) || filler.len == 0) return value_string(text);
    size_t missing = (size_t)width - utf16_length(text);
    Str padding = eval_text(
        eval, string_part(eval, str_repeat(eval->arena, filler, missing / utf16_length(filler) + 1),
                          0, missing));
    bool at_start = call_variant(call) == AT_START;
    return eval_from_text(
        eval, str_concat(eval->arena, at_start ? padding : text, at_start ? text : padding));
}

static Value concatenate(Eval *eval, const Call *call) {
    StrBuf text = {.arena = eval->arena};
    strbuf_add(&text, eval_text(eval, call->self));
    for (size_t i = 0; i < call->arguments.count && text.len <= LONGEST_STRING; i++)
        strbuf_add(&text, eval_text(eval, call_argument(eval, call, i)));
    return eval_from_text(eval, strbuf_str(&text));
}

static bool sorts_as_bytes(Str text) {
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        if ((byte < 'a' || byte > 'z') && (byte < '0' || byte > '9') && byte != ' ') return false;
    }
    return true;
}

static Value compare_by_locale(Eval *eval, const Call *call) {
    Str text;
    Str other;
    bool is_known = self_text(eval, call, &text) && string_argument(eval, call, 0, &other);
    if (!is_known || call->arguments.count > 1 || !sorts_as_bytes(text) || !sorts_as_bytes(other))
        return eval_unknown(eval);
    int order = str_compare(text, other);
    return value_number((order > 0) - (order < 0));
}

const Native string_methods[] = {
    NATIVE("toUpperCase", change_case, UPPER),
    NATIVE("toLowerCase", change_case, LOWER),
    NATIVE("toLocaleUpperCase", change_case, UPPER),
    NATIVE("toLocaleLowerCase", change_case, LOWER),
    NATIVE("trim", trim, AT_START | AT_END),
    NATIVE("trimStart", trim, AT_START),
    NATIVE("trimLeft", trim, AT_START),
    NATIVE("trimEnd", trim, AT_END),
    NATIVE("trimRight", trim, AT_END),
    NATIVE("slice", slice, SLICE),
    NATIVE("substring", slice, SUBSTRING),
    NATIVE("substr", slice, SUBSTR),
    NATIVE("charAt", character_at, CHAR_AT),
    NATIVE("at", character_at, AT),
    NATIVE("charCodeAt", character_at, CODE_UNIT),
    NATIVE("codePointAt", character_at, CODE_POINT),
    NATIVE("includes", search, INCLUDES),
    NATIVE("startsWith", search, STARTS_WITH),
    NATIVE("endsWith", search, ENDS_WITH),
    NATIVE("indexOf", search, INDEX_OF),
    NATIVE("lastIndexOf", search, LAST_INDEX_OF),
    NATIVE("repeat", repeat),
    NATIVE("padStart", pad, AT_START),
    NATIVE("padEnd", pad, AT_END),
    NATIVE("concat", concatenate),
    NATIVE("toString", concatenate),
    NATIVE("localeCompare", compare_by_locale),
    NATIVE("split", string_split),
    NATIVE("match", string_match),
    NATIVE("replace", string_replace),
    NATIVE("replaceAll", string_replace, true),
    {0},
};

static Value from_codes(Eval *eval, const Call *call) {
    StrBuf text = {.arena = eval->arena};
    double highest = call_variant(call);
    for (size_t i = 0; i < call->arguments.count; i++) {
        double code;
        bool is_known = integer_argument(eval, call, i, 0, &code) && code >= 0 && code <= highest;
        if (!is_known || (code >= 0xD800 && code <= 0xDFFF)) return eval_unknown(eval);
        utf8_add(&text, (uint32_t)code);
    }
    return value_string(strbuf_str(&text));
}

static Value raw(Eval *eval, const Call *call) {
    ValueList parts = eval_items(eval, eval_get(eval, call_argument(eval, call, 0), S("raw")));
    StrBuf text = {.arena = eval->arena};
    for (size_t i = 0; i < parts.count && text.len <= LONGEST_STRING; i++) {
        if (i > 0) strbuf_add(&text, eval_text(eval, call_argument(eval, call, i)));
        strbuf_add(&text, eval_text(eval, parts.items[i]));
    }
    return eval_from_text(eval, strbuf_str(&text));
}

const Native string_statics[] = {
    NATIVE("fromCharCode", from_codes, 0xFFFF),
    NATIVE("fromCodePoint", from_codes, 0x10FFFF),
    NATIVE("raw", raw),
    {0},
};
