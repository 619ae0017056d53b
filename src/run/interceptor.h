// `jtr --intercept FOLDER WORD...` offers a command to the jtr that runs the script around it, and
// waits for the answer. See run/interception.h.
//
// The message is a list of fields that each end with a NUL: the number of bytes after this first
// field, the folder, the number of words, the words, and the variables. The answer is one byte.
#pragma once

#include "os/system.h"

#define INTERCEPTOR_FLAG "--intercept"
#define INTERCEPT_SOCKET "JTR_INTERCEPT"
#define INTERCEPT_PROGRAM "JTR_INTERCEPTOR"
#define INTERCEPT_OPTION "JTR_INTERCEPT_OPTION" // what NODE_OPTIONS needs for Node to offer too

typedef enum { ANSWER_PASSED = 0, ANSWER_FAILED = 1, ANSWER_GO_ON = 3 } InterceptAnswer;

// `words` start with the flag. With a FOLDER, that of the shims, a command that is to go on takes
// jtr's place. Without one, the answer is the exit code.
int interceptor_run(Arena *arena, const System *system, StrList words);
// A value of PATH without that folder.
Str path_list_without(Arena *out, Str folders, Str unwanted);
