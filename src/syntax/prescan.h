// The pre-scan: one lexical pass that finds a file's blocks, so that each is parsed only if it
// is needed, and that smooths over what the grammars cannot read.
#pragma once

#include "syntax/node.h"

enum { NESTING_LIMIT = 1000, MOST_FLAWS = 20 };

// What the parser is shown in place of a JSX element.
#define JSX_STAND_IN " $jsx"

typedef enum { DIALECT_JAVASCRIPT, DIALECT_TYPESCRIPT, DIALECT_TSX, DIALECT_COUNT } Dialect;

// The parser is shown `text` in place of a range of the file.
typedef struct {
    uint32_t start;
    uint32_t end;
    const char *text;
    Block *block; // set when the range is a whole block, shown as {}
} Edit;

// The statements between two braces, or those of the whole file.
struct Block {
    uint32_t start;
    uint32_t end;
    Array(Edit) edits;          // in order
    Array(uint32_t) statements; // where they seem to start; used to isolate a syntax error
    bool is_inline; // the braces hold no statements after all, so the parser sees inside
};

// A name in the code.
typedef struct {
    uint32_t start;
    uint16_t length;
    bool is_method; // .name(
    bool is_called; // name( or name.
} Mention;

typedef struct {
    uint32_t offset;
    const char *message;
} Flaw;

typedef struct {
    Block root;
    Array(Mention) mentions; // in order
    StrList imports;         // specifiers of import, export-from and require
    Array(Flaw) flaws;       // brackets and quotes that had to be mended, and exceeded limits
    bool is_mended;
    bool has_computed_import; // a `require` or `import()` of anything but one string
    bool has_import_meta;
} Prescan;

Dialect dialect_of(Str path);
Prescan prescan_text(Arena *out, Str text, Dialect dialect);
