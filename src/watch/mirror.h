// Remembers the files of a workspace, so as to tell from "something happened here" what has really
// changed. For one thread at a time.
#pragma once

#include "os/host.h"
#include "watch/change.h"

typedef struct Mirror Mirror;

// What the calls below add to. Start one with {.out}.
typedef struct {
    Arena *out;
    ChangeList changes;
    StrList folders; // to be watched; one that was not watched yet then needs mirror_recheck
} MirrorFinds;

Mirror *mirror_new(const Host *host);
void mirror_delete(Mirror *mirror);

// These two find no changes. An ignored folder is left out, unless it is wanted or leads to one
// that is. A wanted folder need not exist yet.
void mirror_add_root(Mirror *mirror, MirrorFinds *finds, Str root);
void mirror_want(Mirror *mirror, MirrorFinds *finds, Str folder);

// A file, or a folder with all below it. The empty path stands for every root.
void mirror_check(Mirror *mirror, MirrorFinds *finds, Str path);
// The folder's own entries. From then on, a save that changes nothing is known as such.
void mirror_recheck(Mirror *mirror, MirrorFinds *finds, Str folder);
// Whether a file that had content is now gone or empty, as it is halfway through many a save.
bool mirror_misses(const Mirror *mirror, Str path);
