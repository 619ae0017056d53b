// A lock on a folder that ends when its process does. A process id would not do instead: it is
// reused, and means nothing to another container that shares the folder.
#pragma once

#include "base/str.h"

enum {
    CLAIM_REFUSED = -1,     // it is held, gone, or a link
    CLAIM_UNSUPPORTED = -2, // by its file system, or it is another user's
};

// Never waits. Returns the claim, or one of the negative values above.
intptr_t folder_claim(Arena *scratch, Str path);
// The folder can be removed before or after this.
void folder_release(intptr_t claim);
