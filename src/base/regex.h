// JavaScript regular expressions on PCRE2, with a bound on backtracking.
#pragma once

#include "base/error.h"

// Lives wholly in its arena and needs no release. Threads may match one at the same time.
typedef struct Regex Regex;

typedef struct {
    const Regex *regex; // NULL on error
    Error error;
} RegexResult;

// `flags` are JavaScript's; g, y and d are accepted and left to the caller.
// A lookbehind of unbounded length is an error, and a character is a code point with any flags.
RegexResult regex_compile(Arena *out, Str source, Str flags);

typedef enum { REGEX_NO_MATCH, REGEX_MATCH, REGEX_GAVE_UP } RegexOutcome;

typedef struct {
    RegexOutcome outcome;
    StrList groups; // slices of the subject, the whole match first; an unset group has a NULL ptr
} RegexMatch;

RegexOutcome regex_test(const Regex *regex, Str subject);
RegexMatch regex_search(Arena *out, const Regex *regex, Str subject, size_t from);
// A pattern whose accented letters match both composed and decomposed text, outside classes.
Str regex_in_any_normal_form(Arena *out, Str source);
// Adds a pattern that matches exactly `text`, on one line, with or without the u flag.
void regex_add_literal(StrBuf *pattern, Str text);
