// Checks base/bytes.h against byte-by-byte searches. vectors.test.mjs builds it for each processor.
#include "syntax/scanner.h"

#include <stdio.h>

#if defined(BYTES_SSE2)
#define VARIANT "SSE2"
#elif defined(BYTES_NEON)
#define VARIANT "NEON"
#else
#define VARIANT "portable"
#endif

enum { LONGEST = 2 * BYTES_WIDTH + 3 };

static bool is_in_word(int byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_' || byte == '$' || byte == '#';
}

static size_t skip_ascii_word(Str text, size_t at) {
    return bytes_find(text, at, ends_ascii_word);
}

static bool is_blank(int byte) {
    return byte == ' ' || byte == '\t';
}

// Puts every byte at every place in a run of `filler`, and searches texts of every length.
static size_t count_errors(size_t skip(Str, size_t), bool is_skipped(int), char filler) {
    size_t errors = 0;
    for (int byte = 0; byte < 256; byte++) {
        for (size_t place = 0; place < LONGEST; place++) {
            char bytes[LONGEST];
            memset(bytes, filler, sizeof bytes);
            bytes[place] = (char)byte;
            for (size_t length = 0; length <= LONGEST; length++) {
                Str text = {bytes, length};
                errors += skip(text, 0) != (place < length && !is_skipped(byte) ? place : length);
                errors += skip(text, place + 1) != length;
            }
        }
    }
    return errors;
}

int main(void) {
    size_t errors =
        count_errors(skip_ascii_word, is_in_word, 'a') + count_errors(skip_blanks, is_blank, ' ');
    printf("%s: %zu errors\n", VARIANT, errors);
    return errors > 0;
}
