// The %XX escapes of URLs.
#pragma once

#include "base/str.h"

// Escapes every byte but ASCII letters, digits and those in `kept`.
void percent_encode(StrBuf *out, Str text, const char *kept);
// Adds the `file:` URL of an absolute path, encoded in the same way.
void percent_add_file_url(StrBuf *out, Str path, const char *kept);
// A `%` without two hexadecimal digits stays. The result may not be valid UTF-8.
Str percent_decode(Arena *out, Str text);
// The decoded path of a `file:` URL, not normalized; empty if it names no file of this system.
Str percent_file_url_path(Arena *out, Str url);
