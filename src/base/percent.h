// The %XX escapes of URLs.
#pragma once

#include "base/str.h"

// Escapes every byte but ASCII letters, digits and those in `kept`.
void percent_encode(StrBuf *out, Str text, const char *kept);
// Adds the `file:` URL of an absolute path, encoded in the same way.
void percent_add_file_url(StrBuf *out, Str path, const char *kept);
// A `%` without two hexadecimal digits stays. The result may not be valid UTF-8.
Str percent_decode(Arena *out, Str text);
