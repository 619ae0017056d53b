// What is fuzzed. libFuzzer drives these through entry_testing.c, and replay_test.c without it.
#pragma once

#include "syntax/parser.h"

// A target aborts on a broken rule. It returns false for a difference that is a fault only if the
// input is a valid program, which takes another parser to tell.
typedef struct {
    const char *name;
    bool (*run)(Arena *arena, Str input);
} FuzzTarget;

// Ends with an entry without a name.
extern const FuzzTarget fuzz_targets[];

bool fuzz_prescan(Arena *arena, Str input);
bool fuzz_imports(Arena *arena, Str input);
bool fuzz_evaluator(Arena *arena, Str input);
bool fuzz_messages(Arena *arena, Str input);
bool fuzz_mcp(Arena *arena, Str input);
bool fuzz_frames(Arena *arena, Str input);
bool fuzz_globs(Arena *arena, Str input);
bool fuzz_regexes(Arena *arena, Str input);
bool fuzz_scripts(Arena *arena, Str input);
bool fuzz_coverage(Arena *arena, Str input);

// One parser serves all inputs, as loading its grammars takes a fifth of the time.
Parser *fuzz_parser(void);

// The size of the pieces in which a stream arrives; it follows from the input.
static inline size_t fuzz_piece_size(Str input) {
    return 1 + (input.len % 61);
}
