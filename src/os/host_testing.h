// An in-memory file system for unit tests.
#pragma once

#include "os/host.h"

// `files` holds absolute paths and their texts in turn, and ends with NULL. Folders are implied.
// A text of the form "-> /target" makes a link; a path of the form "$NAME" sets a variable.
const Host *host_in_memory(Arena *out, const char *const *files);
