// The values of string and template literals.
#pragma once

#include "base/str.h"

// Resolves escapes and line ends in the text between the quotes. The result is valid UTF-8.
Str literal_unescape(Arena *out, Str raw);
