// Numbers as JavaScript writes and reads them.
#pragma once

#include "base/str.h"

// String(number): the shortest digits that read back the same; -0 gives "0".
Str number_to_text(Arena *out, double number);
void number_add(StrBuf *buffer, double number);
// Number(text): decimal, 0x, 0o, 0b, Infinity, and 0 for blank text; otherwise NaN.
double number_from_text(Str text);
// parseFloat(text) and parseInt(text, radix); radix 0 means "not given".
double number_parse_float(Str text);
double number_parse_int(Str text, int radix);
