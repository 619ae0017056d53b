// Splits a script into commands and words, as a POSIX shell does.
#pragma once

#include "project/variables.h"

typedef struct {
    Str text;
    bool is_pattern;    // it has a wildcard outside quotes, which the shell expands
    bool is_unknown;    // it holds the output of a command; `text` has that command's source
    bool writes_file;   // the command's output goes to a file after it
    const char *source; // where it begins in its script; may be NULL
    Str variable;       // if given, it holds the text, and stands for it in a line for the shell
} Word;

typedef Array(Word) WordList;

typedef enum { COMMAND_SIMPLE, COMMAND_OPEN_GROUP, COMMAND_CLOSE_GROUP } CommandKind;

// Takes the next command from `script`, without its redirections. Its words may be none.
CommandKind words_next_command(Arena *out, const Environment *environment, Str *script,
                               WordList *words);
// The words from `count` on. Pushing onto the result never changes the original.
WordList words_skip(WordList words, size_t count);
// Empty past the end.
Str words_at(WordList words, size_t index);
