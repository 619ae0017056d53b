// Windows gives a program one line, which the program itself splits into arguments.
#pragma once

#include "base/str.h"

enum { LONGEST_COMMAND_LINE = 32766, LONGEST_CMD_LINE = 8191 };

// A line for cmd spells `%` with this variable, which must be in its environment.
#define PERCENT_VARIABLE "JTR_PERCENT"

typedef struct {
    Str program; // cmd, for a batch file
    Str line;
    int problem; // libuv's code for why no line can carry the arguments, or 0
} CommandLine;

bool is_batch_file(Str path);
// `arguments` ends with NULL.
CommandLine command_line_make(Arena *out, Str program, char *const *arguments);
