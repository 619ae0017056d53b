// The pre-scan's state, shared by its files.
#pragma once

#include "base/bytes.h"
#include "syntax/tokens.h"

// What the previous token tells about the next one.
typedef enum {
    AFTER_OPERATOR, // an expression may start, so `/` opens a regex and `<` opens JSX
    AFTER_STATEMENT,
    AFTER_HEADER, // `if (…)`, `else`: a statement or a block follows
    AFTER_ARROW,
    AFTER_DOT,
    AFTER_CONTROL, // `if`, `for`, `while`
    AFTER_SWITCH,
    AFTER_IMPORT,
    AFTER_IMPORT_CALL,
    AFTER_DECLARER, // `const`, `let`, `var`, `export`
    // From here on, a value has just ended.
    AFTER_VALUE,
    AFTER_FROM,
    AFTER_REQUIRE,
    AFTER_SPECIFIER,
    AFTER_PARENTHESIS,
    AFTER_SUBJECT, // `switch (…)`
    AFTER_BRACE,
} After;

typedef struct {
    char closer; // '`' for the `${` of a template
    After after; // the state once it is closed
    bool is_suspect;
    bool in_return_type;
    uint32_t offset;
    uint32_t indent; // of its line
    uint32_t floor;  // of the first line of its statement
    Block *block;    // NULL for a bracket that holds no statements
    Block *outer;
} Bracket;

typedef struct {
    Arena *arena;
    Prescan *prescan; // NULL while listing tokens, or finding the end of something
    Tokens *tokens;   // NULL unless they are listed
    Str text;
    Dialect dialect;
    size_t at;
    size_t token_start; // set only in a special scan
    size_t token_end;   // of the previous token
    After after;
    bool at_line_start;
    uint32_t indent;
    uint32_t floor;
    Block *block;
    Bracket *stack; // entry 0 stands for the file
    size_t depth;
    size_t base;       // the depth at which a nested scan ends
    size_t *lookahead; // bytes that guesses may still read, which keeps the scan linear
    bool is_special;   // nested, mending or listing tokens; one flag keeps the usual scan fast
    bool is_nested;
    bool is_mending;
    bool has_failed;
    Array(uint32_t) suspects; // opening brackets whose match the indentation contradicts
} Scanner;

static inline char text_at(Str text, size_t at) {
    if (at < text.len) return text.ptr[at];
    return '\0';
}

extern const bool word_bytes[256];

static inline bool is_word_byte(char byte) {
    return word_bytes[(unsigned char)byte];
}

static inline Matches ends_ascii_word(Bytes bytes) {
    return ~(bytes_between(bytes | 0x20, 'a', 'z') | bytes_between(bytes, '0', '9') |
             bytes_between(bytes, '#', '$') | (bytes == '_'));
}

// lexemes.c: the length of the white space outside ASCII that starts here, or 0.
size_t wide_space_length(Str text, size_t at);
// Whether it is U+2028 or U+2029, which end a line as JavaScript reads it.
bool is_wide_line_end(Str text, size_t at);
size_t skip_wide_word(Str text, size_t at);

static inline size_t skip_word(Str text, size_t at) {
    at = bytes_find(text, at, ends_ascii_word);
    return (uint8_t)text_at(text, at) < 0x80 ? at : skip_wide_word(text, at);
}

static inline Matches ends_blanks(Bytes bytes) {
    return (bytes != ' ') & (bytes != '\t');
}

static inline size_t skip_blanks(Str text, size_t at) {
    return bytes_find(text, at, ends_blanks);
}

// lexemes.c: each takes the offset of the first byte and gives that after the last, or 0 if the
// thing does not end as it should.
size_t skip_line(Str text, size_t at);
size_t skip_block_comment(Str text, size_t at);
size_t skip_string(Str text, size_t at);
size_t skip_regex(Str text, size_t at);
// Takes the bytes from the scanner's `lookahead`, and says whether any are left.
bool scanner_may_read(const Scanner *scanner, size_t bytes);

// From inside a template to just after its next backtick or `${`.
size_t skip_template_text(Str text, size_t at);
// A whole template, with the code in its holes.
size_t skip_template(const Scanner *scanner, size_t at);
size_t skip_type_arguments(const Scanner *scanner, size_t at);
// From the colon after a variable's name to the `=` before its value.
size_t skip_annotation_text(const Scanner *scanner, size_t at);
size_t skip_jsx(const Scanner *scanner, size_t at, size_t depth);

// prescan.c
size_t skip_braces(const Scanner *scanner, size_t at, size_t depth);
void scanner_add_token(const Scanner *scanner, size_t start, size_t end);
void scanner_edit(Scanner *scanner, size_t start, size_t end, const char *text);
void scanner_flaw(Scanner *scanner, size_t offset, const char *message);

// brackets.c
void bracket_open(Scanner *scanner, char closer, After after, bool holds_statements);
// Returns what it closed, or 0 for a stray closer.
char bracket_close(Scanner *scanner, char closer);
// Closes the suspect brackets that a line at the current indentation cannot be inside.
void brackets_dedent(Scanner *scanner, bool at_closer);
void brackets_close_all(Scanner *scanner);
