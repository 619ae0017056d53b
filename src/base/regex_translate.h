// Rewrites a JavaScript pattern for PCRE2. The two look alike and differ in many corners, so every
// construct is parsed and written again in a form that has one meaning.
#pragma once

#include "base/str.h"

typedef struct {
    bool ignore_case;
    bool multiline;
    bool dot_all;
    bool unicode; // u or v
    bool sets;    // v
} RegexFlags;

typedef struct {
    Str pattern;
    const char *problem; // NULL on success
} RegexTranslation;

RegexTranslation regex_translate(Arena *out, Str source, RegexFlags flags);
