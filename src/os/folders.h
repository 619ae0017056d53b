// The folders that the system gives to this process and its user.
#pragma once

#include "os/host.h"

// Empty when the user has none.
Str folder_home(Arena *out, const Host *host);
// Where the user's programs keep their caches; empty when the user has no home. It may not exist.
Str folder_user_caches(Arena *out, const Host *host);
