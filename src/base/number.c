#include "base/number.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 17, LONGEST_PLAIN = 21, SCRATCH_SIZE = 48 };

// digits × 10^exponent
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

static Decimal round_to_digits(double number, int count) {
    char text[SCRATCH_SIZE];
    (void)snprintf(text, sizeof(text), "%.*e", count - 1, number);
    Decimal decimal = {0};
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (*at != '.') decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
    }
    decimal.exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
    return decimal;
}

static double decimal_value(Decimal decimal) {
    char text[SCRATCH_SIZE];
    (void)snprintf(text, sizeof(text), "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL);
}

static Decimal shortest_decimal(double number) {
    for (int count = 1; count < MOST_DIGITS; count++) {
        Decimal decimal = round_to_digits(number, count);
        double value = decimal_value(decimal);
        if (value == number) return decimal;
        // Doubles are further apart above a power of two, so the farther neighbour can be the one.
        decimal.digits++;
        if (value < number && decimal_value(decimal) == number) return decimal;
    }
    return round_to_digits(number, MOST_DIGITS);
}

static void add_decimal(StrBuf *buffer, Decimal decimal) {
    static const char zeros[] = "000000000000000000000";
    char digits[SCRATCH_SIZE];
    int count = snprintf(digits, sizeof(digits), "%" PRIu64, decimal.digits);
    int point = count + decimal.exponent;
    if (point > LONGEST_PLAIN || point <= -6)
        strbuf_format(buffer, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    else if (point <= 0)
        strbuf_format(buffer, "0.%.*s%s", -point, zeros, digits);
    else if (point >= count)
        strbuf_format(buffer, "%s%.*s", digits, point - count, zeros);
    else
        strbuf_format(buffer, "%.*s.%s", point, digits, digits + point);
}

static void add_integer(StrBuf *buffer, uint64_t integer) {
    char digits[SCRATCH_SIZE];
    size_t start = sizeof(digits);
    do {
        digits[--start] = (char)('0' + integer % 10);
        integer /= 10;
    } while (integer);
    strbuf_add(buffer, (Str){digits + start, sizeof(digits) - start});
}

void number_add(StrBuf *buffer, double number) {
    if (number < 0) strbuf_add_byte(buffer, '-');
    number = fabs(number);
    if (!isfinite(number))
        strbuf_add(buffer, isnan(number) ? S("NaN") : S("Infinity"));
    else if (number < 1e15 && number == trunc(number))
        add_integer(buffer, (uint64_t)number);
    else
        add_decimal(buffer, shortest_decimal(number));
}

Str number_to_text(Arena *out, double number) {
    StrBuf text = {.arena = out};
    number_add(&text, number);
    return strbuf_str(&text);
}

static size_t skip_digits(Str text, size_t at, int radix) {
    while (at < text.len && ascii_digit_value(text.ptr[at]) < radix) at++;
    return at;
}

static size_t skip_sign(Str text, size_t at) {
    return at < text.len && (text.ptr[at] == '+' || text.ptr[at] == '-') ? at + 1 : at;
}

// The length of the longest start of `text` that is a signed decimal or Infinity.
static size_t decimal_length(Str text) {
    size_t start = skip_sign(text, 0);
    if (str_starts_with(str_skip(text, start), S("Infinity"))) return start + strlen("Infinity");
    size_t end = skip_digits(text, start, 10);
    bool has_point = end < text.len && text.ptr[end] == '.';
    if (has_point) end = skip_digits(text, end + 1, 10);
    if (end - start == (size_t)has_point) return 0;
    if (end == text.len || (text.ptr[end] | 0x20) != 'e') return end;
    size_t exponent = skip_sign(text, end + 1);
    size_t exponent_end = skip_digits(text, exponent, 10);
    return exponent_end > exponent ? exponent_end : end;
}

static double read_decimal(Str text) {
    if (text.len == 0) return NAN;
    char small[SCRATCH_SIZE] = {0};
    if (text.len < sizeof(small)) return strtod(memcpy(small, text.ptr, text.len), NULL);
    ScopedArena scratch = {0};
    return strtod(str_to_c(&scratch, text), NULL);
}

// Rounds once, and so correctly, when the radix is ten or a power of two.
static double read_integer(Str digits, int radix) {
    if (digits.len == 0 || radix == 10) return read_decimal(digits);
    uint64_t leading = 0;
    double scale = 1;
    for (size_t i = 0; i < digits.len; i++) {
        uint64_t digit = (uint64_t)ascii_digit_value(digits.ptr[i]);
        if (leading < UINT64_MAX / 37) {
            leading = leading * (uint64_t)radix + digit;
        } else {
            leading |= digit != 0;
            scale *= radix;
        }
    }
    return (double)leading * scale;
}

static int prefixed_radix(Str text) {
    if (text.len < 2 || text.ptr[0] != '0') return 0;
    switch (text.ptr[1] | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 0;
    }
}

double number_from_text(Str text) {
    text = utf8_trim(text);
    if (text.len == 0) return 0;
    int radix = prefixed_radix(text);
    if (!radix) return decimal_length(text) == text.len ? read_decimal(text) : NAN;
    return skip_digits(text, 2, radix) == text.len ? read_integer(str_skip(text, 2), radix) : NAN;
}

double number_parse_float(Str text) {
    text = utf8_trim(text);
    return read_decimal(str_slice(text, 0, decimal_length(text)));
}

double number_parse_int(Str text, int radix) {
    if (radix != 0 && (radix < 2 || radix > 36)) return NAN;
    text = utf8_trim(text);
    double sign = str_starts_with(text, S("-")) ? -1 : 1;
    text = str_skip(text, skip_sign(text, 0));
    if ((radix == 0 || radix == 16) && prefixed_radix(text) == 16) {
        text = str_skip(text, 2);
        radix = 16;
    }
    if (radix == 0) radix = 10;
    return sign * read_integer(str_slice(text, 0, skip_digits(text, 0, radix)), radix);
}
