// The system's processes, and this one's open files. Nothing here allocates: in the fork of a
// program with threads, the allocator's lock may be held for ever.
#pragma once

#include "base/str.h"

#include <sys/types.h>

typedef void (*NumberVisitor)(void *context, int number);

// Gives the id of each process that this user may see.
void process_list(NumberVisitor visit, void *context);
// Gives at least every open descriptor, and may give others.
void process_list_own_files(NumberVisitor visit, void *context);
// Kills each process that inherited `mark` in its environment.
void process_list_kill_marked(Str mark);
