// Values on one line, as the pretty-format package prints them and as Vitest's fork of it does.
#pragma once

#include "frameworks/common/printer.h"

typedef struct {
    size_t depth;
    size_t width; // entries past this many are only counted
    // Vitest's look, `P { b: 'x', a: 1 }`, in place of Jest's, `{"a": 1, "b": "x"}`.
    bool is_like_source;
} PrettyStyle;

Str print_pretty(Printer *printer, Value value, PrettyStyle style);
