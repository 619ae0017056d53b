// The functions of a source text, and which tests reached each.
#pragma once

#include "coverage/calls.h"
#include "syntax/lines.h"

// Places are byte offsets.
typedef struct {
    uint32_t start;
    uint32_t body;
    uint32_t end;
    uint32_t definition; // the start of the declaration or property that names it, or its own
    uint32_t first_code; // in the body of a function without parameters; otherwise 0
    uint32_t parent;     // an index, or NO_FUNCTION
    Str name;            // empty for a callback
} SourceFunction;

enum { NO_FUNCTION = INT32_MAX };

typedef struct {
    Str text;
    Lines lines;
    Array(SourceFunction) list; // in the order of the text; those inside JSX are missing
    bool is_sound;              // it is a script, and it has no syntax error
    bool hides_code;            // from coverage, by a comment
} SourceFunctions;

// `text` has no byte-order mark, and is borrowed.
SourceFunctions source_functions_of(Arena *out, Str path, Str text);
// The innermost functions that have code on a line. None if that is code of the top level.
IndexList source_functions_at(Arena *out, const SourceFunctions *functions, uint32_t line);

// What one test file did with one function.
typedef struct {
    bool is_measured; // a comment has not hidden it
    bool has_run;
    bool ran_outside;  // of any test
    IndexList callers; // one may repeat
} Reach;

// One for each of the functions, whose text must be the one that was measured.
Reach *source_functions_reach(Arena *out, const SourceFunctions *functions,
                              CalledFunctionList called);
