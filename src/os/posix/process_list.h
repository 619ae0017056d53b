// The system's processes, as far as this user may see them.
#pragma once

#include "base/array.h"
#include "base/str.h"

#include <sys/types.h>

typedef Array(pid_t) ProcessIds;

ProcessIds process_list(Arena *out);
// Signals each other process that inherited `mark` in its environment, and returns their number.
size_t process_list_signal_marked(Str mark, int signal_number);
// Until none is left, as a process can fork between being listed and being killed.
void process_list_kill_marked(Str mark);
