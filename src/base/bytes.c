#include "base/bytes.h"

Bytes bytes_at_end(Str text, size_t at) {
    Bytes bytes = {0};
    memcpy(&bytes, text.ptr + at, text.len - at);
    return bytes;
}
