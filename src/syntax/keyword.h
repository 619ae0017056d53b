// The words that the pre-scan or the shortcut gives a meaning.
#pragma once

#include "base/str.h"

typedef enum {
    KEYWORD_NONE,
    KEYWORD_AS,
    KEYWORD_ACCESSOR,
    KEYWORD_ASSERT,
    KEYWORD_ASYNC,
    KEYWORD_DEFER,
    KEYWORD_FROM,
    KEYWORD_OF,
    KEYWORD_REQUIRE,
    KEYWORD_SATISFIES,
    // The words from here on cannot name a variable.
    KEYWORD_AWAIT,
    KEYWORD_CASE,
    KEYWORD_CATCH,
    KEYWORD_CLASS,
    KEYWORD_CONST,
    KEYWORD_DEFAULT,
    KEYWORD_DELETE,
    KEYWORD_DO,
    KEYWORD_ELSE,
    KEYWORD_EXPORT,
    KEYWORD_EXTENDS,
    KEYWORD_FALSE,
    KEYWORD_FINALLY,
    KEYWORD_FOR,
    KEYWORD_FUNCTION,
    KEYWORD_IF,
    KEYWORD_IMPORT,
    KEYWORD_IN,
    KEYWORD_INSTANCEOF,
    KEYWORD_LET,
    KEYWORD_NEW,
    KEYWORD_NULL,
    KEYWORD_RETURN,
    KEYWORD_SWITCH,
    KEYWORD_THIS,
    KEYWORD_THROW,
    KEYWORD_TRUE,
    KEYWORD_TRY,
    KEYWORD_TYPEOF,
    KEYWORD_UNDEFINED,
    KEYWORD_VAR,
    KEYWORD_VOID,
    KEYWORD_WHILE,
    KEYWORD_WITH,
    KEYWORD_YIELD,
    KEYWORD_OTHER,
    KEYWORD_COUNT,
    KEYWORD_FIRST_RESERVED = KEYWORD_AWAIT,
} Keyword;

typedef struct {
    char text[14];
    uint8_t length;
    uint8_t keyword;
} KeywordSlot;

// No two keywords share a slot; the compiler refuses the table if they do.
#define KEYWORD_SLOT(first, last, length) (((first)*4U + (last)*12U + (length)) % 256U)

extern const KeywordSlot keyword_slots[256];

// `word` is not empty.
static inline Keyword keyword_of(Str word) {
    const KeywordSlot *slot = &keyword_slots[KEYWORD_SLOT(
        (uint8_t)word.ptr[0], (uint8_t)word.ptr[word.len - 1], word.len)];
    return str_eq((Str){slot->text, slot->length}, word) ? slot->keyword : KEYWORD_NONE;
}
